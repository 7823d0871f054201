# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Word senses: comparing words
#
# *Bank* means one thing beside *flood* and another beside *loan*. A model called NP-MSSG ([Neelakantan et al., 2014](#References "neelakantan2014npmssg"))
# gives a word a vector for each of its senses, and picks one by looking at the neighbouring words. But the neighbours are
# ambiguous too. [Konaka et al. (2017)](#References "konaka2017relearning") look at the neighbours' *senses* instead, and choose again. They call
# this re-learning. Does it bring the model's judgement of how alike two words are closer to people's?

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = None  # sample, quick or paper; quick if you name data (default 'sample')
pairs = None  # the test set: scws, or a file in its layout (default 'sample'; quick and paper 'scws')
corpus = None  # the text to learn from: a file, or a name from the catalogue (default 'sample'; quick and paper 'lm1b_heldout')
systems = None  # such as untrained, np-mssg, relearned-1, improved; only paper has distilbert (default all)
seeds = None  # a list of whole numbers (default [1]; paper [101, 102, 103, 104, 105, 106, 107, 108, 109, 110])
out_dir = None  # the records go in its folder senses (default 'out')
records = None  # a folder of records, or "published", to draw from instead of computing (default None)

# What else to run, and on what.
experiments = None  # main, learned, large, sensitivity, ablation, calibration, wsi, map (default ['main']; paper all)
dev = None  # the development set: wic, or a file in SCWS's layout (default 'sample'; quick and paper 'wic')
encoding = None  # of your files (default 'utf-8')
force = None  # replace what is in out_dir, and keep no copy of it (default False)
corpus_words = None  # how many of the corpus's words to use (default 100000000; quick and paper 1000000)
large_corpus = None  # for the experiments on more text (default 'sample'; quick and paper 'enwiki_articles')
large_corpus_words = None  # how many of its words to use (default 10000000)
ambiguous_words = None  # for wsi: coarsewsd20, or such a folder (default 'sample'; quick and paper 'coarsewsd20')
other_seeds = None  # for every experiment but main (default None; paper [1, 2, 3, 4, 5])

# %% [markdown]
# ## The well-trained run
#
# It takes five epochs of SGD at a rate of 0.1. Of four such settings, that one gave the best baseline on the development
# sets.

# %%
learnt = published.score("np-mssg", experiment="learned", **different)
assert learnt.low > 0
say(f"On the pairs of different words this NP-MSSG has a localSim of {learnt}, so it has learned something.")

# %%
display.verdicts(published, experiment="learned")

# %% [markdown]
# ## How far do the verdicts depend on the open points?
#
# Each row starts from the fitted setting, and changes only what it names. The last three are other readings of the
# paper's Algorithm 1. These runs have three seeds, so their intervals are too narrow, most of all that of the senses
# that move.

# %%
panels = {
    f"{effect.claim}: {effect.words}": display.effect_plot(
        published, effect.claim, effect.part, experiment="sensitivity"
    )
    for effect in published.claim_effects()
    if pd.notna(effect.value)
}
menu("The claim", panels)

# %% [markdown]
# ## Our sense model
#
# In the library and the records it is the method `improved`.
#
# 1. **Words first.** Train one vector for each word, for longer and with common words thinned harder. Add half of its
#    output vector, centre all the vectors, and whiten them halfway. Call the result $u_w$, of length 1.
# 2. **Wide contexts.** A token's context $x$ sums the vectors of twenty words on either side. A word with corpus share
#    $p$ has the weight $a/(a+p)$, with $a = 0.0003$ ([Arora et al., 2017](#References "arora2017sif")), and a far word a little less.
# 3. **Too many clusters.** k-means cuts a word's contexts into as many as ten clusters. For this step, a neighbour also
#    counts by how much commoner it is near this word than elsewhere.
# 4. **Merging.** While two clusters' means have a cosine of 0.44 or more, they become one. A cluster is dissolved if it
#    is small, or if it is loose and far from $u_w$, and so a mere topic. What remains are the senses.
# 5. **A choice with a prior.** Sense $k$ has the share $\pi_k$ and the direction $m_k$. The 1 under the root keeps a short
#    context from being sure:
#
# $$
# P(k \mid x) \propto \pi_k \exp \frac{16\, m_k \cdot x}{\sqrt{|x|^2 + 1}}
# $$
#
# Even the toy corpus has enough text for a few words:

