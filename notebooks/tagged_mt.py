# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Phrase tags in translation
#
# A statistical translator learns its rules from pairs of sentences, and knows no grammar. Would it translate Japanese
# better if the noun and verb phrases were marked for it, by *tags* such as `<NP>` and `</NP>`? A Japanese paper ([2012](#References "anlp2012tags")) tried that on two kinds of
# translator. A *phrase-based* one translates runs of words, and *jumps* about in the Japanese to put them in English
# order. A *hierarchical* one has rules with gaps, such as “bought X at Y”, which other rules fill. One of its rules may
# cover only so many words, and that limit is its *span*.
#
# This chapter rebuilds both, checks them against the standard program for such translators, Moses, and repeats the trial
# on public data. The score is BLEU ([Papineni et al., 2002](#References "papineni2002bleu")): from 0 to 100, by the runs of up to four words that a
# translation shares with a person's. Beside it stands *chrF*, which does the same with runs of characters. Brackets hold
# a 95% interval.

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = None  # sample, quick or paper; quick if you name data (default 'sample')
seeds = None  # a list of whole numbers (default [1]; paper [1, 2, 3])
out_dir = None  # the records go in its folder tagged_mt (default 'out')
force = None  # replace what is in that folder, and keep no copy of it (default False)
experiments = None  # main, span, tag_sets, phrase_based, controls, bookkeeping, weak_baseline, proposals, future_work, attribution, rivals, neural, moses, german; and through_moses, which no profile has (default ['main', 'phrase_based', 'moses']; quick ['main', 'moses']; paper all)
systems = None  # baseline, tagged, improved; in moses, hiero and phrase-based; in neural, neural-plain, neural-tagged and neural-preordered (default all)
records = None  # a folder of records, or "published", to draw from instead of computing (default None)

# Data: a name from the catalogue, a table with the columns ja and en, or the stem of a .ja and a .en file.
train = None  # the pairs to learn from (default 'sample'; quick and paper 'tatoeba_jpn')
dev = None  # held out of `train` unless given (default None)
test = None  # likewise (default None)
encoding = None  # of your files (default 'utf-8')
tokenized = None  # True if spaces already mark the words in your files (default False)
alignment = None  # a Pharaoh file for `train` (default None)
corpora = None  # simple and complex (from Tatoeba), long (from Kyoto) (default ['simple', 'complex', 'long']; quick ['simple'])
train_size = None  # the most training pairs (default 100000; quick 15000)
dev_size = None  # the most pairs to tune on (default 500)
choice_size = None  # other development pairs, which the experiment proposals scores (default 2000)
test_size = None  # the most pairs in a test set that is held out (default 10000; quick 2000; paper 36000)
folds = None  # parts of the test set, each translated after a tuning of its own (default 1; paper 10)
long_train_size = None  # the most training pairs of the long corpus (default 50000; paper 30000)
long_test_size = None  # the most test pairs of the long corpus (default 1251; paper 5000)
sheet = None  # a filled-in A/B sheet, for the verdict on T2 (default None)
sheet_encoding = None  # as your spreadsheet saved it (default 'utf-8')

# The phrases of every system but the baseline.
tags = None  # NP, VP (default ['NP', 'VP'])
tag_penalty = None  # the charge for a tag that no rule covers (default 100.0)

# Rules and the language model.
max_phrase = None  # tokens on either side of an initial phrase (default 10)
max_words = None  # source tokens in a rule without gaps (default 10)
max_symbols = None  # source symbols in a rule with gaps (default 5)
max_gaps = None  # in a rule (default 2)
min_gap = None  # source tokens that a gap replaces (default 2)
prune = None  # drop most of the rules that one pair alone gave (default False)
order = None  # of the language model (default 5)

# Search and tuning.
span = None  # source tokens that one rule may cover (default 10)
spans = None  # those that the experiment span tries (default [10, 11, 12, 13, 14])
pop_limit = None  # items built for each span (default 100)
rule_limit = None  # translations tried for each source side (default 20)
stack = None  # phrase-based: hypotheses kept for each number of tokens covered (default 200)
distortion_limit = None  # phrase-based: the longest jump (default 6)
long_jump = None  # the other such limit, at which phrase_based also judges T6 (default 20)
tuning_rounds = None  # the most rounds of k-best MIRA (default 3; quick 6; paper 20)
patience = None  # tuning stops once so many rounds leave BLEU flat (default None; paper 2)
n_best = None  # the length of tuning's lists (default 100)
threads = None  # they do not change the results (default None)
weak_train_size = None  # the training pairs of the experiment weak_baseline (default 8000)
neural_steps = None  # of training, for each network of the experiment neural (default 10; quick and paper 4000)
device = None  # cpu or cuda, for those networks (default 'cpu')

# The comparison with Moses.
moses_corpus = None  # small_parallel_enja, or sample (default 'sample'; quick and paper 'small_parallel_enja')
moses_tuning_pop_limit = None  # the pop limit while the experiment moses is tuned (default 100; quick 200; paper 1000)
moses_dir = None  # the folder of Moses' programs, for the experiment through_moses (default None)
moses_test_size = None  # the test sentences that it translates (default 1000)

# %% tags=["setup"]
import matplotlib as mpl
import pandas as pd

import kugiri
from kugiri import display
from kugiri.data import PAPER
from kugiri.display import menu, say, table

mpl.rcParams.update(display.STYLE)

study = kugiri.study("tagged_mt", globals())
# To score a system of your own here, call study.add: see “Add a system” below.
results = study.run()  # this run
published = kugiri.published("tagged_mt")  # the book's run, which the findings are about
labels = published.labels

# %% tags=["published"]
CORPORA = {
    "tatoeba-simple": "simple",
    "tatoeba-complex": "complex",
    "kyoto-long": "patent",
}  # each stands for the paper's
simple, complex_, long = (published.effect("T1", corpus) for corpus in CORPORA)
short_jumps, long_jumps = (published.effect("T6", f"jumps of {limit}") for limit in (6, 20))
assert max(simple.high, complex_.high, short_jumps.high) < 0 < long_jumps.high < long_jumps.paper.value / 2
assert long.verdict == "contradicted" and long.low < 0 < long.high
say(
    f"""The paper found that tags cost a hierarchical translator {-simple.paper.value:.2f} to {-complex_.paper.value:.2f}
    BLEU. **We too find a loss on simple sentences ({simple}) and complex ones ({complex_}), but none on long ones
    ({long}).** The first two kinds are from Tatoeba, a collection of everyday sentences, and the long ones from Wikipedia.""",
    f"""The paper also found that tags help a phrase-based translator, by {short_jumps.paper:.2f}. **In our runs they do not.**
    They cost {-short_jumps.value:.2f} when a phrase may jump six *tokens*, which are words or tags, and make no clear
    difference when it may jump twenty
    ({long_jumps}).""",
)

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
# The whole system trains in one call. This toy one learns from a few model-written pairs that ship with the package, so
# expect broken English. A translation draws itself: each box is a rule, with the Japanese above the English, and the
# boxes under it fill its gaps, `[X,1]` and `[X,2]`. In a box, *f* is the foreign side and *e* the English. So p(e|f) is
# how often this Japanese became this English, p(f|e) is the reverse, and each *lex* is the same, estimated word by word.

