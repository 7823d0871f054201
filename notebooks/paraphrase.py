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
# A *paraphrase* says the same thing in another way. Can a program learn to write one from raw text alone, with no pair of
# paraphrases to learn from? [Sugiura et al. (2020)](#References "sugiura2020reordering") find a sentence's *noun phrases*, such as “a man” and
# “a skateboard trick”, and put them in a new order. A *language model*, which has learned to predict a sentence's next
# word, then writes new words around them. Of the many *candidates* that this gives, the one most like the input is the
# *first choice*. Their paper shows ten outputs and no score. How often does it work?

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
test_size = None  # test sentences paraphrased (default 1000; quick and paper 200)
ordered_inputs = None  # test sentences that each give P1 a random order (default 2000; quick 200)
judged_inputs = None  # test sentences; the short ones serve P2 and P3 (default 5000; quick 200)
labelled_outputs = None  # in the labelled sample of a claim or a system (default 240; quick 100)
general_size = None  # sentences from each of the three corpora in general (default 50)

dimensions = None  # of the generator's embeddings and states (default 48; quick 128; paper 256)
layers = None  # of its decoder (default 2)
min_count = None  # a rarer word is unknown (default 1; quick and paper 3)
epochs = None  # passes over the training sentences (default 20; quick and paper 3)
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
def estimate(system, share, experiment="main"):
    (row,) = published.rows("estimates", experiment=experiment, system=system, share=share).itertuples()
    # Where all the labels agree, resampling them gives no interval.
    ends = {"low": row.low, "high": row.high} if row.low < row.high else {}
    return display.Quantity(row.value, **ends, unit="share")


(sizes,) = published.corpus.itertuples()
good, fronted = estimate("paper", "good"), estimate("front", "good")
assert good.high < 0.5
say(f"""**The method's first choice is a good paraphrase for {good} of {sizes.test_inputs} captions of photographs.** The
    brackets hold a 95% interval. *Good* means that it reads naturally and keeps the meaning, as labelled by a large
    language model that read a random sample. No person has rated the outputs. A rule that merely moves the last phrase
    to the front is good for {fronted}.""")

# %% tags=["this-run", "report-only"]
display.banner(results)

# %% tags=["report-only"]
display.score_table(results, metrics=["restructured", "useful", "answered"]) if "summary" in results else None

# %% tags=["report-only"]
read = published["labels"].dropna(subset="judged_meaning")
is_good = (read.meaning == "kept") & (read.fluent == "yes")
is_passed = (read.judged_meaning == 1) & (read.judged_fluent == 1)
say(f"""These scores come from automatic judges, which are often wrong. Among {len(read):,} model-labelled outputs of the
    book's run, {1 - is_good[is_passed].mean():.0%} of those that the pretrained judges pass are bad, and they fail
    {1 - is_passed[is_good].mean():.0%} of the good ones. The sample profile's judges are cruder still.""")

# %%
display.added_systems(results)

# %%
display.verdicts(results)

# %%
display.own_outputs(results)

# %% [markdown] tags=["our-data"]
# ## The method
#
# **Cut.** The library spaCy marks the noun phrases: *[a man] is in [mid air] doing [a skateboard trick]*. The *generator*
# is given these phrases, and none of the input's other words.
#
# **Join.** The generator is an *LSTM*: a neural network that reads a word at a time, and keeps a list of numbers, its
# *state* $h_t$. It also sees the list $L_t$ of phrases still to be placed. Two more LSTMs read that list, forward and
# backward. The sum of their last states joins the numbers $e$ that stand for the last word written, $w_{t-1}$:
#
# $$
# \begin{aligned}
# s_t &= \overrightarrow{\mathrm{LSTM}}(L_t) + \overleftarrow{\mathrm{LSTM}}(L_t) \\
# h_t &= \mathrm{LSTM}\big(h_{t-1}, [\,e(w_{t-1});\, s_t\,]\big) \\
# p(a_t) &= \mathrm{softmax}(W h_t + b)
# \end{aligned}
# $$
#
# The softmax gives each *action* $a_t$ a probability. An action is a word, the end mark `<EOS>`, or `<np>`, which moves the
# list's first phrase to the output. `<np>` is barred once the list is empty, and `<EOS>` until it is. Any sentence is
# thus its own training example: the one above becomes `<np> is in <np> doing <np> <EOS>`.

