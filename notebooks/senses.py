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
# reads plain text, and gives each sense of a word a *vector*: a list of numbers, which is alike for senses that are used
# alike. It picks a word's sense by looking at the neighbouring words. But the neighbours are
# ambiguous too. [Konaka et al. (2017)](#References "konaka2017relearning") look at the neighbours' *senses* instead, and choose again. They call
# this *re-learning*, and repeat it for seven rounds, or *iterations*. Does it bring the model's judgement of how alike two
# words are closer to people's? The score is the correlation of the two: 1 for full agreement, and 0 for none.

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = None  # sample, quick or paper; quick if you name data (default 'sample')
pairs = None  # the test set: scws, or a file in its layout (default 'sample'; quick and paper 'scws')
corpus = None  # the text to learn from: a file, or a name from the catalogue (default 'sample'; quick and paper 'lm1b_heldout')
systems = None  # such as untrained, np-mssg, relearned-1, improved; only paper has distilbert (default all)
seeds = None  # a list of whole numbers (default [1]; paper [1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009])
out_dir = None  # the records go in its folder senses (default 'out')
records = None  # a folder of records, or "published", to draw from instead of computing (default None)

# What else to run, and on what.
experiments = None  # main, learned, large, calibration, wsi, map, reading (default ['main']; paper all)
dev = None  # the development set: wic, or a file in SCWS's layout (default 'sample'; quick and paper 'wic')
encoding = None  # of your files (default 'utf-8')
force = None  # replace what is in out_dir, and keep no copy of it (default False)
corpus_words = None  # how many of the corpus's words to use (default 100000000; quick and paper 1000000)
large_corpus = None  # for the experiments on more text (default 'sample'; quick and paper 'enwiki_articles')
large_corpus_words = None  # how many of its words to use (default 10000000)
ambiguous_words = None  # for wsi: coarsewsd20, or such a folder (default 'sample'; quick and paper 'coarsewsd20')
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

study = kugiri.study("senses", globals())
# To score a system of your own here, call study.add: see “Add a system” below.
results = study.run()  # this run
published = kugiri.published("senses")  # the book's run, which the findings are about
labels = published.labels

# %% tags=["published"]
fitted = published.effect("S1")
sources = published.rows("mechanism", experiment="main").set_index("pairs")
assert fitted.low > 0 and published.effect("S3").verdict == "contradicted"
assert sources.low["a word with itself"] > 0 > sources.low["different words"]
say(f"""**With NP-MSSG trained to resemble the paper's, we find that re-learning raises that score**: by
    {fitted}, where the paper has {fitted.paper}. The brackets hold a 95% interval. That is on
    {sources.scored["all pairs"]:,} pairs of English words, each word in a passage of its own. The rise comes from the pairs
    that have the same word twice, which more often get one sense. The paper also reports that the score swings up and
    down from one iteration to the next, and we find no such swing.""")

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
# ### NP-MSSG chooses by the neighbouring words
#
# The text that a model learns from is its *corpus*, and one use of a word in it is a *token*. Two vectors are as near as
# their *cosine* is high: 1 if they point the same way, and about 0 if they are unrelated.
#
# Each word has one plain vector, and up to five senses. A sense has a vector of its own, and remembers the usual context
# in which it was chosen. For each token, training averages the neighbours' plain vectors into a *context*, and takes the
# sense whose usual context is nearest. If none is near enough, it opens a new sense. The chosen sense's vector then learns
# to tell the neighbours from words drawn at random. That step alone, with one vector for each word, is the usual way to
# learn word vectors: word2vec's *skip-gram* ([Mikolov et al., 2013](#References "mikolov2013distributed")).
#
# We train a toy model on the 300 news articles that ship with the library gensim. Here are its senses of *bank*, with their nearest
# words.

# %% tags=["live", "hide-input"]
from collections import defaultdict
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath

from kugiri.senses import SenseModel

news = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
stages = []  # the model after NP-MSSG, and after each iteration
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
    iterations=4,
    on_iteration=lambda model, choices: stages.append(model),
)
np_mssg, relearned = stages[:2]
for sense in np_mssg.senses("bank", neighbours=4):
    print(f"bank#{sense.number}, {sense.tokens} tokens:", *dict(sense.neighbours))

# %% [markdown]
# ### Re-learning chooses by the neighbours' senses
#
# The vectors stay as they are, and only the choice changes. Every token $t$ starts with NP-MSSG's sense $k_t$. Its
# context $x_t$ is now the mean of the *sense* vectors $v$ of its neighbours $N(t)$. An iteration first fits a Gaussian,
# a bell curve with a mean $\mu$ and a variance $\sigma^2$ in each dimension $d$, to the contexts of the tokens $T_k$ that have each sense $k$:
#
# $$
# \begin{aligned}
# x_t &= \frac{1}{|N(t)|} \sum_{u \in N(t)} v_{w_u,k_u} \\
# \mu_k &= \frac{1}{|T_k|} \sum_{t \in T_k} x_t \\
# \sigma_{kd}^2 &= \frac{1}{|T_k|} \sum_{t \in T_k} (x_{td} - \mu_{kd})^2
# \end{aligned}
# $$
#
# A sense with one token has no variance, so we put a floor under it. In the code, a token is a word with its sense.

# %% tags=["live", "method"]
vectors = np_mssg.keyed_vectors()