# %% tags=["live", "hide-input"]
import csv
import json
from itertools import combinations, pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory

from kugiri.data import SAMPLE
from kugiri.translation import Parse, Translator, tag_phrases

lines = (SAMPLE / "translation/parses.jsonl").read_text("utf-8").splitlines()
parses = {"".join(fields["words"]): fields for fields in map(json.loads, lines)}


def read_pairs(name):
    with (SAMPLE / "translation" / name).open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(Parse(**parses[row["ja"]]), row["en"]) for row in rows]


# %% tags=["live"]
examples = read_pairs("train.tsv")
toy = Translator.train(examples, tags=["NP", "VP"], aligner="fast_align", order=3)
parse = Parse(**parses["私の姉は駅の近くで新しい靴を買った。"])
toy.weights["glue"] = -1.0  # prefer rules with gaps to joining pieces end to end
((best,),) = toy.n_best([parse], n=1)
best

# %% [markdown]
# ### Tagging
#
# A *bunsetsu* is a content word with the function words that follow it, and each depends on a later one, its head.
# Call a stretch of bunsetsu in which each depends on the very next a *run*:
#
# $$
# \mathrm{head}(b_k) = b_{k+1} \quad \text{for all } i \le k < j
# $$
#
# A run with a verb is a verb phrase, VP, and any other run with a noun is a noun phrase, NP. Particles and symbols at its
# end stay outside the tags, and what is left must have two words or more. In the code, `starts` holds each bunsetsu's
# first word, and `pos` each word's part of speech. It makes two [allowances for our parser](#Where-this-differs-from-the-paper).

# %% tags=["live", "method"]
NOUNS, VERBS = {"NOUN", "PROPN", "PRON", "NUM"}, {"VERB", "AUX"}
OUTSIDE = {"ADP", "SCONJ", "PART", "PUNCT", "SYM"}  # particles and symbols
BECAUSE = ["の", "で"]


def tag_runs(words, pos, starts, heads):
    breaks = [k for k in range(1, len(heads)) if heads[k - 1] != k and heads[k] != k - 1]
    tokens = []
    for start, stop in pairwise([0, *(starts[k] for k in breaks), len(words)]):
        end = stop
        while end > start and (pos[end - 1] in OUTSIDE or words[end - 2 : end] == BECAUSE):
            end -= 1
        held = set(pos[start:end])
        kind = "VP" if held & VERBS else "NP" if held & NOUNS else None
        if kind and end - start >= 2:
            tokens += [f"<{kind}>", *words[start:end], f"</{kind}>", *words[end:stop]]
        else:
            tokens += words[start:stop]
    return tokens


politics = parses["政治は国民の生活に深い関係を持っている。"]
print(*tag_runs(**politics))

# %% [markdown]
# That is the paper's first example. The folded cell checks that the library gives the same, for every parse that ships.

# %% tags=["live", "hide-input"]
for fields in parses.values():
    assert [tag_runs(**fields)] == tag_phrases([Parse(**fields)]), fields["words"]

# %% [markdown]
# ### Translating
#
# A translator starts from sentence pairs whose words are joined by a set of links $A$. A Japanese span $I$ and an
# English span $J$, of up to ten tokens each, are a *phrase pair* if a link joins them and no link leaves them:
#
# $$
# \begin{gathered}
# A \cap (I \times J) \neq \emptyset \\
# i \in I \iff j \in J \quad \text{for all } (i, j) \in A
# \end{gathered}
# $$
#
# The tags come in after the words are linked, and have no links of their own:

# %%
GLOSSES = {"私": "I", "の": "of", "姉": "sister", "は": "topic", "駅": "station", "近く": "near", "で": "at"}
GLOSSES |= {"新しい": "new", "靴": "shoes", "を": "object", "買っ": "buy", "た": "past"}
aligned = published.alignment
below, above = aligned.japanese.iloc[0].split(), aligned.english.iloc[0].split()
step = len(above) / len(below)
figure, axes = display.subplots(alt="Lines link the Japanese words to the English. No line reaches a tag.", height=1.9)
figure.set_figwidth(8.3)
for place, word in enumerate(above):
    axes.text(place + 0.5, 2.4, word, ha="center", va="center")
for place, token in enumerate(below):
    look = {"color": display.colour("tagged"), "size": "small"} if token.startswith("<") else {}
    axes.text((place + 0.5) * step, -0.45, token, ha="center", va="center", **look)
    axes.text((place + 0.5) * step, -1.1, GLOSSES.get(token, ""), ha="center", va="center", size="small")
for link in aligned.itertuples():
    axes.plot([(link.token + 0.5) * step, link.word + 0.5], [0, 2], color=display.colour("baseline"))
axes.set(xlim=(0, len(above)), ylim=(-1.4, 2.8))
axes.axis("off")
figure

# %% [markdown]
# The cell prints every partner of *new shoes* in that model-written pair, with model-written links.


# %% tags=["live", "method"]
def stretches(tokens):
    bounds = combinations(range(len(tokens) + 1), 2)
    return [range(start, stop) for start, stop in bounds if stop - start <= 10]


def phrase_pairs(source, target, links):
    for ja, en in product(stretches(source), stretches(target)):
        joined = any(i in ja and j in en for i, j in links)
        if joined and all((i in ja) == (j in en) for i, j in links):
            yield ja, en


shoes = parses["私の姉は駅の近くで新しい靴を買った。"]
source = tag_runs(**shoes)
target = "my sister bought new shoes near the station .".split()
word_links = [(0, 0), (2, 1), (4, 7), (6, 5), (8, 3), (9, 4), (11, 2), (12, 2), (13, 8)]
places = [i for i, token in enumerate(source) if not token.startswith("<")]
links = [(places[i], j) for i, j in word_links]  # moved past the tags

for ja, en in phrase_pairs(source, target, links):
    if target[en.start : en.stop] == ["new", "shoes"]:
        print(*source[ja.start : ja.stop], "|||", *target[en.start : en.stop])