# %% tags=["diagram"]
BOXES = {
    "phrases": (0.27, 0.07, "still to be placed, $L_t$\nmid air | a skateboard trick"),
    "forward": (0.13, 0.3, "LSTM →"),
    "backward": (0.41, 0.3, "← LSTM"),
    "sum": (0.27, 0.5, "their sum, $s_t$"),
    "word": (0.78, 0.07, "written so far\na man is in"),
    "last": (0.78, 0.5, "the last word, $e$(in)"),
    "state": (0.52, 0.72, "LSTM of two layers, $h_t$"),
    "action": (0.52, 0.94, "the next action, $a_t$: <np>, which writes “mid air”"),
}
ARROWS = {
    "forward": ["phrases"],
    "backward": ["phrases"],
    "sum": ["forward", "backward"],
    "last": ["word"],
    "state": ["sum", "last"],
    "action": ["state"],
}
alt = "The generator. Two LSTMs read the waiting phrases, and a third takes their sum and the last word to choose an action."
figure, axes = display.subplots(alt=alt, height=3)
axes.set_axis_off()
look = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": display.colour("paper")}
boxes = {name: axes.text(*box, ha="center", va="center", bbox=look) for name, box in BOXES.items()}
for target, sources in ARROWS.items():
    for source in sources:
        ends = {"patchA": boxes[source].get_bbox_patch(), "patchB": boxes[target].get_bbox_patch()}
        axes.annotate("", BOXES[target][:2], BOXES[source][:2], arrowprops={"arrowstyle": "->", **ends})
figure

# %% [markdown]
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
# **Reorder.** To paraphrase, we give the generator the phrases in each new order, and keep the ten likeliest sentences
# that a search finds for each, the *candidates*. With $n$ phrases that makes $n! - 1$ orders, or fewer if a phrase occurs twice.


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
# **Rank.** The candidates $y$ of all the orders are pooled, and the one most like the input $x$ wins. *Sent2Vec*
# ([Pagliardini et al., 2018](#References "pagliardini2018sent2vec")) learns a list of numbers, a *vector* $u_f$, for each word and each pair of
# neighbouring words, or *bigram*. A sentence's vector is the mean over those that it has, $F$. Likeness is the *cosine* of
# two vectors, which is 1 where they point the same way:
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
# These sentences are by the full-size generator of our study. The orders are listed from the best-ranked down. See how the generator,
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
# Five inputs say little. Like the paper, we train and test on *COCO* ([Chen et al., 2015](#References "chen2015coco")), a collection of
# photographs that people have each described in a sentence. Beside the paper's method stand three *controls*, which use no
# language model, and a search of our own.
#
# | system | what it does |
# |---|---|
# | shuffled phrases | Exchanges the noun phrases at random, and leaves every other word in place. |
# | a phrase to the front | Turns “a man flies a kite on a hill” into “on a hill, a man flies a kite”. |
# | nouns replaced | Keeps the order, and replaces nouns by synonyms from the dictionary WordNet ([Miller, 1995](#References "miller1995wordnet")). |
# | kugiri's search | Our own. It lets a language model reorder the input's own words, and declines when unsure, as [described below](#Going-further). It has two rows: with a ready-made model, and with the paper's generator. |
#
# A large language model read a random sample of each system's answers, without knowing what wrote them. It
# [labelled](#The-labels) whether each is *fluent*, which is to say that a competent writer could have written it, and whether
# it keeps the meaning. An answer is *reworded* if it does more than move words.


# %%
def estimates_of(experiment, caption, shares):
    rows = published.rows("estimates", experiment=experiment).drop_duplicates("system").set_index("system")
    frame = pd.DataFrame(
        {name: [estimate(it, share, experiment) for it in rows.index] for share, name in shares.items()}
    )
    frame = frame.set_axis(rows.index).assign(labelled=rows.labelled)
    return table(frame, f"{caption}, with 95% intervals. The last column counts the answers read.", labels=labels)


