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
# In the [chapter on words](senses.ipynb), a model called NP-MSSG gives each word several senses, and each sense a list of
# numbers, its *vector*. *Re-learning* then chooses a word's sense again, from the senses of its neighbours. If it chooses
# better, sentences made of those senses should be easier to compare. That is the second experiment of
# [Konaka et al. (2017)](#References "konaka2017relearning"). People have rated how alike two sentences are, and a model's score is the
# correlation of its own judgement with theirs: 1 for full agreement, and 0 for none.

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = None  # sample, quick or paper; quick if you name data (default 'sample')
pairs = None  # the test sets: sts, your table, or a folder of tables (default 'sample'; quick and paper 'sts')
corpus = None  # the text to learn from: a file, or a name from the catalogue (default 'sample'; quick and paper 'lm1b_heldout')
systems = None  # such as untrained, np-mssg, relearned-1, improved; only paper has minilm (default all)
seeds = None  # a list of whole numbers (default [1]; paper [1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009])
out_dir = None  # the records go in its folder sts (default 'out')
records = None  # a folder of records, or "published", to draw from instead of computing (default None)

# What else to run, and on what.
experiments = None  # main, learned, large, held_out (default ['main']; paper ['main', 'learned', 'large', 'held_out'])
dev = None  # the development sets, in the same forms (default 'sample'; quick and paper 'sts')
encoding = None  # of your files (default 'utf-8')
force = None  # replace what is in out_dir, and keep no copy of it (default False)
corpus_words = None  # how many of the corpus's words to use (default 100000000; quick and paper 1000000)
large_corpus = None  # for the experiments on more text (default 'sample'; quick and paper 'enwiki_articles')
large_corpus_words = None  # how many of its words to use (default 10000000)
ambiguous_words = None  # not used here (default 'sample'; quick and paper 'coarsewsd20')
other_seeds = None  # for every experiment but main (default None; paper [1, 2, 3, 4, 5])
costly_seeds = None  # how many of them the costlier experiments use (default 3)
claim_seeds = None  # the paper's own systems get further seeds, up to so many (default 1; paper 99)
fitted = None  # the seeds take turns at the trainings that fit the paper (default False; paper True)

# The paper's method.
min_count = None  # a rarer word is unknown (default 3; quick and paper 10)
dimensions = None  # of a vector (default 48; quick and paper 150)
window = None  # neighbours on either side (default 5)
max_senses = None  # for a word (default 5)
senses_from = None  # so many of the commonest words keep one sense in NP-MSSG (default 0)
senses_until = None  # and so do the words past this rank (default 1000000000)
negatives = None  # noise words for each neighbour (default 5)
threshold = None  # λ: a context whose best cosine is under it opens a sense (default 1.0)
epochs = None  # passes over the corpus (default 20; quick 5; paper 1)
optimizer = None  # adagrad or sgd (default 'sgd')
learning_rate = None  # AdaGrad's rate, or SGD's first (default 0.025; paper 0.0004)
subsample = None  # word2vec's threshold for thinning common words; 0 for none (default 0.001)
threads = None  # for training; only 1 is repeatable (default 1)
iterations = None  # of re-learning; up to seven are scored (default 7)
variance_floor = None  # as a share of the mean variance (default 0.001)
normalised = None  # whether avgSimC's densities are scaled to sum to 1 (default True)

# kugiri's sense model.
improved_epochs = None  # passes over the corpus for improved (default 8)
improved_learning_rate = None  # its first rate (default 0.05)
improved_subsample = None  # its threshold for thinning common words (default 0.001; quick and paper 3e-05)
whitening = None  # 0 only centres its word vectors; 1 whitens them fully (default 0.5)
smoothing = None  # the share of the corpus at which a word's weight halves (default 0.001)
sense_weight = None  # how far a sense's usual context moves it from its word (default 1.0)
sense_window = None  # the neighbours on either side that decide its choice of sense (default 20)
merge_from = None  # two clusters of contexts whose likeness reaches this are one sense (default 0.46)
sense_share = None  # of the vector that is compared; the rest is the word's (default 0.4)
temperature = None  # divides what the context says of a sense (default 1.0)
context_weight = None  # how far the context at hand moves a sense (default 0.3)
context_window = None  # the words on either side that make that context (default 10)
spelling = None  # whether words also match by their letters (default True)
matching = None  # whether sentences are compared word by word (default True)

# %% tags=["setup"]
import matplotlib as mpl
import pandas as pd

import kugiri
from kugiri import display
from kugiri.data import PAPER
from kugiri.display import menu, say, table

mpl.rcParams.update(display.STYLE)

study = kugiri.study("sts", globals())
# To score a system of your own here, call study.add: see “Add a system” below.
results = study.run()  # this run
published = kugiri.published("sts")  # the book's run, which the findings are about
labels = published.labels