def local_contexts(tokens):
    rows = vectors[[f"{word}#{sense}" for word, sense in tokens]]
    places = np.arange(len(tokens))
    near = np.isin(abs(places[:, None] - places), [1, 2])  # a window of 2
    return near @ rows / near.sum(axis=1, keepdims=True)


def fit(text):
    """gaussians[word][sense] is the mean and the variance of that sense's contexts."""
    seen = defaultdict(list)
    for tokens in text:
        for token, x in zip(tokens, local_contexts(tokens), strict=True):
            seen[token].append(x)
    variance = {token: np.var(xs, axis=0) for token, xs in seen.items()}
    sizes = [len(xs) for xs in seen.values()]
    floor = 0.001 * np.average(list(variance.values()), axis=0, weights=sizes).mean()
    gaussians = defaultdict(dict)
    for (word, sense), xs in seen.items():
        gaussians[word][sense] = np.mean(xs, axis=0), variance[word, sense].clip(floor)
    return gaussians


# %% [markdown]
# Then every token takes the sense whose Gaussian gives its context the highest density. They all choose at once, from
# the old senses:
#
# $$
# k_t \leftarrow \arg\max_k \sum_d \log \mathcal{N}(x_{td};\ \mu_{kd}, \sigma_{kd}^2)
# $$


# %% tags=["live", "method"]
def log_density(x, mean, variance):
    return -0.5 * np.sum(np.log(2 * np.pi * variance) + (x - mean) ** 2 / variance)


def relabel(tokens, gaussians):
    chosen = []
    for (word, _), x in zip(tokens, local_contexts(tokens), strict=True):
        scores = {k: log_density(x, *fitted) for k, fitted in gaussians[word].items()}
        chosen.append((word, max(scores, key=scores.get)))
    return chosen


def tokens_of(sentence, model=np_mssg):
    known = [label for label in model.label(sentence) if label.sense is not None]
    return [(label.word, label.sense) for label in known]


text = [tokens_of(article) for article in news]
gaussians = fit(text)

flood, fire = "The bank gave way in the flood", "The fire closed a road in the south"
for before in map(tokens_of, [flood, fire]):
    after = relabel(before, gaussians)
    print("NP-MSSG:   ", *(f"{word}#{sense}" for word, sense in before))
    print("re-learned:", *(f"{word}#{sense}" for word, sense in after))

# %% [markdown]
# That is the whole method. Most tokens keep their sense, but watch *in* in the second sentence. Where one changes, its
# neighbours' contexts move, and they may follow at the next iteration. The folded cell checks that the library makes the same choices, wherever two senses do not nearly tie.

# %% tags=["live", "hide-input"]
for sentence in [flood, fire, *news[:20]]:
    ours = relabel(tokens_of(sentence), gaussians)
    theirs = [label for label in relearned.label(sentence) if label.sense is not None]
    for (word, sense), label in zip(ours, theirs, strict=True):
        assert label.probabilities[sense] > max(label.probabilities) - 0.01, word

# %% [markdown] tags=["S1"]
# ## The paper's table beside ours
#
# The test, SCWS ([Huang et al., 2012](#References "huang2012scws")), has 2,003 pairs of words, each word in a passage, with people's ratings of
# how alike the two are. A model is scored only on the pairs whose two words it knows. The score is the rank correlation
# (Spearman's ρ) of its similarities with the ratings, and there are two ways to measure a similarity. *localSim* is the
# cosine of the two chosen senses. *avgSimC*, the “second measure” in the table of claims, weights every pair of senses
# by their probabilities $P$ in the two contexts:
#
# $$
# \mathrm{avgSimC} = \sum_{i,j} P_i\, P'_j \cos(v_i, v'_j)
# $$

# %% [markdown] tags=["published"]
# NP-MSSG before any re-learning is the *baseline*. The paper does not say how it trained that, and the obvious guess gives
# a model quite unlike its own. So we [searched for settings](#Finding-the-baseline) that match what the paper tells of it.
# Nine fit about equally. Our 99 trainings take them in turn, each from another random start, or *seed*. All learn so
# slowly that the vectors hardly move from that start. We also
# [depart from the paper](#Where-we-depart-from-the-paper) in smaller ways.

# %%
scored = published.rows(
    "summary", experiment="main", system="np-mssg", dataset="scws", metric="local_sim"
).scored.item()
setup = PAPER["senses"]["setup"]
say(f"""Our corpus is a million words of news. A model trained on it knows both words of **{scored:,} of the
    {setup["scws_pairs"]:,} pairs**, and the paper's knew {setup["scws_pairs_scored"]:,}. Our scores are on those pairs,
    wherever no other number is given.""")

# %% tags=["our-data"]
STAGES = ["np-mssg", *(f"relearned-{times}" for times in range(1, 8))]


def table_3(metric):
    theirs = pd.Series(PAPER["senses"]["scws"][metric], STAGES)
    ours = results.scores([*STAGES, *results.added()], metric=metric, dataset=study.settings.pairs)
    frame = pd.concat({"the paper": theirs, "kugiri": ours.set_index("system").text}, axis=1).rename_axis("system")
    return table(frame, "The correlation with people's ratings", labels=results.labels)


menu("The paper's Table 3, by", {labels[metric]: table_3(metric) for metric in ("local_sim", "avg_sim_c")})