SHARES = {
    "answered": "inputs answered",
    "good answers": "answers that are good",
    "good": "inputs with a good answer",
    "good and reworded": "inputs with a good, reworded answer",
}
trainings = len(published.settings()["seeds"])
estimates_of(
    "main", f"On {sizes.test_inputs} test captions, and for the paper's method over {trainings} trainings", SHARES
)

# %%
sure_of = estimate("improved", "good answers")
assert sure_of.low > estimate("paper", "good answers").high and estimate("improved", "good").high < good.low
say(f"""The paper's method answers nearly every caption, and is usually wrong. With the same generator, our search is right in
    {sure_of.brief} of its answers, but declines so often that it has a good one for fewer captions.""")

# %% [markdown]
# ### The claims
#
# The paper's claims are about all of its candidates, so samples of those were read too.

# %% tags=["P1"]
among = {it.share: display.Quantity(it.value, it.low, it.high, "share") for it in published.candidates.itertuples()}
shuffled = estimate("shuffle", "fluent answers")
assert published.effect("P1").verdict == "contradicted" and shuffled.high < among["fluent orders"].low
say(
    f"""**Fewer than half of the new orders become fluent sentences.** For each of {published.settings()["ordered_inputs"]:,} test
    captions, take one of its new orders at random. That order's best-ranked sentence is fluent in {among["fluent orders"]} of
    cases, and the first choice over all orders in {estimate("paper", "fluent answers")}. The generator does help: shuffled phrases,
    with no new joining words, are fluent in {shuffled}.""",
    f"""This verdict is a narrow one. The paper gives no share, so the line of one half is ours. So is the standard of fluency. A
    [second language model](#The-labels) that labelled some outputs was a few points stricter, and an [automatic test](#The-judges)
    passes the first choice for {published.score("paper", metric="fluent").brief} of the captions.""",
)

# %% tags=["P2"]
searched = f"{sizes.searched:,}"
voiced = published.rows("labels", system="paper: voice")
good_voiced = ((voiced.meaning == "kept") & (voiced.fluent == "yes")).sum()
assert published.effect("P2").verdict == "reproduced" and among["voice"].high < among["moved"].low
say(f"""**Phrases move, and now and then the voice changes.** We searched the {searched} test captions that have at most three
    noun phrases, as the paper's examples do. Of those, {among["moved"]} have a good candidate that moves a phrase such as
    “on the beach”. A change of *voice* exchanges active and passive, as in “a kite being flown by a man”, and
    {among["voice"]} have a good one. The {trainings} trainings together gave {len(voiced)} such candidates, of which
    {good_voiced} are good. For each caption, only the best-ranked candidate of each kind was read.""")

# %% tags=["P3"]
assert published.effect("P3").verdict == "reproduced"
say(f"""**The authors' warning holds.** A candidate drawn at random keeps the meaning in only {among["random choice"]} of
    cases. For at least {among["none kept"]} of the {searched} captions, no candidate keeps it.""")

# %% tags=["P4"]
assert published.effect("P4").verdict == "reproduced" and among["first choice"].high < 0.5
say(f"""**The ranking helps, but not enough.** The first choice keeps the meaning in {among["first choice"]} of cases, against
    {among["random choice"].brief} for a random one.""")

# %% [markdown]
# The authors see the cause themselves. The generator is never shown the words between the phrases, so “tosses” can
# become “catches”. And a ranking by shared words cannot tell who does what to whom, as the second exercise shows. We also
# train on a quarter of the paper's text, and [depart from it](#Where-we-depart-from-the-paper) in smaller ways, so the
# authors' own model may do better than ours.
#
# ### Does the structure move?
#
# The paper's motive is that earlier ways to paraphrase without examples leave a sentence's shape alone. CGMH
# ([Miao et al., 2019](#References "miao2019cgmh")) and UPSA ([Liu et al., 2020](#References "liu2020upsa")) insert, delete or replace a word at a time. A
# variational autoencoder ([Bowman et al., 2016](#References "bowman2016generating")) packs a sentence into a vector, and writes another from a vector
# near it. We ran none of them: “nouns replaced” stands for a method that only edits words.
#
# A sentence's *parse* is a tree that says which word depends on which, and in what role. We take the words out, and count
# the fewest nodes that must be added, removed or renamed to turn the input's tree into the answer's
# ([Pawlik and Augsten, 2016](#References "pawlik2016tree")).