# %% tags=["published"]
fitted, trained = published.effect("S5"), published.effect("S5", experiment="learned")
(without_vectors,) = published.rows("overlap_gain", experiment="main").itertuples()
assert 0 < fitted.low < fitted.high < fitted.paper.value and without_vectors.low > 0 and trained.high < 0
rated = published.rows("summary", experiment="main", system="np-mssg", dataset="mean", split="test").scored.max()
say(f"""**With NP-MSSG trained to resemble the paper's, we find that re-learning raises that score a little**:
    by {fitted}, where the paper has {fitted.paper}. The brackets hold a 95% interval. That is the mean over sixteen sets,
    with {rated:,} pairs of English sentences in all. The gain owes nothing to what the model has learned of meaning. It lies in
    whether a word that two sentences share gets the same sense in both. In a model that is trained for longer, re-learning does harm.""")

# %% tags=["this-run", "report-only"]
display.banner(results)

# %% tags=["report-only"]
display.score_table(results) if "summary" in results else None

# %%
display.added_systems(results)

# %%
display.verdicts(results)

# %%
display.own_outputs(results)

# %% [markdown] tags=["our-data"]
# ## The method
#
# We train the last chapter's toy model on 300 news articles, and keep it as it is before and after one iteration of
# re-learning.

# %% tags=["live", "hide-input"]
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath

from kugiri.senses import SenseModel

news = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
stages = []
SenseModel.train(
    news,
    method="paper",
    dimensions=16,
    window=2,
    min_count=5,
    max_senses=3,
    threshold=0.8,
    epochs=5,
    optimizer="sgd",
    learning_rate=0.1,
    iterations=1,
    on_iteration=lambda model, choices: stages.append(model),
)
np_mssg, relearned = stages

# %% [markdown]
# A sentence is the sum of the vectors $v$ of its words' chosen senses $k(w)$, and two sentences are as alike as their
# sums' *cosine*, which is 1 where the two point the same way:
#
# $$
# \begin{aligned}
# u(S) &= \sum_{w \in S} v_{w,k(w)} \\
# \mathrm{sim}(S, S') &= \cos\big(u(S), u(S')\big)
# \end{aligned}
# $$
#
# Unknown words are left out. The first pair below is the paper's own example. In the second, watch the sense of *in*.

# %% tags=["live", "method"]
vectors = np_mssg.keyed_vectors()  # re-learning changes the choices, not the vectors


def chosen_senses(model, sentence):
    known = [label for label in model.label(sentence) if label.sense is not None]
    return [f"{label.word}#{label.sense}" for label in known]


def cosine(a, b):
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


def similarity(model, first, second):
    sums = [vectors[chosen_senses(model, side)].sum(axis=0) for side in (first, second)]
    return cosine(*sums)


boat, yacht = "Two men on boat floating on the water", "A wooden yacht on the ocean"
flood, fire = "The bank gave way in the flood", "The fire closed a road in the south"
for pair in [(boat, yacht), (flood, fire)]:
    for name, model in [("NP-MSSG", np_mssg), ("re-learned", relearned)]:
        print(f"{name}: {similarity(model, *pair):.3f}")
        for sentence in pair:
            print("  ", *chosen_senses(model, sentence))

# %% [markdown]
# The folded cell checks that the library gives the same, for the paper's pair and for ten pairs of whole articles.

# %% tags=["live", "hide-input"]
for model in (np_mssg, relearned):
    for first, second in [(boat, yacht), *zip(news[:10], news[10:20], strict=True)]:
        theirs = model.sentence_similarity(first, second)
        assert abs(similarity(model, first, second) - theirs) < 1e-5

# %% [markdown] tags=["S5"]
# ## The paper's table beside ours
#
# The correlation is Pearson's r, or Spearman's ρ where only the order of the pairs counts. The paper does not say how it
# trained, so we [fitted our training](senses.ipynb#Finding-the-baseline), on a million words of news, to what it tells of
# its *baseline*: NP-MSSG before any re-learning. That baseline's scores on these sets are among
# the things fitted, so look at the step from each number to the next, and not at how well the first ones match.

# %% [markdown]
# The public sets are fourteen from SemEval, a yearly contest, of 2012 to 2014 ([Agirre et al., 2012](#References "agirre2012sts")), SICK's descriptions of scenes ([Marelli et al., 2014](#References "marelli2014sick")), and PIT's
# tweets ([Xu et al., 2015](#References "xu2015pit")).

# %%
PAPERS_COLUMNS = {"np-mssg": "np_mssg", "relearned-1": "relearned"}


