# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Phrase tags in statistical translation
#
# Hierarchical phrase-based translation learns its rules with no knowledge of grammar. Would it translate Japanese
# better if the noun and verb phrases were marked in its input? A paper at the 2012 meeting of the Association for
# Natural Language Processing tried that, and reported that it does worse. (Our copy's title and authors are not
# legible, so we cite it by venue, year and subject.) This chapter rebuilds the whole system, checks it against Moses,
# repeats the comparisons on public data, and looks for a better use of the phrases. The score is BLEU
# ([Papineni et al., 2002](#References "papineni2002bleu")): from 0 to 100, by the runs of up to four words that a translation shares with a person's.

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = "sample"  # sample, quick or paper (default 'sample')
seeds = None  # a list of whole numbers (default [1]; paper [1, 2, 3])
out_dir = None  # the records go in its folder tagged_mt (default 'out')
experiments = None  # main, span, tag_sets, phrase_based, controls, proposals, attribution, moses (default ['main', 'phrase_based', 'moses']; quick ['main', 'moses']; paper all)
systems = None  # baseline, tagged, improved; in moses, hiero and phrase-based (default all)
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
test_size = None  # the most pairs in a test set that is held out (default 10000; quick 2000)
long_train_size = None  # the most training pairs of the long corpus (default 50000)
long_test_size = None  # the most test pairs of the long corpus (default 1251)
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
order = None  # of the language model (default 5)

# Search and tuning.
span = None  # source tokens that one rule may cover (default 10)
spans = None  # those that the experiment span tries (default [10, 11, 12, 13, 14])
pop_limit = None  # items built for each span (default 100)
rule_limit = None  # translations tried for each source side (default 20)
stack = None  # phrase-based: hypotheses kept for each number of tokens covered (default 200)
distortion_limit = None  # phrase-based: the longest jump (default 6)
tuning_rounds = None  # of k-best MIRA (default 3; quick and paper 6)
n_best = None  # the length of tuning's lists (default 100)
threads = None  # they do not change the results (default None)

# The comparison with Moses.
moses_corpus = None  # small_parallel_enja, or sample (default 'sample'; quick and paper 'small_parallel_enja')
moses_tuning_pop_limit = None  # the pop limit while the experiment moses is tuned (default 100; quick 200; paper 1000)

# %%
import kugiri
from kugiri import display as show
from kugiri.studies.tagged_mt import chapter, figures, further, parity

study = kugiri.study("tagged_mt", globals())
# To score a system of your own here, call study.add: see “Add a system” below.
results = study.run()

# %% tags=["remove-input"]
show.banner(results)

# %% tags=["remove-input"]
chapter.summary(results)

# %%
figures.gains_by_corpus(results)

# %% tags=["remove-input"]
show.verdicts(results, study.claims, digits=2)

# %% tags=["remove-input"]
show.added_systems(results)

# %% tags=["remove-input"]
show.own_outputs(results)

# %% tags=["remove-input"]
chapter.statistics(results)

# %% [markdown]
# ## The method
#
# The whole system trains in one call. This toy one learns from the model-written pairs that ship with the package,
# which come with their parses, and is not tuned. From so few pairs, expect broken English.

# %% tags=["live"]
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


examples = read_pairs("train.tsv")
toy = Translator.train(examples, tags=["NP", "VP"], aligner="fast_align", order=3)
print(f"{toy.report.rules:,} rules from {toy.report.pairs} pairs")
for parse, reference in read_pairs("test.tsv")[:2]:
    ((best,),) = toy.n_best([parse], n=1)
    print(*best.source)
    print(f"  {best.text}  (reference: {reference})")

# %% [markdown]
# ### Tagging
#
# A *bunsetsu* is a content word with the function words that follow it, and each depends on a later one, its head.
# Call a stretch of bunsetsu in which each depends on the very next a *run*:
#
# $$
# b_i, \dots, b_j \text{ lie in one run} \iff \mathrm{head}(b_k) = b_{k+1} \text{ for all } i \le k < j
# $$
#
# A run with a verb or an auxiliary is a VP, and any other run with a noun is an NP. Particles and symbols at its end
# stay outside the tags, and what is left must have two words or more. Our parser, GiNZA, needs two allowances on the
# paper's examples: a bunsetsu that depends on the one just before it stays in that run, and ので ("because") counts as
# a particle. In the code, `starts` holds each bunsetsu's first word, and `pos` each word's part of speech.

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
# That is the paper's first example. The library gives the same tags for all five, and for every other parse that
# ships.

