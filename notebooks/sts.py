# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Word senses: comparing sentences
#
# If re-learning picks better senses, sentences made of those senses should be easier to compare. That is the second
# experiment of [Konaka et al. (2017)](#References "konaka2017relearning"), on sixteen sets of sentence pairs that people rated. The models are
# those of the [chapter on words](senses.ipynb): NP-MSSG gives each word several senses, and re-learning chooses among
# them again, from the senses of the neighbours.

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = None  # sample, quick or paper; quick if you name data (default 'sample')
pairs = None  # the test sets: sts, your table, or a folder of tables (default 'sample'; quick and paper 'sts')
corpus = None  # the text to learn from: a file, or a name from the catalogue (default 'sample'; quick and paper 'lm1b_heldout')
systems = None  # such as untrained, np-mssg, relearned-1, improved; only paper has minilm (default all)
seeds = None  # a list of whole numbers (default [1]; paper [101, 102, 103, 104, 105, 106, 107, 108, 109, 110])
out_dir = None  # the records go in its folder sts (default 'out')
records = None  # a folder of records, or "published", to draw from instead of computing (default None)

# What else to run, and on what.
experiments = None  # main, learned, large, held_out, sensitivity, ablation (default ['main']; paper all)
dev = None  # the development sets, in the same forms (default 'sample'; quick and paper 'sts')
encoding = None  # of your files (default 'utf-8')
force = None  # replace what is in out_dir, and keep no copy of it (default False)
corpus_words = None  # how many of the corpus's words to use (default 100000000; quick and paper 1000000)
large_corpus = None  # for the experiments on more text (default 'sample'; quick and paper 'enwiki_articles')
large_corpus_words = None  # how many of its words to use (default 10000000)
ambiguous_words = None  # not used here (default 'sample'; quick and paper 'coarsewsd20')
other_seeds = None  # for every experiment but main (default None; paper [1, 2, 3, 4, 5])

# %% [markdown]
# The weighting, the whitening of the vectors and the use of spelling came from an earlier rough trial that was scored on
# these sixteen sets. So we scored the finished recipe on a set that no choice had touched: the test split of Crisscrossed
# Captions ([Parekh et al., 2021](#References "parekh2020cxc")), in the rows for which we have both captions.

# %%
score = published.score("improved", metric="pearson", experiment="held_out")
lead = published.gain("improved", over="tf-idf", metric="pearson", experiment="held_out")
assert lead.low > 0
say(f"On that set it scores {score}, and is ahead of TF-IDF by {lead}.")

# %% [markdown]
# The [checks](#Our-sense-model) take the recipe apart, and set it beside a large pretrained model.

# %% [markdown] tags=["our-data"]
# ## Exercises
#
# Each builds on the cells under “The method”, so run those first.
#
# **1. Count the changed senses.** The paper's Figure 4 rests on one number for each pair: the share of its known
# words whose sense re-learning changed. Write `changed_share(first, second)`, and try it on the paper's pair and on
# ten pairs of articles from `news`.

# %% tags=["live"]
# Write changed_share(first, second) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def changed_share(first, second):
#     before = chosen_senses(np_mssg, first) + chosen_senses(np_mssg, second)
#     after = chosen_senses(relearned, first) + chosen_senses(relearned, second)
#     return np.mean([a != b for a, b in zip(before, after, strict=True)])
#
#
# shares = [changed_share(a, b) for a, b in zip(news[:10], news[10:20], strict=True)]
# print(f"the paper's pair: {changed_share(boat, yacht):.1%}")
# print("articles:", *(f"{share:.1%}" for share in shares))
# assert 0 < np.mean(shares) < 0.5
# ```
#
# Wherever the share is 0, the two models give the pair the same similarity.
#
# </details>

# %% [markdown]
# **2. Ignore the context.** Write `commonest_similarity(first, second)`, in which every word takes its commonest
# sense. `np_mssg.senses(word)` gives each sense's `number` and its count of `tokens`. Compare the first article of
# `news` with its own words in alphabetical order, by this function and by `similarity`.

