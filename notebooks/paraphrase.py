# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Paraphrase by reordering noun phrases
#
# Can a model learn to change a sentence's shape from raw text alone, with no pair of paraphrases to learn from?
# [Sugiura et al. (2020)](#References "sugiura2020reordering") cut a sentence into its noun phrases, put them in a new order, and let a language
# model write new words around them. Their paper shows ten outputs and no score. How often does it work?

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = None  # sample, quick or paper; quick if you name data (default 'sample')
seeds = None  # a list of whole numbers (default [1]; paper [1, 2, 3])
out_dir = None  # the records go in its folder paraphrase (default 'out')
force = None  # replace what is in that folder, and keep no copy of it (default False)
experiments = None  # what to run (default ['main']; paper ['main', 'general'])
systems = None  # copy, shuffle, front, synonyms, paper, improved, steered, smaller, unsteered; the last three download models (default all)
records = None  # a folder of records, or "published", to draw from instead of computing (default None)

train = None  # a name from the catalogue, a sentence to a line, a table with the column sentence, or COCO JSON (default 'sample'; quick and paper 'mscoco_captions')
dev = None  # the same; held out of train unless given (default None)
test = None  # the same (default 'sample'; quick and paper 'mscoco_captions')
encoding = None  # of your files (default 'utf-8')
thesaurus = None  # wordnet or sample (default 'sample'; quick and paper 'wordnet')
train_size = None  # the most training sentences to use (default None; quick 30000)
dev_size = None  # development sentences (default 2000; quick 1000)
dev_inputs = None  # how many of those are paraphrased (default 200; quick 50; paper 0)
test_size = None  # test sentences paraphrased (default 1000; quick 200; paper 300)
judged_inputs = None  # test sentences whose candidates are searched for P2 and P3 (default 600; quick 200)
labelled_outputs = None  # in the labelled sample of a claim or a system (default 240; quick 100)
general_size = None  # sentences from each of the three corpora in general (default 100; quick 50)

dimensions = None  # of the generator's embeddings and states (default 48; quick 128; paper 256)
layers = None  # of its decoder (default 2)
min_count = None  # a rarer word is unknown (default 1; quick and paper 3)
epochs = None  # passes over the training sentences (default 20; quick 3; paper 2)
batch_size = None  # sentences in a batch (default 32; quick 128; paper 256)
learning_rate = None  # Adam's first rate (default 0.02; quick 0.01; paper 0.005)
dropout = None  # before the softmax (default 0.2)
device = None  # PyTorch's, such as cpu or cuda; the judges use it too (default 'cpu')
threads = None  # for the generator on a CPU (default 1)

beam = None  # candidates for each order (default 10)
max_orders = None  # the most orders tried for a sentence (default 120)

generator = None  # the name or folder of the causal model of steered and unsteered (default 'HuggingFaceTB/SmolLM2-360M-Instruct')
smaller_generator = None  # the same for smaller (default 'HuggingFaceTB/SmolLM2-135M-Instruct')
prompt = None  # of steered and smaller, with {} where the sentence goes; None is five examples (default None)
min_confidence = None  # under which our search declines (default 0.8)
min_roles = None  # the share of the input's roles that its output must keep (default 0.0)

ranker_dimensions = None  # of a Sent2Vec vector (default 32; quick and paper 100)
ranker_min_count = None  # a rarer word or bigram has no vector (default 1; quick and paper 3)
ranker_epochs = None  # Sent2Vec's passes (default 30; quick and paper 10)
ranker_negatives = None  # its noise words for each target (default 10)
ranker_learning_rate = None  # its first rate (default 0.5)
ranker_subsample = None  # its threshold for thinning common words (default 0.01; quick and paper 0.001)

meaning_judge = None  # an NLI model's name or folder, or shared-words (default 'shared-words'; quick and paper 'MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli')
min_entailment = None  # the least probability of entailment, in each direction (default 0.8; quick and paper 0.7)
role_judge = None  # whether a reversed role loses the meaning; needs spaCy (default False; quick and paper True)
fluency_judge = None  # a causal language model's name or folder, or bigrams (default 'bigrams'; quick and paper 'distilbert/distilgpt2')
sentence_margin = None  # how many nats less probable than its input an output may be (default 6.0)

# %% tags=["setup"]
from re import escape, findall, split, sub

import matplotlib as mpl
import pandas as pd

import kugiri
from kugiri import display
from kugiri.data import PAPER
from kugiri.display import menu, say, table

mpl.rcParams.update(display.STYLE)

study = kugiri.study("paraphrase", globals())
# To score a system of your own here, call study.add: see “Add a system” below.
results = study.run()  # this run
published = kugiri.published("paraphrase")  # the book's run, which the findings are about
labels = published.labels

# %% tags=["published"]
useful, restructured = (published.score("paper", metric=metric) for metric in ("useful", "restructured"))
readings = published.readings.groupby(["system", "reading"], sort=False)[["outputs", "useful"]].sum()
good, read = readings.outputs["paper", "good"], readings.outputs["paper"].sum()
assert good / read < useful.low
say(f"""**Automatic judges accept the method's first choice for {useful.brief} of our test captions, and for
    {restructured.brief} it also has a new structure.** A model-labelled reading finds fewer good: {good} of {read}. Merely
    moving a phrase to the front gets {published.score("front", metric="useful").brief} past the judges. No person has
    rated the outputs.""")