# %% [markdown]
# There are several, because a token with no link may lie on either side of an edge. So nothing keeps a tag with its
# partner.
#
# A **phrase-based** translator uses these pairs as they are. It writes the English from left to right, and jumps about
# in the Japanese. A **hierarchical** one ([Chiang, 2007](#References "chiang2007hiero")) also cuts one or two smaller pairs out of each, which gives
# rules with gaps:
#
# $$
# \begin{aligned}
# X \to \langle\, &X_1 \text{ で } X_2 \text{ 買っ た},\\
# &\text{bought } X_2\ X_1 \,\rangle
# \end{aligned}
# $$
#
# Here で marks $X_1$ as the place, $X_2$ is the object, and 買っ た is "bought". A gap replaces two Japanese tokens or
# more, and gaps never touch. A rule with gaps keeps a linked word, and has five Japanese symbols at most. With its gaps
# filled, it may cover ten tokens of a sentence: that limit is the *span*.


# %% tags=["live", "method"]
def spell(tokens, whole, gaps):
    marks = {gap.start: f"[X,{number}]" for number, gap in enumerate(gaps, start=1)}
    shown = [at for at in whole if at in marks or not any(at in gap for gap in gaps)]
    return " ".join(marks.get(at, tokens[at]) for at in shown)


def extract_rules(source, target, links):
    found, linked = list(phrase_pairs(source, target, links)), {i for i, _ in links}
    for ja, en in found:
        inner = [(a, b) for a, b in found if set(a) <= set(ja) and set(b) <= set(en)]
        gaps = [(a, b) for a, b in inner if len(a) >= 2]
        cuts = [([], [])] + [([a], [b]) for a, b in gaps]
        for (ja1, en1), (ja2, en2) in combinations(gaps, 2):
            if ja1.stop < ja2.start and set(en1).isdisjoint(en2):
                cuts.append(([ja1, ja2], [en1, en2]))
        for ja_gaps, en_gaps in cuts:
            kept = set(ja).difference(*ja_gaps)
            if not ja_gaps or (kept & linked and len(kept) + len(ja_gaps) <= 5):
                yield spell(source, ja, ja_gaps), spell(target, en, en_gaps)


rules = set(extract_rules(source, target, links))
print(len(rules), "rules, such as")
for ja, en in sorted(rule for rule in rules if rule[1] == "bought [X,2] [X,1]")[:3]:
    print(ja, "|||", en)

# %% [markdown]
# The folded cell checks that the library learns just these rules from this pair.

# %% tags=["live", "hide-input"]
with TemporaryDirectory() as folder:
    toy.write_arpa(Path(folder, "english.arpa"))
    Translator.train(
        [(Parse(**shoes), " ".join(target))],
        tags=["NP", "VP"],
        alignment=[" ".join(f"{i}-{j}" for i, j in word_links)],
        language_model=Path(folder, "english.arpa"),
    ).write_rules(Path(folder, "rules.txt"))
    written = Path(folder, "rules.txt").read_text("utf-8").splitlines()
assert rules == {tuple(line.split(" ||| ")[:2]) for line in written}

# %% [markdown]
# To translate, a *decoder* covers the sentence with rules, and looks for the set $d$ with the highest score:
#
# $$
# \begin{aligned}
# \mathrm{score}(d) = {}&w_{\mathrm{LM}} \log p_{\mathrm{LM}}\big(e(d)\big) \\
# &+ \sum_{r \in d} \sum_k w_k\, h_k(r)
# \end{aligned}
# $$
#
# Here $p_{\mathrm{LM}}$ says how natural the English $e(d)$ is ([Heafield et al., 2013](#References "heafield2013kenlm")). The features $h_k$ of a rule
# are the logarithms of the four probabilities in its box, and some counts. The weights $w$ are *tuned* for BLEU on
# other sentences ([Cherry and Foster, 2012](#References "cherry2012mira")). Choose a sentence, and see the study's own systems translate it with
# and without tags:

# %%
steps_of = {
    "My sister bought new shoes …": published.rows("example", dataset="tatoeba-simple"),
    "Please drop in on us …": published.rows("paper_sentences", sentence=0, dataset="tatoeba-simple"),
    "I remembered I left my umbrella …": published.rows("paper_sentences", sentence=1, dataset="tatoeba-complex"),
}
panels = {}
for sentence, steps in steps_of.items():
    by_system = steps.groupby("system", sort=False)
    panels[sentence] = menu("translated with", {labels[name]: display.derivation(own) for name, own in by_system})
menu("The Japanese for", panels)

# %% [markdown] tags=["T1"]
# ## The paper's tables beside ours

# %% [markdown]
# None of the paper's three corpora is public. Tatoeba's sentences with one *predicate*, the verb or adjective that makes a clause, stand in for its simple ones, and
# the rest for its complex ones. Long sentences from Wikipedia's articles on Kyoto stand in for its patents.

# %% [markdown]
# Compare the gains and not the levels, since the text differs. *Detectable* is the smallest gain or loss that a
# comparison would find in BLEU four times in five.


# %%
def compared(title, records, experiment, system, over, paper=()):
    """A row for each of the paper's (name, before, after), and for each of ours."""
    rows = [
        {"on": f"the paper: {name}", "gain": display.Quantity(b - a, unit="BLEU", signed=True), over: a, system: b}
        for name, a, b in paper
    ]
    for gain in records.scores(system, over=over, metric="bleu", experiment=experiment, variant=None).itertuples():
        where = {"experiment": experiment, "dataset": gain.dataset, "variant": gain.variant}
        levels = {name: records.score(name, metric="bleu", **where).value for name in (over, system)}
        name = ", ".join(records.labels.get(key, key) for key in (gain.dataset, gain.variant) if key)
        in_chrf = records.gain(system, over, metric="chrf", **where)
        rows.append({"on": name, "gain": gain.text, **levels, "detectable": gain.detectable, "gain in chrF": in_chrf})
    return table(pd.DataFrame(rows), f"{title}, in BLEU", labels=records.labels, digits=2)


THEIRS = PAPER["tagged_mt"]
table_6 = [(name, row["baseline"], row["tagged"]) for name, row in THEIRS["hierarchical"].items()]
compared("Table 6: hierarchical translation", results, "main", "tagged", "baseline", table_6)

# %% [markdown] tags=["T6"]
# For its phrase-based translator, the paper does not say how far a phrase may jump. We judge its claim at Moses' default
# of 6 tokens, and again at 20. Each system is tuned at its own limit. Its phrases have up to 7 tokens, as in Moses.

# %%
table_14 = [("corpus not stated", THEIRS["phrase_based"]["baseline"], THEIRS["phrase_based"]["tagged"])]
compared("Table 14: phrase-based translation", results, "phrase_based", "tagged", "baseline", table_14)

# %% tags=["published"]
level = published.score("baseline", metric="bleu", experiment="weak_baseline")
gain = published.gain("tagged", over="baseline", metric="bleu", experiment="weak_baseline")
size = published.rows("training", experiment="weak_baseline").train.iloc[0]
assert gain.high < 0
say(f"""The paper's baseline scores {THEIRS["phrase_based"]["baseline"]}, and tags might do more for a weak translator.
    Trained on {size:,} pairs, ours scores {level.brief}, and the tags still harm it: {gain}.""")