# %% tags=["live"]
for fields in parses.values():
    assert [tag_runs(**fields)] == tag_phrases([Parse(**fields)]), fields["words"]

# %% [markdown]
# Here are the five, with the paper's tags beside ours.

# %%
chapter.tagging(results)

# %% [markdown]
# Two examples differ, and in both ours is what the rule gives. In the fourth, 駅に急いで戻った ("hurried back to the
# station") is a run with a verb, and the paper does not say why it has no tags. In the fifth, GiNZA makes
# 他端部が ("the other end") depend on the very next bunsetsu, so subject and verb are one run. The paper's parser,
# CaboCha, must have seen a break there.
#
# ### Translating
#
# Hiero ([Chiang, 2007](#References "chiang2007hiero")) starts from sentence pairs whose words are aligned by a set of links $A$. A Japanese
# span $I$ and an English span $J$, of up to ten tokens each, are a *phrase pair* if a link joins them and no link
# leaves them:
#
# $$
# A \cap (I \times J) \neq \emptyset \qquad \text{and} \qquad i \in I \iff j \in J \quad \text{for all } (i, j) \in A
# $$
#
# Our example is a model-written pair, with model-written links between its words. The tags come in afterwards, and
# have no links. The cell prints every partner of *new shoes*.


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
# There are several because a token with no link may lie on either side of an edge. Every phrase pair is a rule, and
# cutting one or two smaller pairs out of it gives rules with gaps, which can reorder:
#
# $$
# X \to \langle\, X_1 \text{ で } X_2 \text{ 買っ た},\ \text{bought } X_2\ X_1 \,\rangle
# $$
#
# Here で marks $X_1$ as the place, $X_2$ is the object, and 買っ た is "bought". A gap replaces two Japanese tokens or
# more, and two gaps neither touch in the Japanese nor overlap in the English. A rule with gaps keeps a linked word,
# and has five Japanese symbols at most.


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
# Trained on this one pair with the same links, the library learns just these rules. It borrows the toy's language
# model, since one sentence is too few to estimate one.

# %% tags=["live"]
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
# The decoder covers a sentence with such rules, glues the pieces together from left to right, and looks for the
# derivation $d$ with the highest score:
#
# $$
# \mathrm{score}(d) = w_{\mathrm{LM}} \log p_{\mathrm{LM}}\big(e(d)\big) + \sum_{r \in d} \sum_k w_k\, h_k(r)
# $$
#
# Here $e(d)$ is the English, and $p_{\mathrm{LM}}$ a Kneser-Ney language model ([Heafield et al., 2013](#References "heafield2013kenlm")). The
# features $h_k$ of a rule $r$ are the logarithms of its relative frequency and its lexical weight in both directions,
# and counts of words, rules and glue. The weights $w$ are tuned for BLEU by k-best MIRA ([Cherry and Foster, 2012](#References "cherry2012mira")).
#
# The two systems share one alignment, made from the untagged text by eflomal ([Östling and Tiedemann, 2016](#References "ostling2016eflomal")). The tags are
# then put in, and stay unaligned. From there on a tag is an ordinary token, and counts against every limit of length.
# Here is our example again, as eflomal aligns it among the pairs that ship with the package:

# %%
figures.alignment(results)

# %% [markdown]
# Below, each system translates it. Each bar is a rule: it lies over the tokens that it covers, and shows its
# English side. `[X,1]` and `[X,2]` are filled by the bars under it, taken from the left. A dashed bar holds a tag
# without its partner. `improved`, which is described further on, has moved the Japanese words first.

# %%
figures.derivations(results)

# %% [markdown]
# The same derivations as lists, from the top rule down:

# %%
chapter.explore_derivations(results)

# %% [markdown]
# ## The paper's tables beside ours

# %% [markdown] tags=["our-data"]
# None of the paper's three corpora is public. In the book's run, Tatoeba stands in for two: its sentences with one predicate for the
# simple corpus, and the rest, as far as they go, for the compound and complex one. Sentences of 20 to 40 English words
# from Wikipedia's articles on Kyoto stand in for the patents. Where we make the split, no test sentence, Japanese or
# English, is in training or tuning, and Kyoto's sets share no article.