# %% tags=["live"]
small = {"dimensions": 48, "min_count": 5, "epochs": 20, "subsample": 1e-3}
toy = SenseModel.train(news, method="improved", **small)
for sense in toy.senses("fire", neighbours=4):
    print(f"fire#{sense.number}, {sense.tokens} tokens:", *dict(sense.neighbours))

for sentence in ["Crews fought the fire all night.", "Troops opened fire on gunmen."]:
    (label,) = (label for label in toy.label(sentence) if label.word == "fire")
    print(sentence, np.round(label.probabilities, 2))

# %% [markdown]
# ### The true senses, word by word
#
# A system trains on the larger corpus and on CoarseWSD-20's training sentences, without their senses, and then labels
# the test sentences. We chose the recipe on the training sentences of the first ten words. For DistilBERT we cluster its
# last states in 200 of the corpus's sentences for each word, into the two to five clusters with the best silhouette.

# %%
counts = published.rows("sense_counts", system="improved").groupby("word", sort=False)[["true", "found"]].median()
words = {word: f"{word} ({row.true:.0f} true, {row.found:.0f} found)" for word, row in counts.iterrows()}
rows = published.scores(["improved", "relearned-1", "distilbert"], dataset=list(words), experiment="wsi")
figure, axes = display.subplots(alt="How well each system's senses match the true ones, for each word.", height=6.5)
display.dot_plot(axes, rows, "dataset", labels=labels | words)
axes.set_xlabel("adjusted Rand index")
figure.legend()
figure

# %%
rows = published.rows("sense_counts", system="improved")
divided = (rows.found > 1).groupby(rows.seed).sum()
runs = published.rows("metrics", experiment="wsi", dataset="mean", split="test", system="improved").value
say(f"""With a single seed, our sense model scores from {runs.min():.3f} to {runs.max():.3f} over all the words. It gives
    several senses to at least {divided.min()} of the {rows.word.nunique()} with every seed.""")

# %% [markdown]
# A word may rightly get more senses than the set has, since the corpus also has *Stephen Crane*. A sense that few tokens
# have is missed, and two close senses may merge with one seed and not with another.
#
# A method should also leave a plain word whole, without merging every finer sense. Most nouns are too rare to be divided,
# so a rule that went by counts alone would do well in the first column. The second is the harder test.

# %%
means = published.nouns.groupby(["wordnet_senses", "least_tokens"], sort=False)[["nouns", "single"]].mean()
cells = means.single.map("{:.0%}".format) + means.nouns.map(" of {:,.0f}".format)
frame = cells.unstack(sort=False).set_axis(["all nouns", "nouns with 200 tokens or more"], axis=1)
table(frame.rename_axis("senses in WordNet"), "The nouns to which kugiri's sense model gives a single sense")

# %% [markdown]
# Can a probability be trusted? Here each found sense stands for the true one that it most often is. A dot's size is its
# share of the sentences, and a calibrated system lies on the diagonal.

# %%
figure, axes = display.subplots(alt="Each system's stated probability against how often it is right.", height=3.6)
axes.plot([0.3, 1], [0.3, 1], color=display.colour("control"), linestyle=":")
for system, rows in published.confidence.groupby("system", sort=False):
    gap = (rows.share * (rows.confidence - rows.right).abs()).sum()
    axes.plot(rows.confidence, rows.right, color=display.colour(system), label=f"{labels[system]}: mean gap {gap:.2f}")
    axes.scatter(rows.confidence, rows.right, 8 + 150 * rows.share, display.colour(system))