# %% tags=["this-run", "report-only"]
display.banner(results)

# %% tags=["report-only"]
display.score_table(results, metrics=["restructured", "useful", "answered"]) if "summary" in results else None

# %%
display.added_systems(results)

# %%
display.verdicts(results)

# %%
display.own_outputs(results)

# %% [markdown] tags=["our-data"]
# ## The method
#
# **Cut.** spaCy marks the noun chunks: *[a man] is in [mid air] doing [a skateboard trick]*. The generator is given
# these phrases, and none of the input's other words.
#
# **Join.** The generator is an LSTM language model that also sees the list $L_t$ of phrases still to be placed. Two
# more LSTMs read that list, forward and backward, and the sum of their last states joins the embedding of the last
# word written, $w_{t-1}$:
#
# $$
# \begin{aligned}
# s_t &= \overrightarrow{\mathrm{LSTM}}(L_t) + \overleftarrow{\mathrm{LSTM}}(L_t) \\
# h_t &= \mathrm{LSTM}\big(h_{t-1}, [\,e(w_{t-1});\, s_t\,]\big) \\
# p(a_t) &= \mathrm{softmax}(W h_t + b)
# \end{aligned}
# $$
#
# An action $a_t$ is a word, `<EOS>`, or `<np>`, which moves the list's first phrase to the output. `<np>` is barred
# once the list is empty, and `<EOS>` until it is. Any sentence is thus its own training example: the one above becomes
# `<np> is in <np> doing <np> <EOS>`.
#
# We train a toy model on the few hundred model-written captions that ship with the package, whose phrases are already
# marked. Then we give it the sentence above, the first of the paper's Table 1. On so little text, expect nonsense.

# %% tags=["live", "hide-input"]
import json
import re
from itertools import pairwise, permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from kugiri.data import SAMPLE
from kugiri.paraphrase import Chunked, Paraphraser

captions = (SAMPLE / "paraphrase/train.txt").read_text("utf-8").splitlines()
toy = Paraphraser.train(
    [Chunked.from_marked(caption) for caption in captions],
    dimensions=32,
    layers=1,
    min_count=2,
    epochs=8,
    batch_size=32,
    learning_rate=0.03,
    ranker_dimensions=32,
    ranker_min_count=1,
    ranker_epochs=30,
    ranker_subsample=0.01,
)
marked = "[a man] is in [mid air] doing [a skateboard trick]"
(answer,) = toy.candidates([Chunked.from_marked(marked)], beam=3)
print(len(answer.candidates), "candidates, led by:", answer.best)

# %% [markdown]
# **Reorder.** To paraphrase, we give the generator the phrases in each new order, and keep its ten best sentences for
# each. With $n$ phrases that makes $n! - 1$ orders, or fewer if a phrase occurs twice.


# %% tags=["live", "method"]
def phrases_of(marked):
    return tuple(re.findall(r"\[(.*?)\]", marked))


def new_orders(phrases):
    seen = {phrases}  # the input's own order is not new
    for reordered in permutations(phrases):
        if reordered not in seen:
            seen.add(reordered)
            yield reordered


for reordered in new_orders(phrases_of(marked)):
    print(*(f"[{phrase}]" for phrase in reordered))

# %% [markdown]
# The folded cell checks that the library's candidates come in just these orders.

# %% tags=["live", "hide-input"]
for line in [marked, "[a man] hands [a kite] to [a man]"]:
    (found,) = toy.candidates([Chunked.from_marked(line)], beam=3)
    theirs = {tuple(found.phrases[at] for at in c.order) for c in found.candidates}
    assert sorted(new_orders(phrases_of(line))) == sorted(theirs)

# %% [markdown]
# **Rank.** The candidates $y$ of all the orders are pooled, and the one most like the input $x$ wins. Likeness is the
# cosine of their Sent2Vec vectors ([Pagliardini et al., 2018](#References "pagliardini2018sent2vec")), each the mean of the vectors $u_f$ of a
# sentence's words and word pairs $F$:
#
# $$
# \begin{aligned}
# v(y) &= \frac{1}{|F(y)|} \sum_{f \in F(y)} u_f \\
# \mathrm{score}(y) &= \cos\big(v(y), v(x)\big)
# \end{aligned}
# $$
#
# The first folded cell reads those vectors from the saved model, and the second checks our scores against the library's.

# %% tags=["live", "hide-input"]
with TemporaryDirectory() as folder:
    toy.save(Path(folder, "toy.npz"))
    with np.load(Path(folder, "toy.npz")) as saved:
        features = json.loads(saved["header"].tobytes())["meta"]["ranker_features"]
        vectors = dict(zip(features, saved["ranker"], strict=True))


# %% tags=["live", "method"]
def words_of(sentence):
    return re.findall(r"'s\b|\w+|\S", sentence.lower().rstrip("."))