def table_8(metric, place):
    rows = results.scores([*PAPERS_COLUMNS, *results.added()], metric=metric)
    ours = rows.pivot_table("value", "dataset", "system", sort=False)
    theirs = pd.DataFrame(PAPER["senses"]["sts"]).T[list(PAPERS_COLUMNS.values())].map(lambda both: both[place])
    theirs.loc["mean"] = theirs.mean()
    theirs.columns = [f"the paper: {labels[system]}" for system in PAPERS_COLUMNS]
    frame = theirs.join(ours, how="right").rename_axis("set")
    return table(frame, "The correlation with people's ratings", labels=results.labels)


menu("The paper's Table 8, by", {"Pearson's r": table_8("pearson", 0), "Spearman's ρ": table_8("spearman", 1)})

# %% tags=["published"]
by_set = published.scores(metric="pearson").pivot(index="dataset", columns="system", values="value").drop("mean")
wins = by_set["relearned-1"] > by_set["np-mssg"]
papers_wins = sum(row["relearned"][0] > row["np_mssg"][0] for row in PAPER["senses"]["sts"].values())
best, chance, counting = (published.score(it, metric="pearson") for it in ("relearned-1", "untrained", "tf-idf"))
assert best.high < chance.low
say(
    f"By Pearson's r, re-learning wins on {wins.sum()} of {len(wins)} sets, and in the paper on {papers_wins}.",
    f"""**Random vectors beat the fitted model.** One random vector for each word has a mean of {chance.brief}, against
    {best.brief} after re-learning. *TF-IDF*, which only counts the words that two sentences share, and the rare ones
    most, has {counting.brief}.""",
)

# %% [markdown] tags=["published"]
# Nine settings fit the paper's baseline about equally. Each has eleven trainings, and the verdict rests on all together.
# The last chapter [explains their names](senses.ipynb#Does-the-setting-matter?).

# %%
effects = published.claim_effects()
menu("The claim", {f"{it.claim}: {it.words}": display.effect_plot(published, it.claim) for it in effects})

# %% [markdown]
# ## Why a gain appears
#
# Similar sentences share words, and even a sum of *random* vectors measures that overlap. Senses can spoil it: when a
# shared word gets two different senses, it no longer counts as shared. So a model can gain merely by choosing more
# *consistently*. Always taking a word's commonest sense is the most consistent choice of all, and ignores the context.
# *Untrained senses* are five random vectors for each word, which NP-MSSG's rule chooses among and nothing trains.

# %%
shared = published.rows("shared_words", experiment="main").set_index("system").same_sense
means = published.scores(metric="pearson", dataset="mean").set_index("system").text
frame = pd.DataFrame({"same sense in both": shared.map("{:.0%}".format), "mean Pearson's r": means[shared.index]})
table(frame, "How often a word that two sentences share has the same sense in both", labels=labels)

# %%
(row,) = published.rows("overlap_gain", experiment="main").itertuples()
untrained = published.gain("untrained-relearned", over="untrained-senses", metric="pearson")
assert shared["relearned-1"] < shared["np-mssg"] and row.low > 0 and untrained.low < 0 < untrained.high
say(f"""Re-learning is no more consistent than NP-MSSG, so that is not how it gains here. What changes is *which* shared
    words agree. Score a pair only by how many senses its sentences share, with no vectors at all, and it still gains
    {display.Quantity(row.value, row.low, row.high, signed=True)} in the mean r. The choice does need some training:
    with vectors that never had any, re-learning changes the score by {untrained}.""")

# %%
gain = published.gain("relearned-1", over="np-mssg", metric="pearson", experiment="learned")
assert gain.high < 0
say(f"""Does the idea help a model that knows something? We also train on the same text for longer, and at a far higher
    learning rate. In that well-trained model, re-learning does harm: the mean r changes by {gain}.""")

# %% [markdown]
# The paper adds that where re-learning helps a pair, it has changed more of its senses. The
# [checks](#Does-it-help-by-changing-senses?) measure “helps” in two ways, since the paper leaves that open. The two
# disagree, so the verdict on that claim is weak.
#
# ## Going further: matching words
#
# Our sense model, from the last chapter, does not sum its vectors. It matches the words of one sentence with those of the
# other, one to one, and asks how much of their weight the best matching $M$ accounts for:
#
# $$
# \mathrm{sim}^2 = \max_M \frac{\sum_{M} (a_w + a_{w'})\, \ell(w, w')}{\sum_{S} a_w + \sum_{S'} a_{w'}}
# $$
#
# The weight $a_w$ is high for a rare word, and near 0 for *the*. The likeness $\ell$ of two words is that of their senses
# or of their spellings, whichever is greater. Spelling lets an unknown word such as *yacht* match *yachts*.
#
# The score to beat is TF-IDF's. Here our model learns from ten million words of Wikipedia, *the larger corpus*.

