# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Word senses: re-learning contexts
#
# *Bank* means one thing beside *flood* and another beside *loan*. NP-MSSG ([Neelakantan et al., 2014](#References "neelakantan2014npmssg")) gives a word
# several vectors, and picks one by looking at the neighbours. But the neighbours are ambiguous too, and NP-MSSG sees
# each as a single vector. [Konaka et al. (2017)](#References "konaka2017relearning") describe a context by its neighbours' *senses* instead, and
# repeat the choice. Does that bring word similarities closer to people's?

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = "sample"  # sample, quick or paper (default 'sample')
seeds = None  # a list of whole numbers (default [1]; paper [1, 2, 3, 4, 5])
costly_seeds = None  # how many of the seeds the experiments other than main use (default 3)
out_dir = None  # the records go in its folder senses (default 'out')
experiments = None  # main, longer, large, sensitivity, ablation, planted (default ['main']; paper all)
systems = None  # such as untrained, skip-gram, one-sense, np-mssg, relearned-1, improved (default all)
records = None  # a folder of records, or "published", to draw from instead of computing (default None)

corpus = None  # running text: a file, or a name (default 'sample'; quick and paper 'lm1b_heldout')
corpus_words = None  # how many of its words to use (default 100000000; quick and paper 1000000)
large_corpus = None  # for large and ablation (default 'sample'; quick and paper 'enwiki_articles')
large_corpus_words = None  # how many of its words to use (default 10000000)
pairs = None  # the test set: scws, or a file in its layout (default 'sample'; quick and paper 'scws')
dev = None  # the development set: wic, or a file in SCWS's layout (default 'sample'; quick and paper 'wic')
encoding = None  # of your files (default 'utf-8')

min_count = None  # a rarer word is unknown (default 3; quick and paper 10)
dimensions = None  # of a vector (default 48; quick and paper 150)
window = None  # neighbours on either side (default 5)
max_senses = None  # for a word (default 5)
negatives = None  # noise words for each neighbour (default 5)
threshold = None  # λ: a context whose best cosine is under it opens a sense (default 1.0)
epochs = None  # passes over the corpus (default 20; quick 5; paper 1)
optimizer = None  # adagrad or sgd (default 'sgd'; paper 'adagrad')
learning_rate = None  # AdaGrad's rate, or SGD's first (default 0.025)
subsample = None  # word2vec's threshold for thinning common words; 0 for none (default 0.001)
threads = None  # for training; only 1 is repeatable (default 1)
iterations = None  # of re-learning; up to seven are scored (default 7)
variance_floor = None  # as a share of the mean variance (default 0.001)
normalised = None  # whether avgSimC's densities are scaled to sum to 1 (default True)

improved_epochs = None  # passes over the corpus for improved (default 8)
improved_learning_rate = None  # its first rate (default 0.05)
improved_subsample = None  # its threshold for thinning common words (default 0.001; quick and paper 3e-05)
whitening = None  # 0 only centres its word vectors; 1 whitens them fully (default 0.5)
smoothing = None  # the share of the corpus at which a word's weight halves (default 0.001)
sense_weight = None  # how far a sense's usual context moves it from its word (default 1.0)
temperature = None  # divides its log densities (default 1.0)
context_weight = None  # how far the context at hand moves a sense (default 0.3)
context_window = None  # the words on either side that make that context (default 10)
spelling = None  # whether words also match by their letters (default True)
matching = None  # whether sentences are compared word by word (default True)

# %%
import kugiri
from kugiri import display as show
from kugiri.studies.embeddings import chapter as shared
from kugiri.studies.senses import chapter, figures

study = kugiri.study("senses", globals())
# To score a system of your own here, call study.add: see “Add a system” below.
results = study.run()

# %% tags=["remove-input"]
show.banner(results)

# %% tags=["remove-input"]
chapter.summary(results)

# %% tags=["remove-input"]
show.verdicts(results, study.claims)