# %% tags=["published"]
runs = published.rows("metrics", experiment="main", dataset="scws", metric="local_sim")
by_seed = runs.pivot_table("value", "seed", "system")
changes = by_seed[STAGES[1:]].mean(axis=1) - by_seed["np-mssg"]
assert changes.min() < 0 < changes.max()
say(
    f"""The paper reports one run. Averaged over the iterations, our {len(changes)} single runs range from a loss of
    {-changes.min():.3f} in localSim to a gain of {changes.max():.3f}."""
)

# %% [markdown]
# ## Why they agree, and where they differ
#
# ### A consistent choice is enough to gain
#
# Some of SCWS's pairs have the same word twice, in two passages, and people rate those highly. With vectors that are almost random, such
# a pair has a cosine of 1 if both tokens get the same sense, and near 0 otherwise. So anything that makes the choice more
# *consistent* raises the score, whether or not it is more right. To test that, we re-learn only one kind of pair.

# %%
rows = [
    {
        "re-learned senses for": row.pairs,
        "pairs": row.scored,
        "change in the whole score": display.Quantity(row.value, row.low, row.high, signed=True),
    }
    for row in published.rows("mechanism", experiment="main").itertuples()
]
table(rows, "Which pairs the gain comes from. The other pairs keep NP-MSSG's senses, and the measure is localSim.")

# %%
alike = published.rows("same_sense", experiment="main").set_index("system").share
assert alike[STAGES[1:]].min() > alike["np-mssg"]
say(f"""**All the clear gain is in the pairs of a word with itself.** Such a pair gets the same sense twice
    {alike["np-mssg"]:.0%} of the time under NP-MSSG, and {alike[STAGES[1:]].mean():.0%} after re-learning.""")

# %% [markdown]
# The dashed line below is a *control*, which shows what the test gives away: one random vector for each word, which has learned nothing and is perfectly
# consistent. A model shows that it knows something only by passing it.

# %%
alt = "localSim and avgSimC at each iteration: kugiri's with a 95% band, the paper's, and those of random vectors."
figure, panels = display.subplots(1, 2, alt=alt, height=2.9, sharey=True)
for axes, metric in zip(panels, ["local_sim", "avg_sim_c"], strict=True):
    rows = published.scores(STAGES, metric=metric, dataset="scws")
    axes.fill_between(rows.index, rows.low, rows.high, color=display.colour("relearned"), alpha=0.15, linewidth=0)
    axes.plot(rows.value, "o-", color=display.colour("relearned"), label="kugiri")
    axes.plot(PAPER["senses"]["scws"][metric], "x:", color=display.colour("published"), label="the paper")
    control = published.score("untrained", metric=metric, dataset="scws")
    axes.axhline(control.value, color=display.colour("untrained"), linestyle="--", label=labels["untrained"])
    axes.set(title=labels[metric], xlabel="iteration (0 is NP-MSSG)")
panels[0].set_ylabel("correlation with people")
figure.legend()
figure

# %% [markdown] tags=["S2"]
# ### The swing
#
# In the right panel, the paper's score goes up at each even iteration and down at each odd one. It puts that down to
# Gaussians that alternate between two states. We [look for those directly](#Does-re-learning-swing-back-and-forth?) too.

# %%
swing = published.effect("S2")
assert swing.verdict == "contradicted"
say(f"In avgSimC, our even iterations less our odd ones give {swing}, where the paper's give {swing.paper}.")

# %% [markdown]
# ### Why is the first iteration the best?
#
# The paper has an explanation (its section 4.1.5). NP-MSSG labels the neighbours in a test passage, as it labelled those
# from which the first iteration's Gaussians were fitted. Later Gaussians come from re-learned neighbours, and so match
# the test less well. If that is so, taking the test passages through all seven iterations too should help.

# %%
on_scws = {"metric": "local_sim", "dataset": "scws"}
later = published.gain(STAGES[-1], over=STAGES[1], **on_scws)
matched = published.gain("relearned-matched", over=STAGES[-1], **on_scws)
assert later.low < 0 < later.high and matched.value < 0
say(f"""**We find no support for that.** Our first iteration is not clearly the best: by the seventh, localSim changes by
    {later}. And taking the test passages through every iteration does not help, but changes it by {matched}.""")

# %% [markdown]
# ### Does the setting matter?
#
# Each of the nine settings has eleven trainings, and one for the claim about two states (S3). That is too few to decide a
# claim alone, and the verdict rests on all together. A setting's name gives the rule that updates the vectors, SGD, with its
# *learning rate*, the size of a step. *Subsampling* thins out the common words, the *top* word is the commonest, and an
# *epoch* is a pass over the corpus. λ is the cosine under which a context opens a new sense.

# %%
effects = [effect for effect in published.claim_effects() if pd.notna(effect.value)]
menu("The claim", {f"{it.claim}: {it.words}": display.effect_plot(published, it.claim, it.part) for it in effects})

# %% [markdown]
# ### A well-trained model
#
# To ask whether the idea helps a model that knows something, we also train on the same text for longer, and at a far
# higher learning rate.

# %%
local = published.effect("S1", experiment="learned")
averaged = published.gain(STAGES[1], over=STAGES[0], metric="avg_sim_c", dataset="scws", experiment="learned")
assert local.low > 0 > averaged.high
say(f"""There the two measures disagree. Re-learning changes localSim by {local}, and one iteration changes avgSimC by
    {averaged}.""")

# %%
display.score_table(published, "learned", ["local_sim", "avg_sim_c"], systems=STAGES[:2], datasets="scws")