# %% [markdown]
# The paper shows two of its translations. Here are the same sentences from our systems.

# %%
panels = {}
for number, sentence in enumerate(THEIRS["translations"]):
    steps = published.rows("paper_sentences", sentence=number, dataset=f"tatoeba-{sentence['corpus']}")
    by = {
        "a person": sentence["reference"],
        "theirs, no tags": sentence["baseline"],
        "theirs, tags": sentence["tagged"],
    }
    by |= {f"kugiri, {labels[step.system]}": step.english for step in steps.itertuples()}
    seen = " Our training text has this sentence, which flatters our systems." if steps.trained_on.any() else ""
    panels[f"Table {9 + number}"] = table(
        pd.DataFrame(by.items(), columns=["by", "translation"]), sentence["japanese"] + seen
    )
menu("The sentence of the paper's", panels)

# %% [markdown]
# The [checks](#The-paper's-other-tables) have the other tables.
#
# ### Could it be length alone?
#
# BLEU has a penalty for output that is shorter than a person's translation. On short sentences, dropping a doubtful word
# gains about as much as that penalty costs, so a tuner that looks at BLEU alone can drift a tenth short. A difference in
# BLEU may then be no more than a difference in length. Our tuner holds each system to the right length.

# %%
lengths = published.scores(metric="length_ratio", dataset=list(CORPORA))
assert lengths.value.between(0.97, 1.03).all()
frame = lengths.pivot_table("value", "dataset", "system", sort=False).rename_axis("on")
table(frame, "The words of the test translations, over those of a person's", labels=labels, digits=3)

# %% [markdown]
# ## Why the tags cost what they do
#
# A tag does more than say where a phrase is. It is a token, so it gets into the translator's bookkeeping, in ways that
# the authors may not have meant or had.

# %%
lengths = published.rows("usage", experiment="phrase_based").groupby("system").tokens.mean()
say(f"The tags make the mean sentence {lengths['tagged'] / lengths['baseline'] - 1:.0%} longer.")

# %% [markdown]
# - They count against every **limit**: a phrase holds fewer words, and a jump passes fewer.
# - The model of **reordering** learns which phrases follow each other directly. With a tag between them, two neighbours
#   seem to be apart.
# - A tag that no phrase covers is **charged** as an unknown word, so a poor phrase that has it beats a good one without.
#
# We take these away from the phrase-based translator, the first two singly and then all three. Tags at **random
# places** take up the same room as the real ones, and say nothing.

# %%
display.score_plot(published, "bookkeeping", "bleu", over="baseline")


# %%
def against_no_tags(system, experiment, **where):
    return published.gain(system, over="baseline", experiment=experiment, **{"metric": "bleu", **where})


whole, freed, all_three = (
    against_no_tags(it, "bookkeeping") for it in ("tagged", "free of limits", "free, blind, no charge")
)
at_random = published.gain("random places", over="tagged", metric="bleu", experiment="bookkeeping")
assert whole.high < 0 < freed.high and whole.value / 2 < all_three.low and all_three.high < 0 and at_random.high < 0
say(f"""The controls have a run of their own, with three tunings. There, freeing the tags of the limits takes their effect from {whole.brief} to {freed.brief}, which is not clearly a loss.
    Taking all three costs away leaves {all_three}. **So bookkeeping accounts for most of the loss.** Tags at random places
    do worse than the real ones.""")

# %% [markdown]
# One cost stays in every row. A phrase that was seen with its tags in one place does not match the same words with their
# tags in another, so the translator has less to go on. Random tags recur less than real ones, and so pay more of this cost:
# doing better than they do does not show that the real ones teach any grammar.

# %%
by_moses = against_no_tags("tagged", "through_moses", variant="decoder=Moses")
by_kugiri = against_no_tags("tagged", "through_moses")
assert by_moses.high < 0 and by_kugiri.high < 0
say(f"""Our decoder is not the cause. We gave both models to Moses itself, with the first
    {published.settings("through_moses")["moses_test_size"]:,} test sentences and one tuning, which did not hold the length. There the tags change
    BLEU by {by_moses}, and with our decoder by {by_kugiri}. The two decoders give the same translation for
    {published.agreement.identical.mean():.0%} of them.""")

# %% [markdown]
# The [checks](#The-controls-in-full) have such controls for the hierarchical translator too.
#
# ## Going further
#
# ### Move the phrases, and add no token
#
# Japanese puts its verb last, and English early. So we use phrases to put the Japanese into English order before it is
# translated ([Jehl et al., 2014](#References "jehl2014preordering")). These are not the paper's phrases, which lie side by side. Ours are *nested*: each
# bunsetsu makes one, with all that depends on it. A phrase's *parts* are the phrases directly inside it, and its other words. A
# logistic model learns the probability $p(a, b)$ that English puts part $b$ before an earlier part $a$. Each phrase then
# takes the order $\pi$ with the highest
#
# $$
# \sum_{a < b,\ \pi(b) < \pi(a)} \big(p(a, b) - \tfrac12\big)
# $$
#
# A phrase moves whole, however long it is, so no limit decides how far a verb can travel. We chose this over the
# [authors' own proposals](#The-authors'-proposals) on development sentences.

# %%
figure, axes = display.subplots(alt="The change in BLEU from tags and from reordering, on each corpus.", height=2.8)
display.dot_plot(
    axes, published.scores(["tagged", "improved"], over="baseline", metric="bleu"), "dataset", labels=labels
)
axes.axvline(0, color=display.colour("baseline"))
axes.set_xlabel("change in BLEU, against no tags")
figure.legend()
figure

# %%
simple, complex_, long = (against_no_tags("improved", "main", dataset=corpus) for corpus in CORPORA)
runs = against_no_tags("preordered runs", "proposals", split="dev")
in_chrf = [against_no_tags("improved", "main", dataset=corpus, metric="chrf") for corpus in CORPORA]
assert (
    min(it.low for it in (simple, complex_, *in_chrf[:2])) > 0 and long.low < 0 < long.high and runs.low < 0 < runs.high
)
say(f"""These *phrases in English order* raise BLEU on simple sentences ({simple}) and complex ones ({complex_}), and chrF
    agrees. On long ones they make no clear difference ({long}). Nor does moving the paper's own phrases, on development
    sentences: {runs}.""")

# %% [markdown]
# That gain is over the paper's span of 10. A translator with no parser can also be let move words further. So we set the
# reordering one against a span of 20, and against the phrase-based translator with jumps of 20, on the same sentences.

# %%
display.score_table(published, "rivals", ["bleu", "chrf"])