# %%
display.score_plot(published, metrics="tree_distance")

# %%
theirs, replaced, moved = (published.score(it, metric="tree_distance") for it in ("paper", "synonyms", "front"))
assert moved.low > theirs.high and theirs.low > replaced.high
say(f"""**The structure does move.** On average, the method's first choice is {theirs:.1f} edits from its input, and a caption
    with its nouns replaced only {replaced:.1f}. Distance is no merit by itself: merely moving a phrase to the front makes
    {moved:.1f}, and a wrong sentence is distant too.""")

# %% [markdown]
# ## Going further
#
# **Our search** keeps the paper's idea, that a language model joins the parts, and lets the model see the input. A parse
# cuts the sentence into parts. The model must write each part once, in an order and a form of its choice, so it can
# neither drop nor invent a word of substance:
#
# > *the apricot harvest* ⟨was ruined⟩ ⟨by⟩ *a late frost*.
#
# Each draft gets a *confidence*, the chance that it is good, and one under 0.8 is held back. The model is SmolLM2
# ([Allal et al., 2025](#References "allal2025smollm2")), with 360 million weights. It is *pretrained*: others trained it on general text, so it needs no
# training here, and serves for any sentence. It also takes up what the authors left as future work: a phrase can change its
# form, and a thesaurus can replace its noun.

# %%
frame = published.open_problems.replace({"steered": {"": "(no draft)"}, "paper": {"": "(no candidate)"}})
caption = (
    "Sentences chosen to show what the paper leaves open. Our search has a thesaurus here, and holds nothing back."
)
table(frame[["input", "paper", "steered", "confidence"]], caption, labels=labels, digits=2)

# %% [markdown]
# ### On any sentence
#
# We draw sentences of 4 to 30 words, in equal numbers from news, from Wikipedia, and from Tatoeba, a collection of everyday
# sentences. None of them was used to build the search. Beside it stand the same search with a SmolLM2 of 135 million
# weights, and the larger model simply asked for a paraphrase. The page on [speed](speed.ipynb#The-paraphraser) has their times.

# %%
general_inputs = published.rows("estimates", experiment="general").inputs.max()
estimates_of("general", f"On {general_inputs} general sentences", SHARES)

# %%
ours, smaller, asked = (
    {share: estimate(system, share, "general") for share in [*SHARES, "answers that drop a fact"]}
    for system in ("steered", "smaller", "unsteered")
)
assert ours["answered"].high < 0.5 and ours["good answers"].low > asked["good answers"].high
assert ours["good and reworded"].value < asked["good and reworded"].value
assert ours["answered"].value > smaller["answered"].value and ours["answered"].low < smaller["answered"].high
say(
    f"""**Our search answers few sentences, and is usually right when it does.** It answers {ours["answered"].brief}, and
    {ours["good answers"].brief} of those answers are good. The smaller model answers {smaller["answered"].brief}, though the
    two intervals overlap.""",
    f"""Simply asked, the model gives more good rewordings, but nothing tells them from its bad ones. Only
    {asked["good answers"].brief} of its answers are good. It drops a fact in {asked["answers that drop a fact"].brief} of them,
    where our search does in {ours["answers that drop a fact"].brief}. Its other bad answers say something that the input does not.""",
)


# %%
def examples_of(system, experiment):
    rows = published.rows("examples", system=system, experiment=experiment)
    frame = pd.DataFrame({"input": rows.input, "answer": rows.output.replace("", "(declines)")})
    return table(frame, "Model-written inputs, drawn at random. Every answer is shown, failures included.")