def embed(sentence):
    words = words_of(sentence)
    bigrams = [f"{first} {second}" for first, second in pairwise(words)]
    return np.mean([vectors[f] for f in words + bigrams if f in vectors], axis=0)


def cosine(a, b):
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


def rank(candidates, sentence):
    scored = [(cosine(embed(text), embed(sentence)), text) for text in candidates]
    return sorted(scored, reverse=True)


ranked = rank({c.text for c in answer.candidates}, answer.sentence)
for score, text in ranked[:3]:
    print(f"{score:.3f}  {text}")

# %% tags=["live", "hide-input"]
ours = {text: score for score, text in ranked}
for (score, _), candidate in zip(ranked, answer.candidates, strict=True):
    assert abs(ours[candidate.text] - candidate.similarity) < 1e-5
    assert abs(score - candidate.similarity) < 1e-5

# %% [markdown]
# ### Try an order
#
# These are the study's own model's sentences. The orders are listed from the best-ranked down. See how the generator,
# which never saw the verb, has to invent a link for the unlikely ones.


# %%
def tinted(sentence, phrases):
    """Each phrase keeps its tint, wherever it has moved."""
    tints = {phrase.lower(): tint for tint, phrase in enumerate(phrases)}
    longest_first = "|".join(map(escape, sorted(phrases, key=len, reverse=True)))
    line = ""
    for piece in split(rf"(?i)\b({longest_first})\b", sentence):
        line += display.marked(piece, tints[piece.lower()]) if piece.lower() in tints else piece
    return line


def orders_of(sentence, rows):
    phrases = findall(r"\[(.*?)\]", sentence)
    panels = {}
    for row in rows.itertuples():
        outputs = {
            "the generator's likeliest": row.likeliest,
            f"the nearest to the input ({row.similarity:.2f})": row.nearest,
        }
        panels[row.order] = table([{"which": which, "sentence": tinted(it, phrases)} for which, it in outputs.items()])
    return menu("A new order", panels)


inputs = published.orders.groupby("input", sort=False)
menu("A sentence", {sub(r"[][]", "", sentence): orders_of(sentence, rows) for sentence, rows in inputs})

# %% [markdown]
# ## The paper's table beside ours
#
# Table 1 is the paper's only result. Ours are the two best-ranked candidates for each input, with no choosing by eye.


# %%
def table_1(records):
    rows = records.table1[records.table1.seed == records.table1.seed.min()]
    frame = {
        "input": rows.input.where(rows["rank"] == 1),
        "kugiri's best two": rows.output,
        "the paper's two": rows.paper_output + rows.paper_lost_meaning.map({1: " †", 0: ""}),
    }
    return table(pd.DataFrame(frame), "† marks an output that the authors say loses the meaning.")


table_1(results) if "table1" in results else None

# %% tags=["published"]
places = published.table1.paper_output_rank
say(f"""Of the paper's {len(places)} outputs, {places.count()} turn up word for word among our candidates,
    {(places <= 2).sum()} of them in our top two.""")

# %% [markdown]
# ## How often does it work?
#
# Five inputs say little. So we count the test sentences, which are image captions, whose first output is **useful**, which takes three things:
#
# 1. Its noun phrases come in a **new order**.
# 2. It keeps the **meaning**, by two models of entailment and a check that no words have exchanged their roles.
# 3. It is **fluent**: a pretrained language model finds it not much less probable than the input.
#
# Moving “on the beach” to the front can pass all three, and takes no model. So we also count the outputs that are
# **restructured**: useful, and with a new voice, verb or preposition joining the phrases. Three controls need no model:
# a copy of the input, its phrases shuffled in place, and a closing phrase moved to the front. The last three rows are
# [our own attempts](#Going-further).

# %%
display.score_plot(published, metrics=["restructured", "useful"])

# %%
shares = published.scores().pivot(index="system", columns="metric", values="value")
assert shares.useful.idxmax() == shares.restructured.idxmax() == "paper"
gaps = {system: published.gain("front", over=system, metric="useful") for system in ("improved", "steered")}
assert all(gap.low > 0 for gap in gaps.values())
say(f"""By the judges, the paper's method most often gives a useful output, and a restructured one too. In useful outputs,
    both of our attempts fall short of a phrase to the front, which needs no model: our grammar rules by
    {gaps["improved"]} points, and our steered model by {gaps["steered"]}.""")

# %% [markdown]
# The judges are small models, and [we tried them](#Can-the-judges-be-trusted?) where the answer is known. They can still
# be wrong together, so a model also read random answers before seeing their marks. A *stilted* one keeps the meaning in
# words that a careful writer would not use. A *wrong* one changes the meaning or breaks the grammar.

# %%
counts = published.readings.groupby(["system", "reading"], sort=False)[["outputs", "useful"]].sum().astype(str)
frame = (counts.outputs + " (" + counts.useful + ")").unstack(sort=False)
table(frame, "Model-labelled outputs. In brackets: how many of them the judges call useful", labels=labels)

# %% [markdown]
# ### Why the meaning is lost
#
# The authors see the cause themselves. The generator is never shown the words between the phrases, so “tosses” can
# become “catches”. All that protects the meaning is the ranking. If that works, the share of candidates that keep the
# meaning falls from left to right.