# %%
simple, complex_ = (
    published.gain("improved", over="span of 20", metric="bleu", experiment="rivals", dataset=f"tatoeba-{kind}")
    for kind in ("simple", "complex")
)
levels = published.scores(metric="bleu", experiment="rivals").pivot_table("value", "dataset", "system")
assert (levels["span of 20"] > levels["jumps of 20"]).all()
assert simple.low < 0 < simple.value and complex_.low < 0 < complex_.value
say(f"""**Use a span of 20 first.** It scores above jumps of 20, and it needs no parser. Reordering leads it on
    simple sentences ({simple}) and on complex ones ({complex_}), but neither lead is clear of chance.""")

# %% [markdown]
# ### Does it still matter?
#
# Translators are neural now. A further experiment trains a small Transformer ([Vaswani et al., 2017](#References "vaswani2017attention")) on the simple
# sentences, with the Japanese plain, tagged, and in English order, and sets it beside the hierarchical translator. It is a
# yardstick that a laptop can train, and says little of today's large models. In this experiment, the hierarchical
# translator's tuner did not hold the length, and [the scores compare only with each other](#How-each-claim-is-measured).

# %%
NETWORKS = {"neural-plain": "baseline", "neural-tagged": "tagged", "neural-preordered": "improved"}
figure, axes = display.subplots(alt="Test BLEU against the CPU minutes of training.", height=4)
for network, system in NETWORKS.items():
    colour = display.colour(system)
    for _, run in published.rows("learning", system=network).groupby("seed"):
        axes.plot(run.cpu_minutes, run.bleu, ".-", color=colour, label=labels[network])
    grammar = published.rows("learning", system=system)
    axes.plot(grammar.cpu_minutes, grammar.bleu, "s", color=colour, label=f"hierarchical, {labels[system]}")
axes.set(xscale="log", xlabel="CPU minutes of training", ylabel="BLEU")
axes.set_xticks([2, 5, 10, 20], [2, 5, 10, 20])
axes.minorticks_off()
figure.legend()
figure

# %%
with_tags, reordered = (
    published.gain(it, over="neural-plain", metric="bleu", experiment="neural") for it in [*NETWORKS][1:]
)
in_bleu, in_chrf = (against_no_tags("neural-plain", "neural", metric=metric) for metric in ("bleu", "chrf"))
minutes = published.learning.groupby("system").cpu_minutes.max()
assert with_tags.low < 0 < with_tags.high and reordered.low < 0 < reordered.high and in_chrf.high < 0 < in_bleu.low
say(
    f"""**The paper's tags make no clear difference to the network**: {with_tags} BLEU. Nor do phrases in English order:
    {reordered}.""",
    f"""Against the hierarchical translator, with no tags in either, the network is ahead by BLEU ({in_bleu}) and behind
    by chrF ({in_chrf}), which matches characters. It trains for {minutes["neural-plain"]:.0f} CPU minutes, against
    {minutes["baseline"]:.0f}.""",
)

# %% [markdown]
# ### Another pair of languages
#
# Only the tags and the reordering know Japanese. Here is the translator with its default settings, on the 29,000 German
# and English image captions of Multi30k ([Elliott et al., 2016](#References "elliott2016multi30k")). Raw text goes in and readable text comes out, and the
# 1,000 test captions of 2016 are scored as sacreBLEU, the standard program for BLEU, does by default, so capitals count. By default it *prunes*: it drops
# most rules that one pair alone gave.

# %%
display.score_table(published, "german", ["bleu", "chrf"])

# %%
into_english, into_german = (
    published.gain("hiero", over="every rule", metric="bleu", experiment="german", dataset=f"multi30k-{direction}")
    for direction in ("de-en", "en-de")
)
assert into_english.low < 0 < into_english.high and into_german.low < 0 < into_german.high
say(f"Pruning makes no clear difference to BLEU: {into_english} into English, and {into_german} into German.")

# %% [markdown] tags=["our-data"]
# ## Exercises
#
# Each builds on the cells under “The method”, so run those first.
#
# **1. Find the ill-formed rules.** Write `well_formed(side)`, which says whether every tag in a rule's Japanese side
# has its partner. What share of our example's `rules` pass?

# %% tags=["live"]
# Write well_formed(side) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def well_formed(side):
#     marks = "".join(token for token in side.split() if token.startswith("<"))
#     return not marks.replace("<NP></NP>", "").replace("<VP></VP>", "")
#
#
# passed = [ja for ja, _ in rules if well_formed(ja)]
# print(f"{len(passed)} of {len(rules)} rules are well formed")
# assert well_formed("<NP> 日本 の [X,1] </NP>") and well_formed("[X,1] を 買っ た")
# assert not well_formed("</NP> の <VP>") and not well_formed("<NP> 駅 </VP>")
# ```
#
# The first and third sides in the assertions are from the paper's Table 11, whose authors propose to drop the rules
# that fail.
#
# </details>

# %% [markdown]
# **2. Count what the tags cost.** Extract the rules of the same pair without tags, from `shoes["words"]` and
# `word_links`. Write `without_tags(side)`, and find the untagged rules that have no counterpart among the tagged
# ones.

# %% tags=["live"]
# Write without_tags(side) here, and compare the two sets of rules.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def without_tags(side):
#     return " ".join(token for token in side.split() if not token.startswith("<"))
#
#
# plain = set(extract_rules(shoes["words"], target, word_links))
# lost = plain - {(without_tags(ja), en) for ja, en in rules}
# print(f"{len(plain)} rules without tags, {len(rules)} with them, {len(lost)} lost")
# assert ("新しい 靴", "new shoes") in plain - lost
# assert ("駅 の 近く で 新しい 靴 を 買っ た", "bought new shoes near the station") in lost
# ```
#
# The rule in the last line has nine words, so the tags among them push it past the limit of ten tokens.
#
# </details>

# %% [markdown]
# **3. Tag only the noun phrases.** The paper compares both kinds of tag with NP alone. Write `only(kind, tokens)`,
# which drops the other kind's tags, and check it against `tag_phrases` with `tags=["NP"]`. How many tokens does each
# kind add to the sentences in `parses`?

# %% tags=["live"]
# Write only(kind, tokens) here.

# %% [markdown]
# <details><summary>Solution</summary>
#
# ```python
# def only(kind, tokens):
#     return [t for t in tokens if not t.startswith("<") or t.strip("</>") == kind]
#
#
# words = sum(len(fields["words"]) for fields in parses.values())
# for kind in ("NP", "VP"):
#     ours = [only(kind, tag_runs(**fields)) for fields in parses.values()]
#     print(f"{kind} tags add {sum(map(len, ours)) / words - 1:.0%} to the length")
#     assert ours == tag_phrases([Parse(**f) for f in parses.values()], tags=[kind])
# ```
#
# Each added token takes room in a rule and in the decoder's span, which is the cost that the paper blames for its loss.
#
# </details>

# %% [markdown]
# ### Add a system
#
# A system takes the training pairs and a seed, and returns a function from Japanese sentences to English ones, each with
# spaces between its words. This one answers with the English of the nearest training sentence. It runs on the tiny sample,
# so its figures support no conclusion.