def examples_in(experiment):
    systems = published.rows("examples", experiment=experiment).system.unique()
    ours_first = sorted(systems, key=lambda system: system not in ("paper", "steered"))
    return menu("From", {labels[system]: examples_of(system, experiment) for system in ours_first})


menu("Examples on", {"everyday sentences": examples_in("general"), "captions": examples_in("main")})

# %% [markdown]
# To use our search yourself, see the [manual](../book/manual/paraphrase.md).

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
# These are the sentences that the control “shuffled phrases” chooses from, and they show why a new order needs new joining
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
# assumes P4 without a test. Intervals resample the inputs and the trainings. With only three trainings, they
# understate how far another could differ. A rule tells P2's kinds of change from the words alone. It also takes a few other
# rewrites for a change of voice, such as one that ends in “parked out front”, so that share is a little high.
#
# These things were changed after results had been seen:
#
# - The claims rest on labels because the automatic judges, which we tried first, passed many of this generator's bad outputs.
# - A trial with one pass of training gave a weaker generator, and one good change of voice in 1,200 inputs. From that we
#   sized P2: every test image, but only captions of up to three noun phrases, whose candidates are few.
# - A good change of voice is rare, so its interval comes from random weights on the inputs. That interval is clear of zero
#   once every training has a case, so its verdict says only whether such cases exist.
# - The first 200 captions left P1 open, near one half. We then fixed ten times as many, those included, and judged it once more.
#
# ## Training
#
# The copies of COCO in our catalogue hold the paper's whole test set and part of its training set.

# %%
in_the_paper = PAPER["paraphrase"]["setup"]["captions"]["train"]
say(f"""We train on {sizes.train:,} captions, where the paper has {in_the_paper:,}, with its sizes of network and of search.
    From the training files we dropped {sizes.overlapping:,} that share an image or their words with a held-out one, and
    {sizes.repeated:,} repeats. Of the {sizes.test:,} test captions we paraphrase {sizes.test_inputs:,}: the first caption
    of each image, with the images in a fixed random order. For P1 we go on to {published.settings()["ordered_inputs"]:,}. For
    P2, and for the second part of P3, we take those of the first {published.settings()["judged_inputs"]:,} that have at most
    three noun phrases.""")

# %% [markdown]
# ## The labels
#
# The reader saw an input and an output, and neither the system's name nor any judge's mark. The systems' outputs were mixed,
# but P1's large sample was read by itself. The reader answered two questions, each by itself.
#
# - **Meaning.** Would a reader of the output alone learn what the input says, no more and no less? It is *kept*, or a fact
#   is *dropped*, or it is *changed*.
# - **Fluency.** Could a competent writer have written it, in a text like the input's? A caption need not have a verb.
#
# The full rubric is `studies/paraphrase/rubric.md` in the package. A label is stored under a hash of its input and output,
# since the data sets' sentences are not ours to publish. An answer that only copies its input counts as none.

# %%
read = published["labels"].drop_duplicates("id")
twice = read[read.second_meaning != ""]
same_meaning = (twice.meaning == "kept") == (twice.second_meaning == "kept")
same_fluency = twice.fluent == twice.second_fluent
first_good = (twice.meaning == "kept") & (twice.fluent == "yes")
second_good = (twice.second_meaning == "kept") & (twice.second_fluent == "yes")
captions_twice = twice[twice.experiment == "main"]
first_fluent, second_fluent = ((captions_twice[it] == "yes").mean() for it in ("fluent", "second_fluent"))
say(f"""The shares rest on {len(read):,} model-labelled outputs. A second reader, also a language model, labelled {len(twice)} of
    them, and saw none of the first's labels. The two agree on whether the meaning is kept for {same_meaning.mean():.0%}, on
    fluency for {same_fluency.mean():.0%}, and on whether an output is good for {(first_good == second_good).mean():.0%}. The first
    finds {first_good.sum()} good, and the second {second_good.sum()}. Of the {len(captions_twice)} captions among them, the first finds
    {first_fluent:.0%} fluent and the second {second_fluent:.0%}. No interval covers that difference, or a bias that two language
    models may share.""")