# %%
ranks = published.ranks
alt = "The share of the paper's candidates that keep the meaning, by their Sent2Vec rank, with 95% intervals."
figure, axes = display.subplots(alt=alt, height=2.4)
axes.plot(ranks.first_rank.astype(str), 100 * ranks.value, "o-", color=display.colour("paper"))
axes.vlines(range(len(ranks)), 100 * ranks.low, 100 * ranks.high, color=display.colour("paper"))
axes.set(xlabel="rank by Sent2Vec, from", ylabel="% that keep the meaning", ylim=(0, None))
figure

# %%
first, *_, last = published.ranks.itertuples()
assert first.value > last.value
say(f"Of the first choices, {first.value:.0%} keep the meaning. From rank {last.first_rank} on, {last.value:.0%} do.")

# %% [markdown]
# A ranking by shared words cannot tell who does what to whom, as the second exercise shows. We also train on less
# text than the paper did, and [depart from it](#Where-we-depart-from-the-paper) in smaller ways, so the authors' own
# model may do better than ours.
#
# ## Going further
#
# We tried two ways to keep the input's own verb. Both decline a sentence that they cannot rewrite.
#
# **Our grammar rules** build new orders from the input's words, such as the passive, and mend case and agreement. The
# paper's generator only chooses among their wordings. They take up what the authors left as future work, including a
# thesaurus. [The checks](#Our-grammar-rules) list the rules, and two slips that we mended after seeing test scores.

# %%
frame = published.open_problems[["input", "paper", "improved", "thesaurus"]].replace("", "(declines)")
table(frame, "Sentences chosen to show what the paper leaves open", labels=labels | {"thesaurus": "with the thesaurus"})

# %% [markdown]
# **Our steered model** gives the paper's handle, the order of the phrases, to the pretrained Flan-T5
# ([Chung et al., 2022](#References "chung2022flan")), and trains nothing. A parse proposes the orders that English allows. The phrases are copied,
# and the model may write only in the gaps between them:
#
# > *the apricot harvest* ⟨was ruined by⟩ *a late frost*.
#
# A guard then holds back a draft that reads badly or seems to change the meaning. So it works on any sentence, and not
# only on captions, but it [answers few of them](#On-any-sentence). The unsteered model is the same Flan-T5, merely
# asked to paraphrase.

# %%
shares = published.scores(["paper", "improved", "steered"]).pivot_table("value", "system", "metric", sort=False)
frame = {
    "sentences that it answers": shares.answered,
    "answers that the judges call useful": shares.useful / shares.answered,
}
table(pd.DataFrame(frame).map("{:.0%}".format), "How often each answers, and how often it is then right", labels=labels)

# %% [markdown]
# To use the steered model yourself, see the [manual](../book/manual/paraphrase.md).

# %% [markdown] tags=["our-data"]
# ## Exercises
#
# Each builds on the cells under “The method”, so run those first.
#
# **1. Make a training example.** Write `actions_of(marked)`, which turns a marked sentence into the actions that the
# generator learns to take. Then write `replay(actions, phrases)`, which carries them out on a list of phrases. Replay
# the input's own actions on each new order.

# %% tags=["live"]
# Write actions_of(marked) and replay(actions, phrases) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def actions_of(marked):
#     return [*re.sub(r"\[.*?\]", "<np>", marked).split(), "<EOS>"]
#
#
# def replay(actions, phrases):
#     waiting = iter(phrases)
#     return " ".join(next(waiting) if a == "<np>" else a for a in actions[:-1])
#
#
# for reordered in new_orders(phrases_of(marked)):
#     print(replay(actions_of(marked), reordered))
# assert " ".join(actions_of(marked)) == "<np> is in <np> doing <np> <EOS>"
# assert replay(actions_of(marked), phrases_of(marked)) == answer.sentence
# ```
#
# These are the sentences that the baseline `shuffle` chooses from, and they show why a new order needs new joining
# words.
#
# </details>

# %% [markdown]
# **2. Find the ranker's blind spot.** Write `embed_words(sentence)`, which leaves the bigrams out. With it and with
# `embed`, compare *a dog is chasing a ball* with *a ball is chasing a dog*, and with the true paraphrase *a ball is
# being chased by a dog*.

# %% tags=["live"]
# Write embed_words(sentence) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def embed_words(sentence):
#     return np.mean([vectors[w] for w in words_of(sentence) if w in vectors], axis=0)
#
#
# given = "a dog is chasing a ball"
# swapped, passive = "a ball is chasing a dog", "a ball is being chased by a dog"
# for text in (swapped, passive):
#     scores = [cosine(way(text), way(given)) for way in (embed_words, embed)]
#     print(f"words {scores[0]:.3f}, with bigrams {scores[1]:.3f}:  {text}")
# assert np.allclose(embed_words(swapped), embed_words(given), atol=1e-5)
# assert not np.allclose(embed_words(passive), embed_words(given), atol=1e-5)
# ```
#
# By its words alone the wrong sentence is a perfect match, and only a bigram that training has seen can tell it from
# the input.
#
# </details>