# %% tags=["own-run"]
def memory(train, seed):
    def nearest(sentence):
        words = set(sentence.split())
        return min(train, key=lambda pair: len(words ^ set(pair[0].split())))[1]

    return lambda japanese: [nearest(sentence) for sentence in japanese]


trial = kugiri.study("tagged_mt", experiments="main", systems=["baseline"])
trial.add("memory", memory)
mine = trial.run()
display.added_systems(mine)  # mine.compare("memory", "baseline") gives a data frame

# %% [markdown]
# To see it beside all of our systems, call `study.add` before `study.run()` at the top.
# [The manual](../book/manual/own-system.md) has the rest, and shows how to [use the translator alone](../book/manual/translation.md).

# %% [markdown] tags=["published", "checks"]
# # Checks on phrase tags
#
# These come from the same records as the [chapter](tagged_mt.ipynb).
#
# ## How each claim is measured
#
# A test set is cut into *folds*, and each is translated after a tuning of its own, on development sentences of its own.
# The folds then differ by the luck of both sets, and the interval is Student's t over them. The two sides of a
# comparison share their folds, and one alignment, made from the untagged text by eflomal
# ([Östling and Tiedemann, 2016](#References "ostling2016eflomal")). A third measure, RIBES ([Isozaki et al., 2010](#References "isozaki2010ribes")), looks chiefly at word order.
#
# We had seen results before we fixed this design. A first run, with one set to tune on and no hold on length, left T1,
# T4 and T5 open. From its spread we sized the test sets and the folds, and moved T4 from long sentences to complex
# ones, where it had shown a loss to shrink. We also mended the rule that ends a tuning after we had seen this run: it
# had stopped two of the tagged system's on complex sentences at their first weights, which overstated that loss.

# %%
display.statistics(study.claims)

# %%
earlier = [labels[name] for name, known in published.provenance.items() if "retired_measure" in known]
say(f"""These experiments are from that first run: {"; ".join(earlier)}. Their tuner did not hold the length, their test
    sets are smaller, and their BLEU splits words at hyphens and apostrophes, which raises it a little. Each seed is one
    tuning on the same sentences, so their intervals are somewhat too narrow. Compare their figures within an
    experiment only. No verdict rests on them.""")

# %% [markdown]
# Where we make the split, no test sentence, Japanese or English, is in training or tuning, and Kyoto's sets share no
# article. Its sentences have 20 to 40 English words.

# %% [markdown]
# A system keeps only the rules that the tuning and test sentences can use. That changes no translation.

# %%
training = published.rows("training", experiment="main")
sizes = training.groupby("dataset", sort=False)[["train", "dev", "test"]].first().astype(float)
counts = training.pivot_table("rules", "dataset", "system", sort=False).rename(columns=labels).add_prefix("rules, ")
frame = sizes.set_axis(["training pairs", "tuning pairs", "test pairs"], axis=1).join(counts)
table(frame, "What each system learned from", labels=labels, digits=0)

# %% [markdown]
# ## Is the baseline a real one?
#
# A loss means little if the system is broken. Given the same rules and weights, our hierarchical decoder and Moses
# ([Koehn et al., 2007](#References "koehn2007moses")) [write the same translations](speed.ipynb#The-translator-against-Moses). So the table below compares two alignments
# and two tunings, and not two decoders. It has Moses' settings, on 50,000 short pairs with 500 to test. The hierarchical
# systems are aligned by eflomal, and the phrase-based ones by fast_align ([Dyer et al., 2013](#References "dyer2013fastalign")).

# %%
MOSES = PAPER["moses"]
training = published.rows("training", experiment="moses")
rows = {}
for system, name in {"hiero": "hierarchical", "phrase-based": "phrase-based"}.items():
    tuned = published.score(system, metric="bleu", experiment="moses")
    untuned = published.rows("untuned", system=system).bleu.iloc[0]
    rows[f"{name}: BLEU"] = tuned, str(MOSES[system]["bleu"])
    rows[f"{name}: BLEU before tuning"] = f"{untuned:.2f}", str(MOSES[system]["untuned_bleu"])
    rows[f"{name}: rules"] = f"{training.rules[training.system == system].iloc[0]:,}", f"{MOSES[system]['rules']:,}"
rows["n-grams in the language model"] = f"{training.ngrams.mean():,.0f}", f"{MOSES['ngrams']:,}"
rows["its test perplexity"] = f"{training.perplexity.mean():.4f}", str(MOSES["perplexity"])
frame = pd.DataFrame(rows, ["kugiri", "Moses and KenLM"]).T.rename_axis("measure")
table(frame, "Each from its own alignment and its own tuning")

# %%
ahead, behind = (
    published.score(it, metric="bleu", experiment="moses").value - MOSES[it]["bleu"] for it in ("hiero", "phrase-based")
)
with_eflomal = published.score("phrase-based", metric="bleu", experiment="moses", variant="aligner=eflomal")
training = published.rows("training", experiment="moses").iloc[0]
assert behind < 0 < ahead
assert published.rows("untuned", system="phrase-based").bleu.iloc[0] < MOSES["phrase-based"]["untuned_bleu"]
say(f"""Our hierarchical translator is {ahead:.2f} BLEU above that of Moses, and our phrase-based one {-behind:.2f} below.
    Its gap starts with the alignment: it is behind before any tuning, and from Moses' own alignment
    [a test](../book/manual/translation.md) finds that our tuner reaches Moses' score. Aligned by eflomal, it scores {with_eflomal.brief}. Ours are means of three tunings. Moses was tuned once, so
    allow its figures a point of chance. Of the {training.test} test pairs, {training.overlap} have a Japanese or an
    English sentence that is also in training or tuning, which flatters both toolkits.""")

# %% [markdown]
# ### Did tuning settle?
#
# In the book's run, tuning goes on until two rounds together have gained less than 0.1 BLEU, or three for the
# phrase-based systems that try the tags, which climb in smaller steps. A claim is inconclusive if a tuning behind it ran out of rounds first. Each round
# starts from the best weights so far, and we keep those of the best round. A round counts for less if its output has the
# wrong length. On long sentences the length swings from round to round, so many tunings keep an early one, and all three
# systems may score a little under their best. Each line is one fold's tuning. Their levels
# differ because their sentences do.

# %%
panels = {}
rounds = published.rows("tuning", experiment=["main", "phrase_based"])
for keys, rows in rounds.groupby(["experiment", "dataset", "variant"], sort=False):
    figure, axes = display.subplots(alt="Development BLEU by round of tuning, from the default weights at round 0.")
    for (system, _), run in rows.groupby(["system", "seed"], sort=False):
        axes.plot(run["round"], run.bleu, ".-", color=display.colour(system), label=labels[system])
    axes.set(xlabel="round of tuning", ylabel="development BLEU")
    axes.locator_params(axis="x", integer=True)
    figure.legend()
    panels[", ".join(labels[key] for key in keys if key)] = figure