# %% tags=["live"]
# Write commonest_similarity(first, second) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def commonest_sum(sentence):
#     words = [label.word for label in np_mssg.label(sentence) if label.word in np_mssg]
#     best = [max(np_mssg.senses(word), key=lambda s: s.tokens).number for word in words]
#     return sum(vectors[f"{word}#{k}"] for word, k in zip(words, best, strict=True))
#
#
# def commonest_similarity(first, second):
#     return cosine(commonest_sum(first), commonest_sum(second))
#
#
# jumbled = " ".join(sorted(news[0].split()))
# fixed = commonest_similarity(news[0], jumbled)
# in_context = similarity(relearned, news[0], jumbled)
# print(f"commonest senses: {fixed:.4f}, senses in context: {in_context:.4f}")
# assert in_context < 0.99999 < fixed
# ```
#
# With fixed senses the same words always give a cosine of 1, while senses chosen in context can split a shared word
# in two.
#
# </details>

# %% [markdown]
# **3. Weight the words.** In a plain sum, *the* counts as much as *yacht*. Write `weighted_similarity(first, second,
# a)`, which multiplies each vector by $a/(a+p)$, where $p$ is the word's share of the corpus. What does a very large
# $a$ give?

# %% tags=["live"]
# Write weighted_similarity(first, second, a) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# from collections import Counter
#
# counts = Counter(label.word for article in news for label in np_mssg.label(article))
#
#
# def weighted_sum(sentence, a):
#     keys = chosen_senses(relearned, sentence)
#     shares = np.array([counts[key.split("#")[0]] for key in keys]) / counts.total()
#     return a / (a + shares) @ vectors[keys]
#
#
# def weighted_similarity(first, second, a):
#     return cosine(weighted_sum(first, a), weighted_sum(second, a))
#
#
# weighted = weighted_similarity(boat, yacht, 0.001)
# plain = similarity(relearned, boat, yacht)
# print(f"weighted: {weighted:.3f}, plain: {plain:.3f}")
# assert abs(weighted_similarity(boat, yacht, 1e6) - plain) < 1e-5 < abs(weighted - plain)
# ```
#
# A large `a` gives the plain sum back, and a small one all but removes *on* and *the*, the only words that the two
# sentences share.
#
# </details>

# %% [markdown]
# ### Add a system
#
# A system takes the training sentences and a seed, and returns a function that scores pairs of sentences. This one counts
# the words that two sentences share. It runs on the tiny sample, so its figures support no conclusion.


# %% tags=["own-run"]
def overlap(train, seed):
    return lambda pairs: [len(set(a.split()) & set(b.split())) for a, b in pairs]


trial = kugiri.study("sts", systems=["untrained", "tf-idf"])
trial.add("overlap", overlap)
mine = trial.run()
display.added_systems(mine)  # mine.compare("overlap", "tf-idf") gives a data frame

# %% [markdown]
# To see it beside all of our systems, call `study.add` before `study.run()` at the top.
# [The manual](../book/manual/own-system.md) has the rest.

# %% [markdown] tags=["published", "checks"]
# # Checks on comparing sentences
#
# These come from the same records as the [chapter](sts.ipynb).
#
# ## How each claim is measured
#
# The statistics were fixed before the run.

# %%
display.statistics(study.claims)

# %% [markdown]
# ## Does it help by changing senses?
#
# The paper sorts the pairs by which system came closer to people, and finds that re-learning changed more senses where
# it won. Then the red bars here would lie further right than the blue. This is its Figure 4.

# %%
figure, axes = display.subplots(alt="Histograms of the share of changed senses, by which system came closer to people.")
for system, shift in {"np-mssg": 0.03, "relearned-1": 0.07}.items():
    rows = published.rows("changes", experiment="main", closer=system)
    name = f"{labels[system]} is closer ({rows.pairs.sum():,.0f} pairs)"
    axes.bar(rows.share_from + shift, rows.pairs / rows.pairs.sum(), 0.04, color=display.colour(system), label=name)