# %% [markdown]
# ## Going further: senses that are real
#
# NP-MSSG divides a word's tokens before any vector means anything, and here gives nearly every word five senses. Our
# sense model works in the other order, from raw text alone.
#
# 1. **Words first.** Train one good vector for each word.
# 2. **Wide contexts.** Describe each token by the twenty words on either side, with rare words counting most.
# 3. **Too many clusters.** Sort a word's contexts into as many as twelve groups of like ones, or *clusters*.
# 4. **Merge** the clusters that are alike.
# 5. **Test** what remains. Every word stands in many topics, so divide it only if two clusters are much nearer to the
#    word than to each other.
#
# Here is what it finds in ten million words of Wikipedia, which we call *the larger corpus*. Each sense lies among its nearest words, and you can walk on to the common ones. The map is
# a flattened view, with labels nudged apart. Try *spring*, *mouse* or *java*. Most words keep one sense, and
# so do many that a dictionary divides.

# %%
display.word_map(published.sense_map, "bank")

# %% [markdown]
# Are those the true senses? CoarseWSD-20 ([Loureiro et al., 2021](#References "loureiro2021coarsewsd")) has sentences for twenty nouns, each marked with
# the sense that a Wikipedia editor's link gave it. The *adjusted Rand index* counts the pairs of sentences that a model
# rightly puts together or apart: 0 is chance, and 1 is perfect. We tuned our model, that is chose its settings, on ten of
# the nouns. NP-MSSG is trained on the same text, as in
# [the well-trained run](#A-well-trained-model), and was not tuned on them. DistilBERT ([Sanh et al., 2019](#References "sanh2019distilbert")) is a large
# neural network that others trained on far more text, for a yardstick. The plainest rival, *two-means*, sorts the set's own
# training sentences for each noun into two clusters, with our word vectors. The intervals allow for the choice of nouns, which makes them wide.

# %%
display.score_table(published, "wsi", "ari", datasets=["mean", "first half", "second half"])

# %% [markdown]
# A score on twenty ambiguous nouns says nothing of the other words. *Stop words*, such as *the* and *of*, should keep one sense,
# and the senses of a word picked by lot should be ones that a dictionary lists. We also try Japanese, with the short
# sentences of Tatoeba, a collection for learners.

# %%
stop = published.stop_words.groupby("language").divided.mean()
read = published.read_senses.assign(accepted=lambda rows: rows.label == "accepted")
english, japanese = (read[read.language == language] for language in ("en", "ja"))
assert english.accepted.mean() > 0.5 > japanese.accepted.mean()
say(
    f"""We kept half of the library spaCy's list of stop words out of the tuning. Of those, the model divides {stop.en:.0%} in English and
    {stop.ja:.0%} in Japanese.""",
    f"""A language model read the senses of divided words that were picked by lot, and asked whether a dictionary would
    list each. Of {english.word.nunique()} English words' {len(english)} senses it accepted {english.accepted.sum()}. Of
    {japanese.word.nunique()} Japanese words' {len(japanese)} senses it accepted {japanese.accepted.sum()}: **in Tatoeba's
    short sentences, most of what the model finds are topics.** No person has checked these labels.""",
)

# %% [markdown]
# Here are the commonest Japanese words that it divides, after かけ, which we picked as a good case.

# %%
found = published.japanese_senses
caption = "A word's senses in Tatoeba's raw Japanese, with their nearest words"
shown = dict.fromkeys(["かけ", *found.word.unique()[:7]])
menu("The word", {word: table(found.loc[found.word == word, ["tokens", "neighbours"]], caption) for word in shown})

# %% [markdown]
# Good senses need not give good similarities. We also score our model on the word pairs, though two of its ideas came
# from an earlier trial that was scored on those very pairs.

# %%
on_scws = {"metric": "avg_sim_c", "dataset": "scws"}
score = published.score("improved", experiment="large", **on_scws)
over_skip_gram = published.gain("improved", over="skip-gram", experiment="large", **on_scws)
over_plain = published.gain("improved", over="plain-vectors", experiment="large", **on_scws)
over_one_sense = published.gain("improved", over="improved-one-sense", experiment="large", **on_scws)
known = published.rows("summary", experiment="large", system="improved", **on_scws).scored.item()
assert over_plain.low < 0 < over_plain.high and over_one_sense.low > 0
say(
    f"""Trained on the larger corpus, it knows {known:,} of the pairs, and has an avgSimC of {score.brief} on them. That is {over_skip_gram}
    against skip-gram, but our model also trains for longer.""",
    f"""**It has no clear lead over plain word vectors with the same training:** {over_plain}. The senses add a little:
    against itself with one sense for each word, it gains {over_one_sense}.""",
)

# %% [markdown]
# The [checks](#Our-sense-model) have the whole recipe, and the [manual](../book/manual/senses.md) shows how to train it on
# your own text.

# %% [markdown] tags=["our-data"]
# ## Exercises
#
# Each builds on the cells under “The method”, so run those first.
#
# **1. Write avgSimC.** Write `avg_sim_c(first, second)` for two of the `Label`s that `relearned.label` returns. Each
# has its `word` and the `probabilities` of its senses, and `vectors.similarity("bank#0", "city#0")` is a cosine. Try
# *bank* in *the West Bank town today* and *city* in *in Gaza City last night*, and compare with
# `relearned.word_similarity`.