axes.set(xlabel="probability of the likeliest sense", ylabel="share that is right")
figure.legend()
figure

# %% [markdown]
# ### Which parts help to compare words?
#
# A sense's vector is $u_w$, moved by how the sense's mean context differs from the word's. To compare two words, we mix
# one part of it with four of $u_w$, and move the result a little toward the ten words on either side.
#
# Those weights were chosen on WiC and MCL-WiC ([Pilehvar and Camacho-Collados, 2019](#References "pilehvar2019wic"); [Martelli et al., 2021](#References "martelli2021mclwic")),
# and on the rated pairs of WordSim-353 and SimLex-999 that SCWS lacks. The whitening and the word weights came from an
# earlier rough trial that was scored on SCWS itself. We therefore also score the model on
# [a set that no trial touched](sts.ipynb#Going-further:-matching-words).

# %%
display.ablation_table(published, "avg_sim_c", "scws")

# %% [markdown]
# ### When is the small method the right choice?
#
# DistilBERT learned from far more text than ours, which includes Wikipedia and so perhaps these very sentences. It pays
# for every sentence that it reads, and makes senses only for the twenty words. Our model pays once, for the whole
# vocabulary. On SCWS, DistilBERT's score is the cosine of the two words' states, with no clusters.

# %%
display.score_table(published, "large", ["avg_sim_c", "coverage"], datasets="scws")

# %% [markdown]
# ## Where we depart from the paper
#
# “Here” is the `paper` profile.
#
# | Point | The paper | Here | Likely effect |
# |---|---|---|---|
# | Corpus | A million words of ukWaC | A million words of news | Other words are known. The numbers of senses and of scored pairs stand above. |
# | Training | Not stated | Our own trainer, at a setting fitted to the paper's baseline | Large. Another setting might fit as well, and also give its negative cosines. |
# | First centres | Not stated; random in that program | A sense's first context | Small at λ = 1, where a word's first contexts open all its senses. |
# | Words | Not stated | Lower-case runs of letters and digits | A hyphenated target is unknown. |
# | A sense with one token | Its variance is zero | Floored at a thousandth of the mean variance | See the other settings above. |
# | A sense with no token | Not stated | Never chosen again | A sense can die, and none is born. |
# | avgSimC's densities | Not said to be normalised | Normalised over a word's senses | See the other settings above. |
# | Figure 2 | Pooling not stated | The mean over senses | Rare senses dominate it. The records hold the median too. |
# | Seeds | One run | Ten for the fitted run, five for the well-trained, and three for the rest | The intervals include the seeds' spread. |

# %% [markdown] tags=["this-run"]
# ## All the scores, and their source

# %%
display.all_scores(results)

# %%
display.provenance(results)

# %% [markdown] tags=["remove-cell"]
# ## References
#
# - Arora, Liang, Ma (2017). A Simple but Tough-to-Beat Baseline for Sentence Embeddings. *Proceedings of ICLR*.
# - Konaka, Shirai, Miura (2017). 意味の埋め込み表現を用いた文脈の再学習 [Re-learning Contexts with Sense Embeddings]. *DEIM Forum, F6-4*.
# - Martelli, Kalach, Tola, Navigli (2021). SemEval-2021 Task 2: Multilingual and Cross-lingual Word-in-Context Disambiguation (MCL-WiC). *Proceedings of SemEval*.
# - Neelakantan, Shankar, Passos, McCallum (2014). Efficient Non-parametric Estimation of Multiple Embeddings per Word in Vector Space. *Proceedings of EMNLP*.
# - Pilehvar, Camacho-Collados (2019). WiC: the Word-in-Context Dataset for Evaluating Context-Sensitive Meaning Representations. *Proceedings of NAACL*.