axes.set(xlabel="share of a pair's known words whose sense changed", ylabel="share of the pairs", xlim=(0, 1))
figure.legend()
figure

# %%
(row,) = published.rows("standardised_gap", experiment="main").itertuples()
say(f"""The two means differ by {published.effect("S6")} points. But “closer” depends on how a cosine is laid on people's
    scale, which the paper leaves open: if all the cosines are too high, any change that lowers one wins. With the
    cosines and the ratings standardised within each set, the difference is
    {display.Quantity(row.value, row.low, row.high, "points", signed=True)} points.""")

# %% [markdown]
# ## Controls
#
# TF-IDF takes its weights from each set's own sentences, or else from the training corpus. The untrained senses are five
# random vectors for each word, which NP-MSSG chooses among.

# %%
display.score_plot(published, metrics="pearson")

# %% [markdown]
# ## A well-trained model
#
# This run takes five epochs of SGD at a rate of 0.1.

# %%
display.verdicts(published, experiment="learned")

# %% [markdown]
# ## How far do the verdicts depend on the open points?
#
# Each row starts from the fitted setting, and changes only what it names. Raw densities change nothing that a sentence's
# score depends on. These runs have three seeds, so their intervals are too narrow.

# %%
menu("The claim", {claim: display.effect_plot(published, claim, experiment="sensitivity") for claim in study.claims})

# %% [markdown]
# ## Our sense model
#
# In the library and the records it is the method `improved`. A word with corpus share $p$ has the weight
# $a_w = -0.001 \log p \,/\, (0.001 + p)$. The likeness $\ell$ is the larger of two cosines: of the words' expected sense
# vectors, and of their sets of character 3- and 4-grams.
#
# The recipe was chosen on the development sets, after dropping every pair that shares a sentence with a test set. That
# leaves too little of SICK's to use.

# %%
display.ablation_table(published, "pearson", "mean")

# %% [markdown]
# ### When is the small method the right choice?
#
# MiniLM is `all-MiniLM-L6-v2`, a sentence encoder of the kind of [Reimers and Gurevych (2019)](#References "reimers2019sbert"). It learned from far
# more text than ours, perhaps from these very sets. Our model is for a language or a field
# that has only raw text.

# %%
display.score_table(published, "large", ["pearson", "spearman"])

# %% [markdown]
# ### Every system on the untouched set

# %%
display.score_plot(published, "held_out", "pearson")

# %% [markdown]
# ## Where we depart from the paper
#
# The corpus and the training differ [as for words](senses.ipynb#Where-we-depart-from-the-paper). Besides those:
#
# | Point | The paper | Here | Likely effect |
# |---|---|---|---|
# | A sentence with no known word | Not stated | Its similarity is 0 | Large for barely trained vectors, whose other cosines are all near 1: a few zeros then pull Pearson's r down. Spearman's ρ is safe from this. |
# | “Closer to people” | The scale is not stated | A cosine of −1 to 1 is laid over the ratings' range | It can decide S6, so the standardised figure stands beside it. |
# | PIT | 972 pairs | The same, with the experts' score from 0 to 5 | None. |

# %% [markdown] tags=["this-run"]
# ## All the scores, and their source

# %%
display.all_scores(results)

# %%
display.provenance(results)

# %% [markdown] tags=["remove-cell"]
# ## References
#
# - Konaka, Shirai, Miura (2017). 意味の埋め込み表現を用いた文脈の再学習 [Re-learning Contexts with Sense Embeddings]. *DEIM Forum, F6-4*.
# - Parekh, Baldridge, Cer, Waters et al. (2021). Crisscrossed Captions: Extended Intramodal and Intermodal Semantic Similarity Judgments for MS-COCO. *Proceedings of EACL*.
# - Reimers, Gurevych (2019). Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks. *Proceedings of EMNLP-IJCNLP*.