# %% [markdown]
# **3. Let the generator vote.** Each of `answer.candidates` has its `similarity` and the generator's
# `log_probability`. Write `rerank(candidates, weight)`, which sorts them by the first plus `weight` times the second.
# How does the first choice change as the weight grows?

# %% tags=["live"]
# Write rerank(candidates, weight) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def rerank(candidates, weight):
#     return sorted(candidates, key=lambda c: -c.similarity - weight * c.log_probability)
#
#
# weights = (0, 0.01, 0.1, 1)
# firsts = [rerank(answer.candidates, weight)[0] for weight in weights]
# for weight, first in zip(weights, firsts, strict=True):
#     print(f"{weight} {first.similarity:.3f} {first.log_probability:.1f}", first.text)
# assert firsts[0].text == answer.best
# assert all(a.log_probability <= b.log_probability for a, b in pairwise(firsts))
# ```
#
# A weight of 0 is the paper's ranking, and a larger one can only trade likeness to the input for probability.
#
# </details>

# %% [markdown]
# ### Add a system
#
# A system takes the training sentences and a seed, and returns a function from sentences to their paraphrases. This one
# exchanges what stands on either side of *near*, *beside* or *next to*. It runs on the tiny sample, so its figures
# support no conclusion.


# %% tags=["own-run"]
def mirror(train, seed):
    def turned(sentence):
        for link in (" near ", " beside ", " next to "):
            left, found, right = sentence.rstrip(".").partition(link)
            if found:
                return (right + link + left).capitalize() + "."
        return None

    return lambda sentences: [turned(sentence) for sentence in sentences]


trial = kugiri.study("paraphrase", experiments="main", systems=["front"])
trial.add("mirror", mirror)
mine = trial.run()
display.added_systems(mine)  # mine.compare("mirror", "front") gives a data frame

# %% [markdown]
# To see it beside all of our systems, call `study.add` before `study.run()` at the top.
# [The manual](../book/manual/own-system.md) has the rest.

# %% [markdown] tags=["published", "checks"]
# # Checks on paraphrase
#
# These come from the same records as the [chapter](paraphrase.ipynb).
#
# ## How each claim is measured

# %%
display.statistics(study.claims)

# %% [markdown]
# The chapter shows each share itself, with one half as the line to pass for P1 and for the first part of P3. The paper
# assumes P4 without a test. Intervals resample the inputs. A claim is inconclusive if its premise fails: P1 and P3 need
# judges that tell shuffled phrases from a phrase moved to the front, a share tested against zero must be clear of its
# control, and P4 needs inputs with both good and bad candidates.


# %%
def shares_in(rows, key):
    return {getattr(it, key): display.Quantity(it.value, it.low, it.high, "share") for it in rows.itertuples()}


(search,) = published.search.itertuples()
method, control = shares_in(published.candidates, "share"), shares_in(published.controls, "share")
assert search.intact == search.candidates
say(
    f"""The model wrote {search.test_candidates:,} candidates for the {search.test_inputs:,} test sentences. We drew
    {search.inputs} of the {search.eligible} that have candidates and at most {published.settings()["judged_phrases"]}
    noun phrases, and judged all their {search.candidates:,} candidates, in {search.orders:,} orders. By a check that
    shares no code with the search, all of these hold each phrase once, in the order asked for.""",
    f"""- **P1.** The share of orders whose best output is fluent is {method["fluent orders"]}. For the same orders filled
    in place, as shuffled phrases are, it is {control["fluent orders"]}.""",
    f"""- **P2.** The share of inputs with a useful candidate that moves a prepositional phrase is {method["moved"]}. With
    one that changes a verb's voice, it is {method["voice"]}. Given as many tries, shuffling has {control["moved"]} and
    {control["voice"]}. It cannot change a verb's form, so it is a weak control for the voice.""",
    f"""- **P3.** The share of candidates that lose the meaning is {method["lost"]}. The share of inputs for which none
    keeps it is {method["none kept"]}. For a phrase moved to the front, which seldom changes the meaning, the judges find
    it lost in {control["lost"]}.""",
    f"""- **P4.** The share of Sent2Vec's first choices that keep the meaning is {method["first choice"]}, against
    {method["random choice"]} for a random choice.""",
)

# %% [markdown]
# The judges' errors lean on these verdicts. A good candidate that they turn away counts against P1 and for P3. P2 asks
# for one success among many candidates, so a rare false pass counts for it. The chapter's reading shows that such passes
# are not rare for the paper's method, so P3 is, if anything, understated.

# %% [markdown]
# ## Training

# %% [markdown]
# The paper trains and tests on MS-COCO's image captions ([Chen et al., 2015](#References "chen2015coco")). The copies in our catalogue hold its
# whole test set and part of its training set.

# %%
(corpus_size,) = published.corpus.itertuples()
captions = PAPER["paraphrase"]["setup"]["captions"]
say(f"""We train on {corpus_size.train:,} captions, where the paper has {captions["train"]:,}, with its sizes of network and
    beam. From the training files we dropped {corpus_size.overlapping:,} that share an image or their words with a
    held-out one, and {corpus_size.repeated:,} repeats. Of the {corpus_size.test:,} test captions we paraphrase
    {corpus_size.test_inputs:,}: the images in a fixed random order, and the first caption of each before any second.""")