# %% tags=["remove-input"]
show.added_systems(results)

# %% tags=["remove-input"]
show.own_outputs(results)

# %% [markdown]
# An effect is positive when it goes the paper's way. The statistics were fixed before the run:

# %% tags=["remove-input"]
show.statistics(study.claims)

# %% [markdown]
# ## The method
#
# **NP-MSSG.** A word has one global vector $g_w$ and up to five senses, each with a vector $v_{w,k}$ and a centre
# $m_{w,k}$. For each token, training averages the neighbours' global vectors into a context $c$, and takes the sense
# whose centre has the highest cosine with $c$. If that cosine is under a threshold $\lambda$ and the word has room, it
# opens a new sense. It folds $c$ into the centre, and makes a skip-gram step ([Mikolov et al., 2013](#References "mikolov2013distributed")) in which
# the sense's vector predicts the neighbours.
#
# We train a toy model to work with: 16 dimensions and a window of 2, on the 300 news articles of the Lee corpus that
# ships with gensim. Each article counts as one sentence. Here are the senses that it gives *bank*.

# %% tags=["live"]
from collections import defaultdict
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath

from kugiri.senses import SenseModel

news = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
stages = []  # the model after NP-MSSG, and after each iteration
SenseModel.train(
    news,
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
# **Re-learning** leaves the vectors alone and changes only the choice. Every token $t$ starts with NP-MSSG's label
# $k_t$. Its *local context* $x_t$ is now the mean of the sense vectors of its neighbours $N(t)$. Take the paper's
# sentence *The bank gave way in the flood*: with a window of 2, the neighbours of *bank* are *the*, *gave* and *way*.
# An iteration first fits a diagonal Gaussian to each sense $k$ of a word, from the tokens $T_k$ that have it:
#
# $$
# x_t = \frac{1}{|N(t)|} \sum_{u \in N(t)} v_{w_u,k_u} \qquad
# \mu_k = \frac{1}{|T_k|} \sum_{t \in T_k} x_t \qquad
# \sigma_{kd}^2 = \frac{1}{|T_k|} \sum_{t \in T_k} (x_{td} - \mu_{kd})^2
# $$
#
# A sense with one token has no variance, so we raise each variance to at least a thousandth of their mean over all
# tokens. In the code, a token is a pair of a word and its sense.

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
# Then every token takes the sense of highest density. They all choose at once, from the old labels:
#
# $$
# k_t \leftarrow \arg\max_k \log f_k(x_t) \qquad
# \log f_k(x) = -\frac12 \sum_d \left[ \log 2\pi\sigma_{kd}^2 + \frac{(x_d - \mu_{kd})^2}{\sigma_{kd}^2} \right]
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

flood = "The bank gave way in the flood"
before = tokens_of(flood)
for name, tokens in [("NP-MSSG", before), ("re-learned", relabel(before, gaussians))]:
    print(f"{name:10}", *(f"{word}#{sense}" for word, sense in tokens))

# %% [markdown]
# The library's first iteration makes the same choices, in this sentence and in the first twenty articles. It computes
# in single precision, so where two senses nearly tie, either will do.

# %% tags=["live"]
for sentence in [flood, *news[:20]]:
    ours = relabel(tokens_of(sentence), gaussians)
    theirs = [label for label in relearned.label(sentence) if label.sense is not None]
    for (word, sense), label in zip(ours, theirs, strict=True):
        assert label.probabilities[sense] > max(label.probabilities) - 0.01, word

# %% [markdown]
# If *way* changes its label, the context of *bank* moves, and *bank* may follow at the next iteration. Here are the
# labels that the study's own model gives the sentence after each iteration. The numbers only name the senses.

# %%
figures.labels_by_iteration(results)

# %% [markdown]
# **The test.** SCWS ([Huang et al., 2012](#References "huang2012scws")) has 2,003 pairs of words, each word in a passage, with people's ratings of
# how alike the two are. A system sees five words on either side. *localSim* is the cosine of the two chosen senses.
# *avgSimC* weights every pair of senses by their probabilities,
#
# $$
# \mathrm{avgSimC} = \sum_{i,j} P(i \mid w, c)\, P(j \mid w', c')\, \cos(v_{w,i}, v_{w',j})
# $$
#
# where $P$ is proportional to the inverse cosine distance from a centre for NP-MSSG, and to the density after
# re-learning. The score is Spearman's $\rho$ between a measure and the ratings.
#
# ## The paper's table beside ours
#
# The paper leaves λ, the epochs, the optimiser and the subsampling open. The claims are judged at the values of the
# NP-MSSG authors' program: one pass of AdaGrad ([Duchi et al., 2011](#References "duchi2011adagrad")), and a threshold at which every word opens
# all its senses. That is the `paper` profile. `quick` trains as gensim does, for five epochs of SGD, since one pass
# over so little text learns next to nothing.

# %% tags=["remove-input"]
shared.setting(results)

# %% tags=["remove-input"]
chapter.vocabulary(results)

# %%
chapter.table_3(results)

# %%
figures.scores_by_iteration(results)

# %% [markdown]
# A density in 150 dimensions is so sharp that one sense takes nearly all the probability. So after re-learning, avgSimC
# with normalised densities can hardly differ from localSim. The paper's two columns do differ, by up to 0.1, which
# suggests that its weights were something else. The setting `normalised=False` below tries the raw densities.
#
# ### Does re-learning swing back and forth?
#
# The paper sees its Gaussians alternate. Then an iteration would resemble the one two steps back more than the last,
# and the blue lines here would lie under the red ones. The left panel is the paper's Figure 2.

# %%
figures.movement(results)

# %%
chapter.table_5(results)

# %% [markdown]
# ### Which pairs change?
#
# The paper counts the pairs on either side of a cosine of 0. Such counts move whenever all the cosines shift, so we add
# the AUC: the chance that a related pair scores above an unrelated one.

# %%
chapter.table_4(results)

# %% [markdown]
# The paper's Figure 3 asks whether the pairs that iteration 1 gets wrong have more ambiguous neighbours. Where λ gives
# every word several senses, it can only count the neighbours that are in the vocabulary.

# %%
figures.ambiguous_neighbours(results)

# %%
chapter.table_6(results)

# %% tags=["remove-input"]
chapter.pair_example(results)

# %% [markdown]
# ## Controls
#
# A test set may pair a word with itself, as 241 of SCWS's pairs do, and people rate those highly. Any vector has a cosine of 1 with itself,
# so a model that knows nothing still correlates with the ratings. Only the pairs of different words, on the right, show
# learning. `random-senses` and `commonest-sense` use NP-MSSG's vectors and ignore the context. `one-sense` is our
# trainer with one sense for each word, and `skip-gram` is gensim's, which always uses SGD.

# %%
show.score_plot(results, "main", chapter.panels(results))

# %% tags=["remove-input"]
chapter.controls(results)

# %% [markdown]
# ### Trained longer
#
# A weak baseline can hide an effect. The experiment `longer` trains for five epochs of SGD, which also lets us check
# our trainer against gensim's with everything equal.

# %% tags=["remove-input"]
chapter.controls(results, "longer") or show.absent(results, "longer")

# %%
shared.effects(results, "longer", caption="After five epochs of SGD")

# %% [markdown]
# ### Planted senses
#
# We merge 50 pairs of equally common words, each into one word, and train again. Now the true sense of every token is
# known. A sense is named after the commoner word in half of the tokens, and scored on the other half.

# %%
figures.planted(results)

# %% tags=["remove-input"]
chapter.planted(results)

# %% [markdown]
# ## How far do the verdicts depend on the open points?
#
# Each row changes the named settings and nothing else. These runs have fewer seeds than `main`, so the first row can
# differ from its verdicts. With so few seeds the intervals are too narrow, most of all that of S3's overlap.

# %%
shared.sensitivity_plot(results, ["S1", "S4"])

# %%
shared.sensitivity_plot(results, ["S2"])

# %%
shared.sensitivity_plot(results, ["S3"])

# %% tags=["remove-input"]
shared.sensitivity_summary(results)

# %% tags=["remove-input"]
shared.nearest(results, "Table 3")

# %%
shared.nearest_effects(results)

# %%
chapter.nearest_table(results)

# %% [markdown]
# ## A larger corpus
#
# `large` repeats `main` on `large_corpus`. A model that knows more words is scored on more pairs.

# %% tags=["remove-input"]
shared.large_corpus(results)

# %% tags=["remove-input"]
chapter.vocabulary(results, "large")

# %%
show.score_plot(results, "large", chapter.panels(results))

# %%
shared.effects(results, "large", caption="On the larger corpus")

# %% [markdown]
# ## Going further
#
# NP-MSSG divides a word's tokens among its senses before any vector means anything. `improved` works in the other
# order, from the same corpus and with no pretrained model.
#
# 1. **Words first.** Train one vector for each word, for longer and with common words thinned harder. Add half of its
#    output vector, centre all the vectors, and whiten them halfway. Call the result $u_w$, of length 1.
# 2. **Contexts that rare words dominate.** A neighbour with corpus share $p$ has the weight $a/(a+p)$, with $a = 0.001$
#    ([Arora et al., 2017](#References "arora2017sif")).
# 3. **Senses by k-means** on those contexts, one for every 30 tokens and five at most. No context depends on a label,
#    so nothing can oscillate. A sense's vector is $u_w$, moved by how its mean context differs from the word's.
# 4. **A choice with a prior.** All the Gaussians share one variance, and a sense's count is its prior.
# 5. **The context itself.** Before two words are compared, each sense is moved a little toward the ten words on either
#    side. This sees more of the passage than the paper's five.
#
# The recipe was chosen on two development sets: WiC and MCL-WiC ([Pilehvar and Camacho-Collados, 2019](#References "pilehvar2019wic"); [Martelli et al., 2021](#References "martelli2021mclwic")) (`wic`),
# and the pairs of WordSim-353 and SimLex-999 that SCWS lacks (`rated-words`). Some of its ideas, and our target of 0.02
# over skip-gram, came from an earlier rough trial that was scored on SCWS itself. The [next chapter](sts.ipynb)
# therefore also scores it on a set that no trial touched.

# %% tags=["remove-input"]
chapter.improvement(results)

# %%
chapter.ablation(results)

# %% tags=["remove-input"]
shared.share_of_senses(results, chapter.test_set(results), "avg_sim_c")

# %% [markdown]
# ### What the senses look like

# %%
figures.senses_of(results, ["cell", "rock", "plant", "fire"])

# %%
chapter.explore_senses(results)

# %% [markdown]
# ## Where this differs from the paper
#
# “Here” is the `paper` profile.
#
# | Point | The paper | Here | Likely effect |
# |---|---|---|---|
# | Corpus | A million words of ukWaC | A million words of news | Other words are known. The numbers of senses and of scored pairs stand above. |
# | Training | Not stated | Our own trainer, at the settings of the NP-MSSG authors' program | Large. See the sensitivity plots. |
# | First centres | Not stated; random in that program | A sense's first context | Small at λ = 1, where a word's first contexts open all its senses. |
# | Words | Not stated | Lower-case runs of letters and digits | A hyphenated target is unknown. |
# | A sense with one token | Its variance is zero | Floored at a thousandth of the mean variance | See `variance_floor` above. |
# | A sense with no token | Not stated | Never chosen again | A sense can die, and none is born. |
# | avgSimC's densities | Not said to be normalised | Normalised over a word's senses | See `normalised` above. |
# | Figure 2 | Pooling not stated | The mean over senses | Rare senses dominate it. The records hold the median too. |
# | Seeds | One run | Five for `main`, and three for the rest | The intervals include the seeds' spread. |

# %% [markdown]
# ## Add a system
#
# A system is a function of the training data and a seed. It returns a function from a list of items to a list of
# outputs. Here the training data is a list of sentences, each as lower-case words with spaces between. An item is a
# pair of words in context, each with its `word`, the passage's `words` and its `position` among them, and an output
# is a number that grows with their similarity, or `None` for a pair that the system cannot judge. This one looks only
# at the words that the two passages share. The cell tries it on the tiny sample, so it runs anywhere, and its figures
# support no conclusion.


# %% tags=["own-run"]
def contexts(train, seed):
    def likeness(first, second):
        left, right = set(first.words), set(second.words)
        return len(left & right) / len(left | right)

    return lambda items: [likeness(first, second) for first, second in items]


trial = kugiri.study("senses", systems=["untrained"])
trial.add("contexts", contexts)
mine = trial.run()
show.table(mine.compare("contexts", "untrained"))

# %% [markdown]
# Every figure in the chapter is a matplotlib `Figure`, to retitle, restyle, or keep with
# `figure.savefig("mine.pdf")`.

# %% tags=["own-run"]
figure = show.score_plot(mine)
figure.suptitle("Shared context, on the sample")
figure

# %% [markdown]
# To put it in this chapter's own tables and plots, add it to the chapter's study, and run their cells again:
#
# ```python
# study.add("contexts", contexts)
# results = study.run()
# ```
#
# Where the chapter draws from `published`, that needs the public data, and trains none of our systems. [The
# manual](../book/manual/own-system.md) has the rest.

# %% [markdown]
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
# kept = [a == b for t in text[:20] for a, b in zip(t, relabel(t, gaussians), strict=True)]
# assert abs(agreement(stages[0], stages[1]) - np.mean(kept)) < 0.001
# ```
#
# If the Gaussians swing with period two, as the paper says, the second share is the larger.
#
# </details>

# %% [markdown]
# You can also change the study itself, as in `kugiri run senses --profile quick -p window 2`: set `threshold` to
# −0.5, the value in NP-MSSG's paper, and count the senses that open, or set `corpus` to a text of your own. The
# [manual](../book/manual/senses.md) shows `SenseModel`, for your own programs.

# %%
chapter.scores(results)

# %% tags=["remove-input"]
show.provenance(results)

# %% [markdown] tags=["remove-cell"]
# ## References
#
# - Arora, Liang, Ma (2017). A Simple but Tough-to-Beat Baseline for Sentence Embeddings. *Proceedings of ICLR*.
# - Duchi, Hazan, Singer (2011). Adaptive Subgradient Methods for Online Learning and Stochastic Optimization. *Journal of Machine Learning Research*.
# - Huang, Socher, Manning, Ng (2012). Improving Word Representations via Global Context and Multiple Word Prototypes. *Proceedings of ACL*.
# - Konaka, Shirai, Miura (2017). 意味の埋め込み表現を用いた文脈の再学習 [Re-learning Contexts with Sense Embeddings]. *DEIM Forum, F6-4*.
# - Martelli, Kalach, Tola, Navigli (2021). SemEval-2021 Task 2: Multilingual and Cross-lingual Word-in-Context Disambiguation (MCL-WiC). *Proceedings of SemEval*.
# - Mikolov, Sutskever, Chen, Corrado et al. (2013). Distributed Representations of Words and Phrases and their Compositionality. *Advances in Neural Information Processing Systems*.
# - Neelakantan, Shankar, Passos, McCallum (2014). Efficient Non-parametric Estimation of Multiple Embeddings per Word in Vector Space. *Proceedings of EMNLP*.
# - Pilehvar, Camacho-Collados (2019). WiC: the Word-in-Context Dataset for Evaluating Context-Sensitive Meaning Representations. *Proceedings of NAACL*.