# %% tags=["live"]
# Write avg_sim_c(first, second) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def avg_sim_c(first, second):
#     return sum(
#         p * q * vectors.similarity(f"{first.word}#{i}", f"{second.word}#{j}")
#         for i, p in enumerate(first.probabilities)
#         for j, q in enumerate(second.probabilities)
#     )
#
#
# left, right = "the West Bank town today", "in Gaza City last night"
# bank, city = relearned.label(left)[2], relearned.label(right)[2]
# ours = avg_sim_c(bank, city)
# print(f"{ours:.3f}", np.round(bank.probabilities, 3), np.round(city.probabilities, 3))
# assert abs(ours - relearned.word_similarity("bank", left, "city", right)) < 1e-4
# ```
#
# Look at the probabilities: the nearer one sense of each word comes to 1, the nearer avgSimC is to localSim.
#
# </details>

# %% [markdown]
# **2. Add a prior.** The paper ignores how common a sense is. Write `relabel_with_prior(tokens, gaussians)`, which
# adds the logarithm of the sense's count in `text` to its log density. How many tokens of the first twenty articles
# now choose otherwise?

# %% tags=["live"]
# Write relabel_with_prior(tokens, gaussians) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# from collections import Counter
#
# counts = Counter(token for tokens in text for token in tokens)
#
#
# def relabel_with_prior(tokens, gaussians):
#     chosen = []
#     for (word, _), x in zip(tokens, local_contexts(tokens), strict=True):
#         scores = {
#             k: np.log(counts[word, k]) + log_density(x, *fitted)
#             for k, fitted in gaussians[word].items()
#         }
#         chosen.append((word, max(scores, key=scores.get)))
#     return chosen
#
#
# moves = []
# for tokens in text[:20]:
#     plain, weighted = relabel(tokens, gaussians), relabel_with_prior(tokens, gaussians)
#     moves += [(a, b) for a, b in zip(plain, weighted, strict=True) if a != b]
# print(len(moves), "of", sum(map(len, text[:20])), "tokens choose otherwise")
# assert moves and all(counts[b] > counts[a] for a, b in moves)
# ```
#
# Every token that moves goes to a commoner sense, so over many iterations a prior could starve the rare ones.
#
# </details>

# %% [markdown]
# **3. Look for the swing.** `stages` holds the toy model after NP-MSSG and after each of four iterations. Write
# `agreement(first, second)`: the share of the tokens in the first twenty articles to which two models give the same
# sense. Is the last iteration more like the one before it, or the one two steps back?

# %% tags=["live"]
# Write agreement(first, second) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def agreement(first, second):
#     same = []
#     for article in news[:20]:
#         both = zip(tokens_of(article, first), tokens_of(article, second), strict=True)
#         same += [a == b for a, b in both]
#     return np.mean(same)
#
#
# one_back, two_back = agreement(stages[4], stages[3]), agreement(stages[4], stages[2])
# print(f"one step back: {one_back:.1%}, two steps back: {two_back:.1%}")
#
# # The first step should agree with our own round of re-learning.
# steps = [zip(t, relabel(t, gaussians), strict=True) for t in text[:20]]
# kept = [a == b for both in steps for a, b in both]
# assert abs(agreement(stages[0], stages[1]) - np.mean(kept)) < 0.001
# ```
#
# If the Gaussians swing with period two, as the paper says, the second share is the larger.
#
# </details>

# %% [markdown]
# ### Add a system
#
# A system takes the training sentences and a seed, and returns a function that scores pairs of words in context. This
# one looks only at the words that the two passages share. It runs on the tiny sample, so its figures support no
# conclusion.


# %% tags=["own-run"]
def contexts(train, seed):
    def likeness(first, second):
        left, right = set(first.words), set(second.words)
        return len(left & right) / len(left | right)

    return lambda items: [likeness(first, second) for first, second in items]


trial = kugiri.study("senses", systems=["untrained"])
trial.add("contexts", contexts)
mine = trial.run()
display.added_systems(mine)  # mine.compare("contexts", "untrained") gives a data frame

# %% [markdown]
# To see it beside all of our systems, call `study.add` before `study.run()` at the top.
# [The manual](../book/manual/own-system.md) has the rest.

# %% [markdown] tags=["published", "checks"]
# # Checks on comparing words
#
# These come from the same records as the [chapter](senses.ipynb).
#
# ## How each claim is measured
#
# The statistics, the nine settings and the number of seeds were fixed before this run, but after earlier ones, on other
# seeds. Three things changed once those had been seen. S4's statistic had measured only how well the pairs are ranked. S2's had two
# halves, one of which a steady fall passed. And the baseline had kept its 100 commonest words whole, which the paper's
# Table 6 rules out.

# %%
display.statistics(study.claims)

# %% [markdown]
# ## Finding the baseline
#
# The obvious guess at the paper's training is the defaults of the program by NP-MSSG's authors: one pass of AdaGrad
# ([Duchi et al., 2011](#References "duchi2011adagrad")). That rule takes ever smaller steps for a vector that has had many. The other
# that we try, SGD, takes steps of one size for all, which falls as training goes on.

# %%
collapse = published.rows("calibration", variant="the program's defaults").one_way.item()
assert collapse > 0.9
say(f"""On a million words that collapses: the words drawn at random push every sense vector one way, and the mean cosine of two senses
    is {collapse:.2f}. The paper's model did not.""")