# %% [markdown]
# ## The measure
#
# A sentence with no output is a miss. A useful output passes three tests.
#
# 1. **New order.** Its noun phrases, matched by the lemma of the head, come in another order.
# 2. **Meaning.** It has lost no more content words than it has gained. In spaCy's parses, no two words have exchanged
#    their roles. And two models of natural language inference (NLI) ([He et al., 2023](#References "he2023debertav3")) find that each sentence
#    entails the other.
# 3. **Fluency.** Under a pretrained language model, the whole sentence is at most a margin less probable than the input:
#    $\log p(x) - \log p(y) \le m$. A mean over tokens would not do, since easy words lower it: "a barn with a truck
#    next to it" is better for each token than "a truck next to a barn".
#
# A new article or auxiliary does not make an output restructured.

# %%
judges = published.settings()
say(f"""Meaning is judged by `{judges["meaning_judge"]}` at a threshold of {judges["min_entailment"]}, after a smaller model at
    0.5. Fluency is judged by `{judges["fluency_judge"]}`, at a margin of {judges["sentence_margin"]:g} nats.""")

# %% [markdown]
# ### Can the judges be trusted?
#
# Small judges are easily fooled, so we tried them where the answer is known, and fixed their thresholds before scoring
# any system with them. They replace simpler ones that we had tried first, which passed most padded sentences. The *good*
# and the *stilted* pairs are model-written and model-labelled. The others are made from development captions. A *padded*
# one is turned as the barn was. A *shuffled* one has its noun phrases exchanged in place: mostly nonsense, though a swap
# around "and" or "next to" is harmless. In a *swapped* one, subject and object have changed places.

# %%
SETS = {
    "good": "good restructurings",
    "stilted": "stilted rewrites",
    "padded": "padded captions",
    "dropped": "captions less a phrase",
    "shuffle": "shuffled captions",
    "swapped": "swapped captions",
    "swapped, own": "swapped model-written sentences",
}
TESTS = {
    "all": "all the tests",
    "facts": "no word lost",
    "roles": "roles",
    "entailment": "entailment",
    "fluent": "fluent",
}
passed = published.calibration.pivot_table("value", "set", "judge", sort=False)[list(TESTS)]
assert passed["all"].idxmax() == "good"
table(passed.map("{:.0%}".format), "The share that passes. Only the first row should.", labels=SETS | TESTS)

# %% [markdown]
# The margin of fluency is the one that best parts the good rewrites from the stilted and padded ones, so these sets
# flatter it a little. The curves show how much rests on the threshold of entailment.

# %%
figure, axes = display.subplots(alt="The share of each set that passes, by the threshold of entailment.")
for key, rows in published.rows("thresholds", set=["good", "shuffle", "swapped"]).groupby("set"):
    axes.plot(rows.threshold.astype(str), 100 * rows.value, "o-", label=SETS[key])
axes.set(xlabel="least probability of entailment", ylabel="% that pass all the tests")
figure.legend()
figure

# %% [markdown]
# For meaning there are people's labels. Each pair in PAWS ([Zhang et al., 2019](#References "zhang2019paws")) has nearly the same words in another
# order, and people said whether the meaning is kept. We chose the models, the threshold and the check of exchanged
# words on pairs from its first half. That check gained more there than an NLI model of three times the size did.

# %%
passed = shares_in(published.rows("paws", half="second"), "paraphrase")
assert passed[1].low > passed[0].high
say(
    f"On pairs from its other half, the judges of meaning pass {passed[1]} of the paraphrases, and {passed[0]} of the others."
)

# %% [markdown]
# Two cautions remain. The smaller NLI model was trained on SNLI, whose premises are Flickr captions, so it has seen text
# like ours. And every added word costs probability, so the test of
# fluency is hard on a sound passive, and easy on a rewrite that is shorter than its input.

# %%
called_useful = published.readings.groupby(["system", "reading"], sort=False).useful.sum().unstack()
lines = [f"{row.good} of {row.sum()} for {labels[system]}" for system, row in called_useful.iterrows()]
say(f"""The judges are not equally right about every system. Among random outputs that they call useful, a model-labelled
    reading finds good ones in {", ".join(lines)}.""")

# %% [markdown]
# To be the judge yourself, export a sheet from a finished run. It mixes all the systems' outputs and names none. Write
# yes or no under `meaning` and `fluent`, and load it back to see how far the judges agree with you.
#
# ```python
# from kugiri.studies.paraphrase import export_sheet, load_sheet
#
# export_sheet("out/run", "sheet.csv", inputs=20)
# load_sheet("out/run", "sheet.csv")  # once you have filled it in
# ```
#
# ## The scores

# %%
display.score_table(published, metrics=["restructured", "useful"])

# %%
display.score_table(published, metrics=["answered", "reordered", "meaning", "fluent"])

# %% [markdown]
# BLEU compares an output with the other captions of its image, and self-BLEU with the input. iBLEU
# ([Sun and Zhou, 2012](#References "sun2012ibleu")) takes 0.9 of the first less 0.1 of the second, as a charge for copying. Where there is no
# output, the input is scored in its place.