# %% tags=["remove-input"]
chapter.setup(results)

# %% [markdown]
# ### Do the tags help? (T1)
#
# The corpora differ from the paper's, so compare the gains and not the levels. Each seed is one tuning, and an interval
# resamples both the test sentences and the seeds. *Detectable* is the smallest gain or loss that the comparison would
# find four times in five. The paper reports BLEU alone. The menu also has chrF, which matches characters, and RIBES
# ([Isozaki et al., 2010](#References "isozaki2010ribes")), which looks chiefly at word order.

# %%
chapter.table6(results)

# %% tags=["remove-input"]
chapter.reading_of_table6(results)

# %% [markdown]
# ### Would a reader see a difference? (T2)
#
# The authors read 20 pairs of outputs from a corpus, and preferred neither system. That takes a person. After a run of
# your own, write a blind sheet:
#
# ```python
# from kugiri.studies.tagged_mt import export_sheet
#
# export_sheet("out/run", "sheet.csv")
# ```
#
# Put `A`, `B` or `same` under `better`, for 30 rows or more of a corpus. Then run again with `-p sheet sheet.csv`, and
# your counts appear here with a verdict.

# %%
chapter.readings(results)

# %% [markdown]
# ### What do the rules make of the tags? (T3)
#
# The hope was for rules that follow whole phrases. But an unaligned token may join whichever rule lies next to it, so
# nothing keeps a tag with its partner. A rule reads Japanese `|||` English. Of the particles, は marks the topic, が the
# subject and を the object; の is "of", and に is "to" or "at". After a verb, た marks the past and て いる a lasting
# state. だ and です are "is", 私 is "I", and 彼 is "he", which ら makes plural.

# %%
chapter.table11(results)

# %% [markdown]
# ### Do the tags use up the span? (T4)
#
# A rule covers at most `span` tokens, tags included. A longer sentence must be cut into pieces, and glue cannot
# reorder them. The table shows the tokens that the tags add. The number of pieces also follows the weight that
# tuning gives to glue, so it can move either way.

# %%
chapter.usage(results)

# %% [markdown]
# If that is the harm, a longer span should undo some of it. These systems keep the weights that were tuned at span 10.
# Spans 10 and 14, which judge the claim, have every tuning, and the others have the first.

# %%
chapter.table12(results)

# %% tags=["remove-input"]
chapter.reading_of_table12(results)

# %% [markdown]
# ### Are both kinds of tag better than one? (T5)

# %%
chapter.table13(results)

# %% [markdown]
# ### Do the tags help a phrase-based system? (T6)
#
# A phrase-based decoder has no rules with gaps. It writes the English from left to right, takes the Japanese phrases in
# any order within a jump of 6 tokens, and learns which phrases tend to swap. Ours has the settings of Moses, which the
# paper used.

# %%
chapter.table14(results)

# %% tags=["remove-input"]
chapter.reading_of_table14(results)

# %% [markdown]
# ## The controls
#
# ### Is the baseline a real one?
#
# A loss means little if the system is broken. So the same code also runs with the settings of Moses
# ([Koehn et al., 2007](#References "koehn2007moses")) on a corpus where Moses was measured: 50,000 short pairs, with 500 to test. Hiero is aligned
# by eflomal, and the phrase-based system by fast_align ([Dyer et al., 2013](#References "dyer2013fastalign")).

# %%
parity.beside_moses(results)

# %% tags=["remove-input"]
parity.reading(results)

# %% [markdown]
# The rules differ in number because the alignments differ. Moses' own alignments do not ship with the project, so
# the table has ours, though the phrase-based target was set for Moses' alignment. The project's tests start from Moses'
# files where they are present, and check the counts of rules, the untuned BLEU and that target.
# [The manual](../book/manual/translation.md) gives those results.
#
# ### Why do the tags do what they do?
#
# A tag does three things. It says where a phrase is, it takes up room, and it has to be covered by some rule. Each
# control removes one of these, on the long sentences. Each system here is tuned once, so the intervals leave out the
# chance in tuning.
#
# - `random places`: the same tags round as many words, but anywhere in the sentence. They take the same room, and say
#   nothing.
# - `free of limits`: tags count against no limit of length, in extraction or in decoding.
# - `no charge`: the decoder may skip a tag. Otherwise a tag with no rule costs as much as an unknown word, so the decoder
#   takes a poor rule that covers the tag over a good one that does not.