# %% [markdown]
# So we fitted the open settings to what the paper tells of its baseline: its number of senses, its two scores on SCWS,
# its share of negative cosines, its mean score on [sentences](sts.ipynb), its score on each of those sixteen sets, and
# which words of its Table 6 have several senses. The search sees nothing that re-learning produces. It keeps every
# setting whose mean gap is within 0.01 of the smallest.

# %%
tried = published.calibration.set_index("variant").sort_values("distance").rename(labels)
is_kept = tried.distance <= tried.distance.min() + 0.01
fingerprints = pd.DataFrame([PAPER["senses"]["baseline"]], index=["the paper"])
frame = pd.concat([fingerprints, tried.rename(lambda name: f"{name} ← kept" if is_kept[name] else name)])
frame = frame.rename_axis("setting")
frame[["negative", "marks"]] *= 100
headings = labels | {"distance": "mean gap", "by_set": "gap by sentence set"}
headings |= {"marks": "% of Table 6's words that differ", "negative": "% of cosines under 0"}
panels = {
    "its scores": table(frame[["distance", "avg_sim_c", "local_sim", "sentences", "by_set"]], labels=headings),
    "its senses and cosines": table(frame[["senses", "marks", "negative"]], labels=headings, digits=0),
}
menu("NP-MSSG at each setting tried:", panels)

# %%
paper = PAPER["senses"]["baseline"]
nearest = tried.loc[(tried.negative - paper["negative"]).abs().idxmin()]
(size,) = published.rows("vocabulary", experiment="main").itertuples()
say(
    f"""The fit is not whole. Of our baseline's cosines {tried.negative[is_kept].mean():.0%} are negative, and of the paper's
    {paper["negative"]:.0%}. The setting that comes nearest in this has {nearest.negative:.0%}, but scores
    {nearest.sentences:.3f} on sentences, where the paper has {paper["sentences"]:.3f}. And only two of
    the nine leave *the* whole, as the paper's model does.""",
    f"""The verdicts use seeds that the search did not. NP-MSSG gives the corpus's {size.words:,} words {size.senses:,}
    senses (the paper: {setup["senses_found"]:,}), and {size.in_commonest_sense:.0%} of the tokens take their word's
    commonest sense.""",
)

# %% [markdown]
# ## The paper's other tables and figures

# %% [markdown] tags=["S3"]
# ### Does re-learning swing back and forth?
#
# If the Gaussians alternate, an iteration resembles the one two steps back more than the last, and the blue lines here
# lie under the red ones. The left panel is the paper's Figure 2: *KL divergence* says how far two Gaussians differ, and is
# 0 for equal ones.

# %%
alt = "How far the Gaussians and the labels move at each iteration, from one and from two iterations back."
figure, panels = display.subplots(1, 2, alt=alt, height=2.9)
for back, name, colour in [(1, "from the last iteration", "C3"), (2, "from two iterations back", "C0")]:
    rows = published.rows("dynamics", experiment="main", back=back).eval("changed = 1 - same_label")
    for axes, column in zip(panels, ["mean_kl", "changed"], strict=True):
        values = rows.groupby("iteration")[column]
        axes.fill_between(values.min().index, values.min(), values.max(), color=colour, alpha=0.2, linewidth=0)
        axes.plot(values.mean(), "o-", color=colour, label=name)
for axes, name in zip(panels, ["mean KL divergence", "share relabelled"], strict=True):
    axes.set(xlabel="iteration", ylabel=name, xticks=range(1, 8), ylim=(0, None))
figure.legend()
figure

# %%
overlap = published.rows("dynamics", experiment="main", back=2).groupby("iteration").overlap
frame = overlap.agg(["mean", "min", "max"]).loc[[6, 5, 7]]
frame.index = pd.Index(PAPER["senses"]["top100_overlap"], name="lists")
frame.insert(0, "the paper", list(PAPER["senses"]["top100_overlap"].values()))
caption = """The paper's Table 5: senses shared by two lists, with our mean and range over the seeds. The list 4|2 holds the
    100 senses whose Gaussians differ most, by KL divergence, between iterations 4 and 2."""
table(frame, caption, digits=1)

# %% [markdown]
# In avgSimC, NP-MSSG weights a sense by the inverse cosine distance from its usual context, and re-learning by its
# density.
# A density in 150 dimensions is so sharp that one sense takes nearly all the probability. So after re-learning, avgSimC
# with normalised densities can hardly differ from localSim. The paper's odd iterations look like that. Its even ones
# might be what nearly equal weights give:

# %%
equal, baseline = (published.score(it, metric="avg_sim_c", dataset="scws") for it in ("equal-weights", "np-mssg"))
papers_baseline, *_ = papers = PAPER["senses"]["scws"]["avg_sim_c"]
assert papers_baseline < baseline.low
say(f"""With the same weight on every sense, whatever the context, our avgSimC is {equal}. The paper's even iterations
    score {min(papers[2::2]):.3f} to {max(papers[2::2]):.3f}. But our baseline already has {baseline}, and the paper's
    {papers_baseline:.3f}. **In this the two baselines differ, so read the verdict on S2 with care.**""")

# %% [markdown] tags=["S4"]
# ### Which pairs change?
#
# The paper counts the pairs on either side of a cosine of 0. Such counts move whenever all the cosines shift, so we add
# the AUC: the chance that a related pair scores above an unrelated one.


# %%
def sides(counts, kind):
    positive, negative = counts[f"positive_{kind}"], counts[f"negative_{kind}"]
    return f"{positive:.0f} / {negative:.0f} ({negative / (positive + negative):.0%})"