# %%
display.score_table(published, metrics=["self_bleu", "bleu", "ibleu"])

# %% [markdown]
# No count of shared words can tell a good paraphrase from a sentence that swaps who does what, and a copy scores best by
# BLEU. Here is what the numbers stand for. Every first choice is shown, failures included, with the judges' verdict.


# %%
def judged(row):
    tests = {"same order": row.reordered, "meaning lost": row.meaning, "not fluent": row.fluent}
    faults = [fault for fault, passes in tests.items() if not passes]
    if not row.output:
        return "a miss"
    return ", ".join(faults) or ("restructured" if row.restructured else "useful")


def examples_of(system, experiment):
    rows = published.rows("examples", system=system, experiment=experiment).itertuples()
    lines = [
        {"input": it.input, "first choice": it.output or f"None. {it.reason}", "judged": judged(it)} for it in rows
    ]
    return table(lines, f"Model-written inputs, drawn at random, and {labels[system]}")


systems = ["paper", "improved", "steered", "unsteered", "front", "shuffle"]
menu("Examples from", {labels[system]: examples_of(system, "main") for system in systems})

# %% [markdown]
# ## Our grammar rules
#
# In the library and the records they are `improved`. They are trained on the same raw captions and have seen no
# paraphrase, but unlike the paper's method they are told some English grammar.
#
# **Read.** The chunks and the words between them are read as a subject and a row of links. Where a link could belong to
# two nouns, counts from the captions decide, after [Hindle and Rooth (1993)](#References "hindle1993structural").
#
# **Rewrite.** Rules build new orders from the input's own words, and mend case and agreement.
#
# | rule | input | rewrite |
# |---|---|---|
# | passive | he bought the car | the car was bought by him |
# | active | a roof covered in moss | moss covering a roof |
# | contents first | a kitchen with a brass tap | a brass tap in a kitchen |
# | converse | a van is behind two sheds | two sheds are in front of a van |
# | fronted | a fox eats a fig at dusk | at dusk, a fox eats a fig |
# | exchanged | a fig and a pear | a pear and a fig |
#
# A rule keeps out where it wrote badly on development captions: there is no "tennis is played by a man", and no "a
# mule is ridden by me". Words are inflected by the library lemminflect.
#
# **Check the roles.** Each rewrite is read again as if it were new, and its facts (*fox* is the agent of *sleep*; the
# place is *on* the *log*) are compared with the input's. One that loses a fact is held back.
#
# **Rank.** A rule offers several wordings, and the paper's generator chooses. For a rewrite $y$ of $T$ actions with
# subject $n$,
#
# $$
# \begin{aligned}
# \mathrm{score}(y) = {} & \frac{1}{T} \sum_{t=1}^{T} \log p(a_t) + b_\text{rule} \\
# & + \frac{1}{2} \log P(\text{first} \mid n)
# \end{aligned}
# $$
#
# where $P(\text{first} \mid n)$ is how often that noun opens a caption, and $b$ favours the first four rules, the
# passive most. We set the weights and the rules on development captions, by reading outputs and with other models than
# the judges. Two slips of grammar were mended after test scores had been read: the verb "fly", which is in one of
# Table 1's inputs, had been taken for an adverb, and a name that ends in -s for a plural.

# %% [markdown]
# **Replace.** As an option, a phrase's head gives way to a noun that has the same commonest sense in WordNet
# ([Miller, 1995](#References "miller1995wordnet")), if the captions have that noun after the same word. It is off for the headline.

# %% [markdown]
# ## Our steered model
#
# In the library and the records it is `steered`.
#
# **Plan.** Few of the $n! - 1$ orders can be joined, so spaCy's parse proposes those that move whole constituents: an
# object before its subject, a place to the front, a report before its source. A plan is the input's own stretches in
# that order, with a gap wherever a link must change:
#
# **Search.** The model is asked to paraphrase the sentence, and a beam search lets it write only what the plan allows.
# The phrases are copied, so names and numbers survive. A gap takes a form of the input's own verb, or of a listed converse,
# and a few words of grammar in the input's tense. The grammar in the plans thus does much of the work: the model chooses agreement, case,
# aspect and preposition, and a phrase that only moves leaves it nothing to choose.
#
# **Guard.** GPT-2 and a small NLI model, neither of them a judge, give each draft $y$ of an input $x$ a confidence,
#
# $$
# \begin{aligned}
# d &= \max\big(0,\, \log p(x) - \log p(y)\big) \\
# c &= \sigma\big(w_0 - w_1 d + w_2 \operatorname{logit} e(x, y)\big)
# \end{aligned}
# $$
#
# where $e$ is the lesser probability of entailment. The weights are fitted to model-labelled drafts of development
# sentences. A draft under `min_confidence` is held back, and a new link is preferred to a move. The guard is not wholly
# independent of the judges: theirs is a language model distilled from GPT-2, and their check of roles reads the same
# parser.
#
# The unsteered model is the same Flan-T5 with the same prompt, sampled once for each plan, or once if there is none. Its
# drafts must hold every phrase in a new order, and pass the same guard.