# %%
figure, axes = display.subplots(alt="kugiri's sense model beside TF-IDF on each test set.", height=4.8)
rows = published.scores(["improved", "tf-idf"], metric="pearson", experiment="large")
display.dot_plot(axes, rows, "dataset", labels=labels)
axes.set_xlabel("Pearson's r")
figure.legend()
figure

# %%
score = published.score("improved", metric="pearson", experiment="large")
lead = published.gain("improved", over="tf-idf", metric="pearson", experiment="large")
over_plain, over_one_sense = (
    published.gain("improved", over=recipe, metric="pearson", experiment="large")
    for recipe in ("plain-vectors", "improved-one-sense")
)
assert lead.low > 0 and over_plain.low > 0 and over_one_sense.low < 0 < over_one_sense.high
say(
    f"Over the sixteen sets, our sense model has a mean r of {score}. It is ahead of TF-IDF, by {lead}.",
    f"""**It beats plain word vectors with the same training**, by {over_plain}. But its senses add nothing clear:
    against itself with one sense for each word, it gains {over_one_sense}.""",
)

# %% [markdown]
# Three ideas came from an earlier rough trial that was scored on these sixteen sets: the weights, the use of spelling, and
# *whitening*, which rescales the vectors so that they spread equally in every direction. So we scored the finished recipe
# on a set that no choice had touched. That is the test part of Crisscrossed Captions ([Parekh et al., 2021](#References "parekh2020cxc")),
# which rates pairs of photographs' captions, in the rows for which we have both.

# %%
score = published.score("improved", metric="pearson", experiment="held_out")
lead = published.gain("improved", over="tf-idf", metric="pearson", experiment="held_out")
rated = published.rows("summary", experiment="held_out", system="improved", split="test").scored.max()
assert lead.low > 0
say(f"On those {rated:,} pairs it scores {score}, and is ahead of TF-IDF by {lead}.")

# %% [markdown]
# The [checks](#Our-sense-model) set it beside two models that others trained on far more text.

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

# %% [markdown] tags=["S6"]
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
assert published.effect("S6").high < 0 < row.low
say(f"""The two means differ by {published.effect("S6")} percentage points. But “closer” depends on how a cosine is laid on people's
    scale, which the paper leaves open: if all the cosines are too high, any change that lowers one wins. With the
    cosines and the ratings standardised within each set, to a mean of 0 and a spread of 1, the difference is
    {display.Quantity(row.value, row.low, row.high, "points", signed=True)} points.""")

# %% [markdown]
# ## Controls
#
# TF-IDF takes its weights from each set's own sentences, or else from the training corpus.
# The [checks on words](senses.ipynb#Controls) describe the other controls.

# %%
display.score_plot(published, metrics="pearson")

# %% [markdown]
# ## A well-trained model
#
# This run takes five passes over the same text, at a learning rate of 0.1.

# %%
display.verdicts(published, experiment="learned")

# %% [markdown]
# ## Our sense model
#
# In the library and the records it is the method `improved`. A word with corpus share $p$ has the weight
# $a_w = -0.001 \log p \,/\, (0.001 + p)$. The likeness $\ell$ is the larger of two cosines: of the words' expected sense
# vectors, and of their sets of three and four letters in a row.
#
# The recipe was chosen on *development sets*, which are other rated pairs from the same sources, after dropping every pair that shares a sentence with a test set. That
# leaves too little of SICK's to use.

# %% [markdown]
# ### When is the small method the right choice?
#
# MiniLM is `all-MiniLM-L6-v2`, a neural network that gives a sentence one vector, after [Reimers and Gurevych (2019)](#References "reimers2019sbert"). It learned from far
# more text than ours, perhaps from these very sets. WordLlama averages word vectors that were taken from a large
# language model. For English, take one of those two. Our model, here trained on the larger corpus, is for a language or a
# field that has only raw text.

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
# - Agirre, Cer, Diab, Gonzalez-Agirre (2012). SemEval-2012 Task 6: A Pilot on Semantic Textual Similarity. *Proceedings of SemEval*.
# - Konaka, Shirai, Miura (2017). 意味の埋め込み表現を用いた文脈の再学習 [Re-learning Contexts with Sense Embeddings]. *DEIM Forum, F6-4*.
# - Marelli, Menini, Baroni, Bentivogli et al. (2014). A SICK Cure for the Evaluation of Compositional Distributional Semantic Models. *Proceedings of LREC*.
# - Parekh, Baldridge, Cer, Waters et al. (2021). Crisscrossed Captions: Extended Intramodal and Intermodal Semantic Similarity Judgments for MS-COCO. *Proceedings of EACL*.
# - Reimers, Gurevych (2019). Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks. *Proceedings of EMNLP-IJCNLP*.
# - Xu, Callison-Burch, Dolan (2015). SemEval-2015 Task 1: Paraphrase and Semantic Similarity in Twitter (PIT). *Proceedings of SemEval*.