rows = {}
confusion = published.rows("confusion", experiment="main").to_dict("records")
for row, counts in zip(confusion, PAPER["senses"]["confusion"].values(), strict=True):
    name = labels[row["system"]]
    rows[f"{name}, the paper"] = [sides(counts, "related"), sides(counts, "unrelated"), None]
    area = display.Quantity(row["auc"], row["low"], row["high"])
    rows[f"{name}, kugiri"] = [sides(row, "related"), sides(row, "unrelated"), area]
frame = pd.DataFrame(rows, ["related: ≥ 0 / < 0", "unrelated: ≥ 0 / < 0", "AUC"]).T.rename_axis("system")
table(frame, "The paper's Table 4: pairs by rating (related from 5) and by the sign of localSim, and the share under 0")

# %% [markdown]
# The paper's Figure 3 asks whether the pairs that iteration 1 gets wrong have more ambiguous neighbours. A *false
# positive* is an unrelated pair with a cosine over 0, and a *false negative* a related one under it. Where λ gives
# every word several senses, it can only count the neighbours that are in the vocabulary.

# %%
alt = "Histograms of the number of ambiguous words around wrongly judged pairs."
figure, axes = display.subplots(alt=alt, height=2.7)
for error, shift in {"false positives": -0.2, "false negatives": 0.2}.items():
    rows = published.rows("ambiguity", experiment="main", error=error)
    name = f"{error} ({rows.contexts.sum():,} contexts)"
    axes.bar(rows.words + shift, rows.contexts / rows.contexts.sum(), 0.4, label=name)
axes.set(xlabel="words in the context that have several senses", ylabel="share of the contexts")
figure.legend()
figure

# %%
rows = published.rows("pair_words", experiment="main").rename(columns={"np_mssg": "kugiri", "wordnet": "WordNet"})
rows["the paper"] = rows.word.isin(PAPER["senses"]["marks"]["np_mssg"]).map({True: "one or none", False: "several"})
caption = """The paper's Table 6: each word's number of senses in NP-MSSG, at one of our settings, and in the dictionary
    WordNet. 0 is an unknown word."""
columns = ["word", "the paper", "kugiri", "WordNet"]
passages = {" ".join(words.word): words[columns] for _, words in rows.groupby("context")}
menu("Around", {passage: table(words, caption, digits=0) for passage, words in passages.items()})

# %% [markdown]
# ## Controls
#
# Only the pairs of different words, on the right, can show learning. *Untrained senses* are five random vectors for
# each word, which NP-MSSG's rule chooses among and nothing trains. Three more controls use NP-MSSG's vectors and ignore the context: a sense drawn
# by lot, the commonest sense, and all senses alike.

# %%
systems = [system for system in published.scores().system.unique() if system not in STAGES[2:-1]]
display.score_plot(published, metrics="local_sim", systems=systems)

# %%
different = {"metric": "local_sim", "dataset": "scws-different"}
chance = published.score("untrained", metric="local_sim", dataset="scws")
learnt = published.score("np-mssg", **different)
untrained = published.gain("untrained-relearned", over="untrained-senses", metric="local_sim", dataset="scws")
assert learnt.low < 0 < learnt.high and untrained.low < 0 < untrained.high
say(
    f"""One random vector for each word has a localSim of {chance} on all the pairs, and
    {published.score("untrained", **different)} on pairs of different words. On those the fitted NP-MSSG has {learnt},
    which shows no learning.""",
    f"With senses that were never trained, one iteration changes localSim by {untrained}, which is no clear gain.",
)

# %% [markdown]
# ## The well-trained run
#
# It takes five epochs of SGD at a rate of 0.1. Of four such settings, that one gave the best baseline on the *development
# sets*: other rated pairs, which we keep for making choices, so that the test stays unseen.

# %%
learnt = published.score("np-mssg", experiment="learned", **different)
assert learnt.low > 0
say(f"On the pairs of different words this NP-MSSG has a localSim of {learnt}, so it has learned something.")

# %%
display.verdicts(published, experiment="learned")

# %% [markdown]
# ## Our sense model
#
# In the library and the records it is the method `improved`.
#
# 1. **Words first.** Train one vector for each word, for longer and with common words thinned harder. Add half of the
#    second vector that skip-gram keeps for it as a neighbour, and subtract the mean of all. Then *whiten* them halfway:
#    whitening rescales the vectors so that they spread equally in every direction. Call the result $u_w$, of length 1.
# 2. **Wide contexts.** A token's context $x$ sums the vectors of twenty words on either side. A word with corpus share
#    $p$ has the weight $a/(a+p)$, with $a = 0.0003$ ([Arora et al., 2017](#References "arora2017sif")), and a far word a little less.
# 3. **Too many clusters.** The usual method, k-means, cuts a word's contexts into as many as twelve clusters. For this step, a neighbour also
#    counts by how much commoner it is near this word than elsewhere.
# 4. **Merging.** Two clusters have the cosine $f$ in those contexts. They have the cosine $k$ in *kindred* contexts, where
#    a neighbour counts by its squared cosine with the word: *loan* and *shore* count for *bank*. A cluster's *tie* $t$ is
#    its cosine with $u_w$. The likest two merge while $0.75 f + 0.25 k$ reaches 0.46, or a little more if both are
#    closely tied or large. A cluster with under a twentieth of the tokens always merges.
# 5. **The test.** The word is divided only if, in some pair, $0.35 f + 0.65 k + 0.2$ is under $t_{\min} + 0.5\, t_{\max}$. Small
#    clusters need more room, and so do those whose adjacent words differ. A set phrase such as *New York* does not
#    count. Nor is a word divided that stands all over the corpus. No step uses a list of words.
# 6. **A choice with a prior.** Sense $s$ has the share $\pi_s$ and the direction $m_s$. The 1 under the root keeps a short
#    context from being sure, and a very short one gets no sense:
#
# $$
# P(s \mid x) \propto \pi_s \exp \frac{16\, m_s \cdot x}{\sqrt{|x|^2 + 1}}
# $$
#
# The constants were chosen on half of CoarseWSD-20's nouns, half of the stop words and half of the nouns to which WordNet gives one sense.