# %% [markdown]
# ## The judges
#
# Labels cover only our own outputs. So automatic judges score every output too, and any system of yours. They call an
# output *useful* if it passes three tests.
#
# 1. **New order.** Its words of substance come in another order.
# 2. **Meaning.** It has lost no more of those words than it has gained. In spaCy's parses, no two words have exchanged
#    their roles. And two models ([He et al., 2023](#References "he2023debertav3")) find that each sentence follows from the other.
# 3. **Fluency.** A small pretrained language model finds the whole sentence not much less probable than the input. A mean
#    over words would not do, since padding with easy words raises it.
#
# A useful output is *restructured* if it is reworded or has a new voice. The [manual](../book/manual/paraphrase.md) names the
# models and their thresholds.

# %%
read = published["labels"].dropna(subset="judged_meaning")
marks = read.assign(
    good=(read.meaning == "kept") & (read.fluent == "yes"),
    passed=(read.judged_meaning == 1) & (read.judged_fluent == 1),
)
rows = [
    {
        "system": labels[system],
        "read": len(own),
        "passed, but bad": f"{(own.passed & ~own.good).sum()} of {own.passed.sum()}",
        "good, but failed": f"{(own.good & ~own.passed).sum()} of {own.good.sum()}",
    }
    for system, own in marks.groupby("system", sort=False)
]
table(rows, "The judges' errors on meaning and fluency together, against the labels of both runs")

# %% [markdown]
# So no verdict rests on the judges alone. Each labelled share is estimated by *prediction-powered inference*
# ([Angelopoulos et al., 2023](#References "angelopoulos2023prediction")): the judges' share among all the outputs, corrected by their mean error on
# the labelled ones. A judge counts by how well it follows the labels. A good one narrows the interval, and a bad one leaves
# the labels' own estimate. A share on which all the labels agree is shown with no interval.
#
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
# ## The judges' scores
#
# Each is a share of all the inputs, so a declined input counts as a miss. Here a mere copy counts as an output, though
# the chapter does not count it as an answer.

# %%
display.score_table(published, metrics=["restructured", "useful", "answered"])

# %%
display.score_table(published, metrics=["reordered", "meaning", "fluent"])

# %% [markdown]
# Papers on paraphrase usually report *BLEU*, from 0 to 100, which counts the runs of words that an output shares with the
# other captions of its image. *Self-BLEU* counts those that it shares with the input. *iBLEU*
# ([Sun and Zhou, 2012](#References "sun2012ibleu")) takes 0.9 of the first less 0.1 of the second, as a charge for copying. Where there is no
# output, the input is scored in its place. No count of shared words can tell a good paraphrase from a sentence that swaps who does what.

# %%
display.score_table(published, metrics=["self_bleu", "bleu", "ibleu"])

# %% [markdown]
# ## Our search
#
# In the records it is `steered`, or `improved` with the paper's generator as its language model.
#
# **Cut.** The parse gives a clause's core, which is its subject, its verb and what completes it, and the phrases that may
# stand around it. Rules list the other forms of a core or a noun phrase, such as the passive, or “the team's captain”. The
# [manual](../book/manual/paraphrase.md) has them all.
#
# **Search.** The model reads five examples and the input. Drafts then grow by a part at each step, and the six most
# probable go on. So the model chooses the order, the form, the agreement and the linking word. No draft may move a phrase
# past a word such as “not” or “each”, or put a pronoun ahead of what it points back to.
#
# **Hold back.** The confidence is a logistic regression on the draft's probability with and without the input in view, on
# its kind of change, and on whether a new parse finds the input's roles in it. It is fitted to the model-labelled drafts in
# `studies/paraphrase/drafts.csv`, which are of other sentences than those tested.

# %%
sure = marks[marks.confidence.notna()]
groups = sure.groupby(["experiment", "system"], sort=False)
frame = groups.agg(read=("good", "size"), promised=("confidence", "sum"), good=("good", "sum")).round().astype(int)
table(
    frame.rename_axis(["in", "system"]),
    "How many good answers the confidences promise, and the labels find",
    labels=labels,
)