menu("The tuning of", panels)

# %% [markdown]
# ## The paper's other tables
#
# ### Are the tags the paper's?

# %%
rows = published.tagging
frame = {
    "the paper's tags": rows.paper,
    "kugiri's": rows.ours.mask(rows.ours == rows.paper, "the same"),
    "meaning (model-written)": [example["meaning"] for example in THEIRS["examples"]],
}
assert (rows.ours != rows.paper).tolist() == [False, False, False, True, True]
table(pd.DataFrame(frame), "The paper's five examples")

# %% [markdown]
# Two examples differ, and in both ours is what the rule gives. In the fourth, 駅に急いで戻った ("hurried back to the
# station") is a run with a verb, and the paper does not say why it has no tags. In the fifth, GiNZA makes
# 他端部が ("the other end") depend on the very next bunsetsu, so subject and verb are one run. The paper's parser,
# CaboCha, must have seen a break there.

# %% [markdown] tags=["T2"]
# ### Would a reader see a difference?
#
# The authors read 20 pairs of outputs from a corpus, and preferred neither system. That takes a person, so the claim stays
# untested until someone fills in [the blind sheet](../book/manual/translation.md).

# %%
frame = pd.DataFrame(THEIRS["pairwise"]).T.rename(columns=lambda name: name.replace("_", " ")).rename_axis("corpus")
table(frame, "The paper's Tables 7 and 8: outputs compared by a reader")

# %%
rows = published.scores("tagged", over="baseline", metric="bleu").itertuples()
alike = ", ".join(f"{row.identical:.0%} of the {labels[row.dataset]}" for row in rows)
say(f"Our two systems give the very same translation for {alike}.")

# %% [markdown] tags=["T3"]
# ### What do the rules make of the tags?
#
# The hope was for rules that follow whole phrases. A rule reads Japanese `|||` English. Of the particles, は marks the topic,
# が the subject and を the object; の is "of", and に is "to" or "at". After a verb, た marks the past and て いる a lasting
# state. だ and です are "is", 私 is "I", and 彼 is "he", which ら makes plural.

# %%
rows = published.rules.assign(tags=published.rules.ill_formed.map({False: "matched", True: "unmatched"}))
panels = {
    labels[corpus]: table(own[["tags", "rule", "uses"]], digits=0)
    for corpus, own in rows.groupby("dataset", sort=False)
}
menu("After Table 11: the short rules with tags that were used most, on", panels)

# %% [markdown]
# That some rule holds an unmatched tag is nearly certain, whatever the tags mark. The control is the same share with tags
# at random places: the real tags hold rules together only as far as their share is lower.

# %%
unmatched = {
    row.system: display.Quantity(row.value, row.low, row.high, "share") for row in published.ill_formed.itertuples()
}
assert unmatched["tagged"].low > unmatched["random places"].high
say(f"""The controls have an earlier and smaller run on long sentences, so their share differs from the claim's. There, {unmatched["tagged"]} of the rules used hold an unmatched tag, and with tags at random places
    {unmatched["random places"]} do. So this claim is nearly true by construction, and the real tags show no sign of
    holding rules together.""")

# %% [markdown] tags=["T4"]
# ### Do the tags use up the span?
#
# A hierarchical rule covers at most `span` tokens, tags included. A longer sentence is cut into pieces, which are glued
# from left to right.

# %%
USAGE = {
    "tokens": "source tokens",
    "tags": "tags among them",
    "rules": "rules used",
    "rules_with_tags": "rules that hold a tag",
    "ill_formed_rules": "rules with an unmatched tag",
    "pieces": "pieces glued left to right",
    "unknown_words": "words copied as unknown",
    "dropped_tags": "tags that no rule covered",
}
panels = {}
for corpus, rows in published.rows("usage", experiment="main").groupby("dataset", sort=False):
    means = rows.groupby("system", sort=False)[list(USAGE)].mean().T.rename_axis("in a mean test sentence")
    panels[labels[corpus]] = table(means, labels=labels | USAGE, digits=2)
menu("How the translations were built, on", panels)

# %% [markdown]
# If that is the harm, a longer span should undo some of it. Every row has the same tunings, made at span 10, and the
# same complex sentences. The claim can
# be judged only if there is a clear loss at span 10 to begin with.

# %%
spans = THEIRS["max_span"]
table_12 = zip(map("patents, span {}".format, spans["span"]), spans["baseline"], spans["tagged"], strict=True)
compared("Table 12: the span limit", published, "span", "tagged", "baseline", table_12)

# %%
shrinkage = published.effect("T4")
assert shrinkage.verdict == "reproduced"
say(f"""**A longer span does shrink the loss.** From span 10 to 14, the gap between the two systems moves by {shrinkage} in
    the tags' favour. On its patents, the paper has {shrinkage.paper:.2f}.""")

# %% [markdown] tags=["T5"]
# ### Are both kinds of tag better than one?

# %%
table_13 = [("simple", THEIRS["tag_sets"]["np_only"], THEIRS["tag_sets"]["np_and_vp"])]
compared("Table 13: NP tags alone, and with VP tags", published, "tag_sets", "tagged", "NP alone", table_13)

# %%
both = published.effect("T5")
assert both.high < 0
say(f"**No: adding the verb phrases' tags does harm**, {both} BLEU, where the paper has a gain of {both.paper:.2f}.")

# %% [markdown]
# ## The controls in full
#
# Each has the same seeds as the system that it is compared with. Tags that are free of the limits count neither in the length
# of a rule nor in a span or a jump. Where they are hidden from reordering, that model is the untagged system's. A tag that no
# rule covers otherwise costs as much as an unknown word.

# %%
display.score_table(published, "bookkeeping", over="baseline")

# %% [markdown]
# The hierarchical translator has limits and the charge too, but no model of reordering. Its controls run on the long
# sentences, where the paper tests its own explanation, the limit on a rule's span. They do not explain a loss on any other corpus.

# %%
display.score_table(published, "controls", over="baseline")

# %% [markdown]
# ## The authors' proposals
#
# The authors leave three ideas for later. Each gets the claims' own trial, in five folds of complex test sentences.
#
# - **Only rules with matched tags.** A lone tag then has no rule, so it is skipped at no charge.
# - **Tags in the English too.** In training, we tag the English words that a phrase is linked to. The language model sees
#   them, and the output does not.
# - **Tags on the longest phrases:** each whole dependent of the main predicate.

# %%
display.score_table(published, "future_work", ["bleu", "chrf"], over="baseline")