# %%
further.controls(results)

# %% tags=["remove-input"]
further.reading_of_controls(results)

# %%
further.usage_in_controls(results)

# %% [markdown]
# ### Did tuning settle?
#
# A system whose curve is still climbing was stopped too soon. Where the curves swing, tuning has not settled, and
# small differences between systems mean little. Each round starts from the best weights so far, and we
# keep those of the best round. A step that makes the translations far too long is halved, since MIRA does not come back
# from one on long sentences.

# %%
figures.tuning(results)

# %% tags=["remove-input"]
chapter.remarks(results)

# %% [markdown]
# ## Going further
#
# The authors leave three proposals:
#
# - `matched rules`: drop every rule with an unmatched tag. A lone tag then has no rule, so it is skipped at no charge. Compare
#   it with `no charge`.
# - `English tags`: in training, tag the English words that a phrase is linked to, and link the tags. The language model
#   sees them, and the output does not.
# - `longest phrases`: tag each whole dependent of the main predicate. As in a run, the nearest one shares its VP.
#
# Ours add no token at all. Each can use the paper's `runs`, or `nested` phrases: one for each bunsetsu, with all that
# depends on it.
#
# - `soft`: the decoder gets features for how each span that it uses lies against the phrases, and tuning weighs them
#   ([Marton and Resnik, 2008](#References "marton2008soft")).
# - `preordered`: the phrases are moved into English order before translation ([Jehl et al., 2014](#References "jehl2014preordering")).
#
# For preordering, a phrase's *parts* are the phrases directly inside it, and its other words. A logistic model learns
# from the alignment the probability $p(a, b)$ that English puts part $b$ before an earlier part $a$. It sees their
# kinds, head words, closing particles and neighbours. Each phrase then takes the order $\pi$ with the highest
#
# $$
# \sum_{a < b,\ \pi(b) < \pi(a)} \big(p(a, b) - \tfrac12\big)
# $$
#
# among those that swapping neighbouring blocks can reach. A phrase moves whole, however long it is, so the span limit no
# longer decides how far a verb can travel. The rules are then learned from the reordered Japanese.
#
# We chose on development pairs of the complex corpus, apart from those used for tuning, with one tuning each.

# %%
further.proposals(results)

# %% tags=["remove-input"]
further.reading_of_proposals(results)

# %% [markdown]
# ### The improved system
#
# It shares the baseline's alignment, language model, limits and tuner.

# %%
further.improved(results)

# %% tags=["remove-input"]
further.reading_of_improved(results)

# %% [markdown]
# Preordering is itself a change, so the baseline gets it too. `no phrases` has the same model, search and parts of
# speech, but each word is a part by itself. What lies between it and `improved` is due to the phrases. Each is tuned
# once.

# %%
further.attribution(results)

# %% tags=["remove-input"]
further.reading_of_attribution(results)

# %% [markdown]
# ## Where this differs from the paper
#
# | Departure | Its likely effect |
# |---|---|
# | Tatoeba and Kyoto, with fewer complex and long pairs than the paper had. | The levels of BLEU are not comparable. Patents repeat long stock phrases, so they may lose more to a short span than Kyoto's articles do. |
# | GiNZA for CaboCha. A bunsetsu that depends on its left neighbour joins it, a comma stays with the words before it, ので ("because") counts as one particle, and a single bunsetsu is a run. These were fitted to the five examples. | Some tags lie elsewhere. Errors of parsing move the tagged system towards `random places`. |
# | eflomal for the aligner GIZA++, and one alignment for all seeds. | Both systems share it, so it moves their levels more than their gap. The intervals leave out the chance in aligning. |
# | Our decoder for the paper's, Joshua. It shares each phrase's count among its rules, as Moses does, and is tuned on 500 sentences where the paper has 1,000 or 2,000. | More chance in tuning. The seeds change only the order in which MIRA visits those 500, so the intervals leave out the choice of them, and are somewhat too narrow. |
# | A tag that no rule covers is charged as an unknown word, and left out of the English. The paper does not say. | `no charge` measures it. |
# | Left open by the paper: a language model of order 5, phrases of up to 10 tokens a side, and 5 source symbols in a rule with gaps. Its tables show that the span was 10, and that rules could begin and end in unaligned tokens. | Tighter limits would cost the tagged system more. `free of limits` shows the other extreme. |
# | Table 14 on simple sentences. The paper does not name its corpus. | Its baseline of 11.01 is nearest to that of its simple sentences. |
# | sacreBLEU's and NLTK's scores, on lower-case English words. | The same for every system. |