# %% [markdown]
# ### The true senses, word by word
#
# A system trains on the larger corpus and on CoarseWSD-20's training sentences, without their senses, and then labels
# the test sentences. We chose the recipe on the training sentences of the first ten words. DistilBERT gives every token a vector of
# its own. We cluster those of 200 of the corpus's sentences for each word, into the two to five clusters that lie best
# apart, by the silhouette score.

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
caption = "The nouns to which kugiri's sense model gives a single sense, among the half that no choice was made on"
table(frame.rename_axis("senses in WordNet"), caption)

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
# two parts of it with three of $u_w$, and move the result a little toward the ten words on either side.
#
# Those weights were chosen on development sets: WiC and MCL-WiC, which ask whether a word has the same sense in two sentences ([Pilehvar and Camacho-Collados, 2019](#References "pilehvar2019wic"); [Martelli et al., 2021](#References "martelli2021mclwic")),
# and the rated pairs of WordSim-353 and SimLex-999 that SCWS lacks. The whitening and the word weights came from an
# earlier rough trial that was scored on SCWS itself. We therefore also score the model on
# [a set that no trial touched](sts.ipynb#Going-further:-matching-words).

# %% [markdown]
# ### When is the small method the right choice?
#
# DistilBERT learned from far more text than ours, which includes Wikipedia and so perhaps these very sentences. It pays
# for every sentence that it reads, and makes senses only for the twenty words. Our model pays once, for the whole
# vocabulary. On SCWS, DistilBERT's score is the cosine of the two tokens' vectors, with no clusters. *Coverage* is the
# share of the 2,003 pairs that a system knows, and is scored on.

# %%
display.score_table(published, "large", ["avg_sim_c", "coverage"], datasets="scws")

# %% [markdown]
# ## Where we depart from the paper
#
# “Here” is the `paper` profile.
#
# | Point | The paper | Here | Likely effect |
# |---|---|---|---|
# | Corpus | A million words of ukWaC, from British websites | A million words of news | Other words are known. The numbers of senses and of scored pairs stand above. |
# | Training | Not stated | Our own trainer, at nine settings fitted to the paper's baseline | Large. None of them gives its share of negative cosines. |
# | First centres | Not stated; random in that program | A sense's first context | Small at λ = 1, where a word's first contexts open all its senses. |
# | Words | Not stated | Lower-case runs of letters and digits | A hyphenated target is unknown. |
# | A sense with one token | Its variance is zero | Floored at a thousandth of the mean variance | Set `variance_floor` to see. |
# | A sense with no token | Not stated | Never chosen again | A sense can die, and none is born. |
# | avgSimC's densities | Not said to be normalised | Normalised over a word's senses | Set `normalised` to `False` to see. |
# | Figure 2 | Pooling not stated | The mean over senses | Rare senses dominate it. The records hold the median too. |
# | Seeds | One run | 99 for the paper's models, nine for S3 and the controls, five for the well-trained, and three for the rest | The intervals include the seeds' spread. |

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
# - Duchi, Hazan, Singer (2011). Adaptive Subgradient Methods for Online Learning and Stochastic Optimization. *Journal of Machine Learning Research*.
# - Huang, Socher, Manning, Ng (2012). Improving Word Representations via Global Context and Multiple Word Prototypes. *Proceedings of ACL*.
# - Konaka, Shirai, Miura (2017). 意味の埋め込み表現を用いた文脈の再学習 [Re-learning Contexts with Sense Embeddings]. *DEIM Forum, F6-4*.
# - Loureiro, Rezaee, Pilehvar, Camacho-Collados (2021). Analysis and Evaluation of Language Models for Word Sense Disambiguation. *Computational Linguistics*.
# - Martelli, Kalach, Tola, Navigli (2021). SemEval-2021 Task 2: Multilingual and Cross-lingual Word-in-Context Disambiguation (MCL-WiC). *Proceedings of SemEval*.
# - Mikolov, Sutskever, Chen, Corrado et al. (2013). Distributed Representations of Words and Phrases and their Compositionality. *Advances in Neural Information Processing Systems*.
# - Neelakantan, Shankar, Passos, McCallum (2014). Efficient Non-parametric Estimation of Multiple Embeddings per Word in Vector Space. *Proceedings of EMNLP*.
# - Pilehvar, Camacho-Collados (2019). WiC: the Word-in-Context Dataset for Evaluating Context-Sensitive Meaning Representations. *Proceedings of NAACL*.
# - Sanh, Debut, Chaumond, Wolf (2019). DistilBERT, a Distilled Version of BERT: Smaller, Faster, Cheaper and Lighter. *arXiv preprint arXiv:1910.01108*.