# %%
matched, in_english, longest = (
    published.gain(it, over="tagged", metric="bleu", experiment="future_work")
    for it in ("matched rules", "English tags", "longest phrases")
)
assert (published.scores(over="baseline", metric="bleu", experiment="future_work").high < 0).all()
assert max(matched.high, in_english.high) < 0 and longest.low < 0 < longest.high
say(f"""**All three lose to no tags by BLEU.** Two do worse than the paper's own tags: matched rules by {-matched.value:.2f}, and
    tags in the English by {-in_english.value:.2f}. The longest phrases do about as well as those: {longest}.""")

# %% [markdown]
# Our own ideas add no token. The phrases are **features** that tuning weighs ([Marton and Resnik, 2008](#References "marton2008soft")), or they are
# **reordered**. Either can use the paper's phrases or our nested ones.
# We chose on complex development sentences that were not tuned on, with one tuning each.

# %%
display.score_table(published, "proposals", over="baseline", split="dev")

# %%
rows = published.scores(over="baseline", metric="bleu", experiment="proposals", split="dev").set_index("system")
assert rows.index[rows.low > 0].tolist() == ["preordered nested"]
say("Only the nested phrases, reordered, are clearly above no tags, and those are what we chose.")

# %% [markdown]
# ### Phrases in English order
#
# The model of order sees the parts' kinds, head words, closing particles and neighbours, and searches the orders that
# swapping neighbouring blocks can reach. The alignment, language model, limits and tuner are the baseline's.

# %%
display.score_table(published, systems="improved", over="baseline")

# %% [markdown]
# Reordering is itself a change, so we also try it with each word as a part by itself. What lies between the two is due to the
# phrases. Both are tuned once, so these gains differ a little from those above.

# %%
display.score_table(published, "attribution", "bleu", over="no phrases")

# %%
rows = published.scores("improved", over="no phrases", metric="bleu", experiment="attribution")
words_alone = published.scores("no phrases", over="baseline", metric="bleu", experiment="attribution")
assert (rows.low > 0).all() and (words_alone.value < 0).all()
say("Moving single words gains nothing over leaving the order alone, and moving phrases beats it on every corpus.")

# %% [markdown]
# ## The networks
#
# Each is a Transformer over whole words from `torch.nn`, whose sizes the provenance gives. We chose them among ten
# recipes of about equal cost, by BLEU on untagged development sentences. That choice was made with 6,000 steps, and the
# study takes fewer to save time. A network translates greedily. Its rate of learning falls
# to nothing at the end, so an earlier point of its curve understates what a shorter run would reach. Its CPU minutes are its
# steps times the pace of a hundred timed ones. A hierarchical translator's are for aligning, one tuning, and extracting the rules that the tuning and test
# sentences can use.
# Parsing is counted for neither.

# %%
display.score_table(published, "neural", over="neural-plain")

# %% [markdown]
# ## Where this differs from the paper
#
# | Departure | Its likely effect |
# |---|---|
# | Tatoeba and Kyoto, with fewer complex and long pairs than the paper had. | The levels of BLEU are not comparable. Patents repeat long stock phrases, so they may lose more to a short span than Kyoto's articles do. |
# | GiNZA for CaboCha. A bunsetsu that depends on its left neighbour joins it, a comma stays with the words before it, ので ("because") counts as one particle, and a single bunsetsu is a run. These were fitted to the five examples. | Some tags lie elsewhere. Errors of parsing move the tagged system towards random tags. |
# | eflomal for the aligner GIZA++, and one alignment for all folds. | Both systems share it, so it moves their levels more than their gap. The intervals leave out the chance in aligning. |
# | Our decoder for the paper's, Joshua. It shares each phrase's count among its rules, as Moses does, and is tuned on 500 sentences (250 long ones) where the paper has 1,000 or 2,000. Our tuner holds the output's length. | More chance in tuning, which the intervals cover. |
# | A tag that no rule covers is charged as an unknown word, and left out of the English. The paper does not say. | Letting it skip them measures that. |
# | Left open by the paper: a language model of order 5, phrases of up to 10 tokens a side (7 in the phrase-based translator), and 5 source symbols in a rule with gaps. Its tables show that the span was 10, and that rules could begin and end in unaligned tokens. | Tighter limits would cost the tagged system more. Freeing the tags from them shows the other extreme. |
# | Table 14 on simple sentences. The paper names neither its corpus nor its limit on jumps. | Its baseline of 11.01 is nearest to that of its simple sentences. That is far under ours, so the chapter also tries a weak one. |
# | sacreBLEU's and NLTK's scores, on lower-case English words. | The same for every system. |

# %% [markdown] tags=["this-run"]
# ## All the scores, and their source

# %%
display.all_scores(results)

# %%
display.provenance(results)

# %% [markdown] tags=["remove-cell"]
# ## References
#
# - Cherry, Foster (2012). Batch Tuning Strategies for Statistical Machine Translation. *Proceedings of NAACL*.
# - Chiang (2007). Hierarchical Phrase-Based Translation. *Computational Linguistics*.
# - Dyer, Chahuneau, Smith (2013). A Simple, Fast, and Effective Reparameterization of IBM Model 2. *Proceedings of NAACL-HLT*.
# - Elliott, Frank, Sima'an, Specia (2016). Multi30K: Multilingual English-German Image Descriptions. *Proceedings of the 5th Workshop on Vision and Language*.
# - Heafield, Pouzyrevsky, Clark, Koehn (2013). Scalable Modified Kneser-Ney Language Model Estimation. *Proceedings of ACL (Volume 2: Short Papers)*.
# - Isozaki, Hirao, Duh, Sudoh et al. (2010). Automatic Evaluation of Translation Quality for Distant Language Pairs. *Proceedings of EMNLP*.
# - Jehl, de Gispert, Hopkins, Byrne (2014). Source-side Preordering for Translation using Logistic Regression and Depth-first Branch-and-Bound Search. *Proceedings of EACL*.
# - Koehn, Hoang, Birch, Callison-Burch et al. (2007). Moses: Open Source Toolkit for Statistical Machine Translation. *Proceedings of the 45th Annual Meeting of the Association for Computational Linguistics*.
# - Marton, Resnik (2008). Soft Syntactic Constraints for Hierarchical Phrased-Based Translation. *Proceedings of ACL-08: HLT*.
# - Papineni, Roukos, Ward, Zhu (2002). BLEU: a Method for Automatic Evaluation of Machine Translation. *Proceedings of ACL*.
# - Unidentified authors (2012). [On tagging noun and verb phrases for hierarchical statistical translation from Japanese to English]. *Proceedings of the 18th Annual Meeting of the Association for Natural Language Processing*.
# - Vaswani, Shazeer, Parmar, Uszkoreit et al. (2017). Attention Is All You Need. *Advances in Neural Information Processing Systems*.
# - Östling, Tiedemann (2016). Efficient Word Alignment with Markov Chain Monte Carlo. *The Prague Bulletin of Mathematical Linguistics*.