# %% [markdown]
# ## Add a system
#
# A system is a function of the training data and a seed. It returns a function from a list of items to a list of
# outputs. Here the training data is a list of Japanese and English pairs, with spaces between the words; `train.dev`
# has the pairs to tune on. An item is a Japanese sentence, split in the same way, and an output is its English. This
# one is a translation memory: it answers with the English of the nearest training sentence. The cell tries it on the
# tiny sample, so it runs anywhere, and its figures support no conclusion.


# %% tags=["own-run"]
def memory(train, seed):
    def nearest(sentence):
        words = set(sentence.split())
        return min(train, key=lambda pair: len(words ^ set(pair[0].split())))[1]

    return lambda sentences: [nearest(sentence) for sentence in sentences]


trial = kugiri.study("tagged_mt", experiments="main", systems=["baseline"])
trial.add("memory", memory)
mine = trial.run()
show.table(mine.compare("memory", "baseline"))

# %% [markdown]
# Every figure in the chapter is a matplotlib `Figure`, to retitle, restyle, or keep with
# `figure.savefig("mine.pdf")`.

# %% tags=["own-run"]
figure = show.score_plot(mine)
figure.suptitle("A translation memory, on the sample")
figure

# %% [markdown]
# To put it in this chapter's own tables and plots, add it to the chapter's study, and run their cells again:
#
# ```python
# study.add("memory", memory)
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
# **3. Tag only the noun phrases.** Claim T5 compares both kinds of tag with NP alone. Write `only(kind, tokens)`,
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
# Each added token takes room in a rule and in the decoder's span, which is the cost that claim T4 is about.
#
# </details>

# %% [markdown]
# You can also change the study itself, as in `kugiri run tagged_mt --profile quick -p experiments main -p span 5`:
# see which of the three systems loses least to so short a span, or set `train` to a table of your own, with the
# columns `ja` and `en`. [The manual](../book/manual/translation.md) shows how to use the translator alone, on raw
# Japanese.

# %% tags=["remove-input"]
show.provenance(results)

# %% [markdown] tags=["remove-cell"]
# ## References
#
# - Cherry, Foster (2012). Batch Tuning Strategies for Statistical Machine Translation. *Proceedings of NAACL*.
# - Chiang (2007). Hierarchical Phrase-Based Translation. *Computational Linguistics*.
# - Dyer, Chahuneau, Smith (2013). A Simple, Fast, and Effective Reparameterization of IBM Model 2. *Proceedings of NAACL-HLT*.
# - Heafield, Pouzyrevsky, Clark, Koehn (2013). Scalable Modified Kneser-Ney Language Model Estimation. *Proceedings of ACL (Volume 2: Short Papers)*.
# - Isozaki, Hirao, Duh, Sudoh et al. (2010). Automatic Evaluation of Translation Quality for Distant Language Pairs. *Proceedings of EMNLP*.
# - Jehl, de Gispert, Hopkins, Byrne (2014). Source-side Preordering for Translation using Logistic Regression and Depth-first Branch-and-Bound Search. *Proceedings of EACL*.
# - Koehn, Hoang, Birch, Callison-Burch et al. (2007). Moses: Open Source Toolkit for Statistical Machine Translation. *Proceedings of the 45th Annual Meeting of the Association for Computational Linguistics*.
# - Marton, Resnik (2008). Soft Syntactic Constraints for Hierarchical Phrased-Based Translation. *Proceedings of ACL-08: HLT*.
# - Papineni, Roukos, Ward, Zhu (2002). BLEU: a Method for Automatic Evaluation of Machine Translation. *Proceedings of ACL*.
# - Östling, Tiedemann (2016). Efficient Word Alignment with Markov Chain Monte Carlo. *The Prague Bulletin of Mathematical Linguistics*.