# %% [markdown]
# ### On any sentence
#
# We draw sentences of 4 to 30 words from news, from Wikipedia, and from the English side of Tatoeba. The model-written
# examples after the scores are shorter and plainer than news or Wikipedia. Half of the answers in the chapter's reading
# are on this general text.

# %%
datasets = published.scores(experiment="general").dataset.unique().tolist()
display.score_table(published, "general", ["restructured", "useful", "answered"], datasets=datasets)

# %%
menu("Examples from", {labels[system]: examples_of(system, "general") for system in ["steered", "unsteered", "front"]})

# %% [markdown]
# ### Why does it restructure so few?
#
# What holds it down is the plans. On the development data, one caption in five and one general sentence in
# nine has any plan with a new link. Most others have a verb with no object, or a pronoun for a subject, and their only
# new link is a padded one. By the drafts that they give there, none of these helps:
#
# - **A freer search**, which only holds the phrases in a new order. Where no construction gave the order, nearly every
#   draft was broken. It remains for a reader who names an order.
# - **More constructions**, such as "the grass contains a ball". They are stilted.
# - **Other generators and prompts.** Of 110 drafts, a second prompt changed 4, Flan-T5-small 9 and
#   SmolLM2-360M-Instruct 15, mostly in aspect. The small model slipped in agreement, and SmolLM2 took over twice the time.
# - **Other prompts for the unsteered model.** Under each of three, at most one of 60 sentences came back whole in a new order.
#   The model copies, swaps a word, or invents.
# - **Refitting the guard** on 521 model-labelled drafts. It only traded answers for quality.
#
# The everyday examples above were among these development sentences. We did not try fine-tuning.

# %%
rows = published.rows("readings", system="steered")
promised, good = rows.promised.sum(), rows.outputs[rows.reading == "good"].sum()
assert good < 0.9 * promised
say(f"""Of the {rows.outputs.sum()} outputs that were read, the confidences promised {promised:.0f} good ones, and the
    model-labelled count is {good}. So rank and filter by the confidence, but do not take it for a probability.""")

# %% [markdown]
# ## Where we depart from the paper
#
# | difference | likely effect |
# |---|---|
# | We have about a quarter of its training captions, and train for few epochs. | A weaker generator, so the method and P1 may fare worse here than with the authors' model. |
# | Sent2Vec is trained on the same captions, with listed bigrams and no n-gram dropout. | A weaker ranking than a large pretrained one, though one that fits the domain. |
# | Only new orders are ranked. The paper searches every permutation. | With the input's own order, the first choice would often be a copy, which is never useful. |
# | Past `max_orders`, we try the orders nearest to the input's. | Small: by default it touches only inputs with over five phrases. |
# | The claims are judged on inputs with at most `judged_phrases` phrases, since the candidates grow as a factorial. | Longer inputs have more hopeless orders. This favours P1, and counts against the first part of P3. |
# | A candidate that spells out a phrase which it has also placed is dropped. | It removes a few plainly bad candidates. |
#
# The paper leaves some choices open. Our decoder takes one step for a placed phrase, and reads its last word next.
# The models see lower case, without the closing punctuation. The generator writes only words that occur `min_count`
# times outside noun phrases, and never `<unk>`. Training uses Adam, with a rate that falls to zero, and
# keeps the epoch with the lowest development loss. Beam scores are not
# normalised by length. An output may be longer than the input by five words, and by one more for each phrase.

# %% [markdown] tags=["this-run"]
# ## All the scores, and their source

# %%
display.all_scores(results)

# %%
display.provenance(results)

# %% [markdown] tags=["remove-cell"]
# ## References
#
# - Chen, Fang, Lin, Vedantam et al. (2015). Microsoft COCO Captions: Data Collection and Evaluation Server. *arXiv preprint arXiv:1504.00325*.
# - Chung, Hou, Longpre, Zoph et al. (2022). Scaling Instruction-Finetuned Language Models. *arXiv preprint arXiv:2210.11416*.
# - He, Gao, Chen (2023). DeBERTaV3: Improving DeBERTa using ELECTRA-Style Pre-Training with Gradient-Disentangled Embedding Sharing. *Proceedings of ICLR*.
# - Hindle, Rooth (1993). Structural Ambiguity and Lexical Relations. *Computational Linguistics*.
# - Miller (1995). WordNet: A Lexical Database for English. *Communications of the ACM*.
# - Pagliardini, Gupta, Jaggi (2018). Unsupervised Learning of Sentence Embeddings using Compositional n-Gram Features. *Proceedings of NAACL*.
# - Sugiura, Nishida, Nakayama (2020). 名詞句の並び替えによる教師なし言い換え生成の検討 [A Study of Unsupervised Paraphrase Generation by Reordering Noun Phrases]. *Proceedings of the 26th Annual Meeting of the Association for Natural Language Processing*.
# - Sun, Zhou (2012). Joint Learning of a Dual SMT System for Paraphrase Generation. *Proceedings of the 50th Annual Meeting of the Association for Computational Linguistics (Volume 2: Short Papers)*.
# - Zhang, Baldridge, He (2019). PAWS: Paraphrase Adversaries from Word Scrambling. *Proceedings of NAACL*.