# %%
ours_twice = twice.id.isin(published.rows("labels", system="steered", experiment="general").id)
say(f"""The limit of 0.8 aims at nine good answers in ten. A lower one gives more
    answers, and worse. Of our search's {ours_twice.sum()} answers on general sentences that were read twice, the first reader finds
    {first_good[ours_twice].sum()} good, and the second {second_good[ours_twice].sum()}.""")

# %% [markdown]
# The [manual](../book/manual/paraphrase.md) has an example of each kind of change that follows.

# %%
by_rule = sure[sure.system == "steered"].groupby("rule").good.agg(read="size", good="sum")
table(by_rule.sort_values("read", ascending=False), "The answers of our search in both runs, by their kind of change")

# %%
datasets = published.scores(experiment="general").dataset.unique().tolist()
display.score_table(published, "general", "answered", systems=["steered", "smaller", "front"], datasets=datasets)

# %%
display.score_table(published, "general", "tree_distance")

# %% [markdown]
# ## Where we depart from the paper
#
# | difference | likely effect |
# |---|---|
# | We have about a quarter of its training captions. | A weaker generator, so the method and P1 may fare worse here than with the authors' model. |
# | Sent2Vec is trained on the same captions, with listed bigrams and no n-gram dropout. | A weaker ranking than a large pretrained one, though one that fits the domain. |
# | Only new orders are ranked. The paper searches every permutation. | With the input's own order, the first choice would often be a copy, which is no paraphrase. |
# | Past `max_orders`, we try the orders nearest to the input's. | Small: by default it touches only inputs with over five phrases. |
# | The second part of P3 counts only inputs with two noun phrases, whose candidates are few enough to read them all. | Its share is a lower bound. |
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
# - Allal, Lozhkov, Bakouch, Blázquez et al. (2025). SmolLM2: When Smol Goes Big – Data-Centric Training of a Small Language Model. *arXiv preprint arXiv:2502.02737*.
# - Angelopoulos, Bates, Fannjiang, Jordan et al. (2023). Prediction-Powered Inference. *Science*.
# - Bowman, Vilnis, Vinyals, Dai et al. (2016). Generating Sentences from a Continuous Space. *Proceedings of CoNLL*.
# - Chen, Fang, Lin, Vedantam et al. (2015). Microsoft COCO Captions: Data Collection and Evaluation Server. *arXiv preprint arXiv:1504.00325*.
# - He, Gao, Chen (2023). DeBERTaV3: Improving DeBERTa using ELECTRA-Style Pre-Training with Gradient-Disentangled Embedding Sharing. *Proceedings of ICLR*.
# - Liu, Mou, Meng, Zhou et al. (2020). Unsupervised Paraphrasing by Simulated Annealing. *Proceedings of the 58th Annual Meeting of the Association for Computational Linguistics*.
# - Miao, Zhou, Mou, Yan et al. (2019). CGMH: Constrained Sentence Generation by Metropolis-Hastings Sampling. *Proceedings of AAAI*.
# - Miller (1995). WordNet: A Lexical Database for English. *Communications of the ACM*.
# - Pagliardini, Gupta, Jaggi (2018). Unsupervised Learning of Sentence Embeddings using Compositional n-Gram Features. *Proceedings of NAACL*.
# - Pawlik, Augsten (2016). Tree Edit Distance: Robust and Memory-Efficient. *Information Systems*.
# - Sugiura, Nishida, Nakayama (2020). 名詞句の並び替えによる教師なし言い換え生成の検討 [A Study of Unsupervised Paraphrase Generation by Reordering Noun Phrases]. *Proceedings of the 26th Annual Meeting of the Association for Natural Language Processing*.
# - Sun, Zhou (2012). Joint Learning of a Dual SMT System for Paraphrase Generation. *Proceedings of the 50th Annual Meeting of the Association for Computational Linguistics (Volume 2: Short Papers)*.
