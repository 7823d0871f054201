# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Speed
#
# This page times the library beside the programs that you might use instead, its *peers*: gensim for word vectors, a plain
# PyTorch loop for the paraphraser's training, and Moses for translation. It is the faster in each of those three.
#
# Each benchmark runs ours and its peer in turns, on the same data and settings, each time in a fresh process. Unless a
# section says otherwise, reading the data and compiling are done before the clock starts. Peak memory is the whole
# process's. A figure is the median of the repeats, and a ratio with no range comes from one turn.
# Times move from machine to machine, so trust the ratios, and run
# `kugiri run speed --profile paper` when nothing else is running.

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = None  # sample, quick or paper (default 'sample')
seeds = None  # not used: a benchmark has repeats (default [1])
out_dir = None  # the records go in its folder speed (default 'out')
force = None  # replace what is in that folder, and keep no copy of it (default False)
experiments = None  # np_mssg, induction, lstm, extraction, decoding, commands (default ['np_mssg', 'lstm', 'induction']; quick ['np_mssg', 'lstm']; paper all)
systems = None  # not used: ours and its peer always run together (default ['kugiri'])
records = None  # a folder of records, or "published", to draw from instead of computing (default None)
encoding = None  # not used: the benchmarks read the catalogue's data (default 'utf-8')
repeats = None  # how many turns each system takes (default 1; paper 3)
earlier_src = None  # the src folder of another checkout, to time its commands too (default None)
moses_dir = None  # the folder of Moses' programs, to time them too (default None)

# %% tags=["setup"]
import pandas as pd

import kugiri
from kugiri import display
from kugiri.display import menu, say, table

study = kugiri.study("speed", globals())
results = study.run()  # this run
published = kugiri.published("speed")  # the book's run, which the findings are about
HEADINGS = {
    "cpu_seconds": "CPU seconds",
    "wall_seconds": "wall seconds",
    "peak_mb": "peak MB",
    "file_mb": "model file, MB",
    "bleu": "BLEU",
}


def timings(records, experiment):
    rows = records.rows("metrics", experiment=experiment)
    by = ["dataset", "variant", "system"] if experiment == "commands" else ["system", "variant"]
    frame = rows[rows.metric.isin(HEADINGS)].pivot_table("value", by, "metric", sort=False)
    for work in records.rows("workload", experiment=experiment).itertuples():
        frame.loc[(slice(None), work.variant), "work"] = f"{work.amount:,.0f} {work.unit}"
    if not rows.variant.any():
        frame = frame.droplevel("variant")
    return table(frame, labels=records.labels | HEADINGS, digits=1)


def ratio(experiment, variant=""):
    """The peer's time over ours."""
    (row,) = published.rows("metrics", experiment=experiment, metric="ratio", variant=variant).itertuples()
    assert row.value > 1
    spread = "" if pd.isna(row.low) else f" ({row.low:.1f} to {row.high:.1f} over the repeats)"
    return f"**{row.value:.1f} times**{spread}"


# %% tags=["this-run", "report-only"]
display.banner(results)

# %% tags=["report-only"]
menu("The timings of", {results.labels.get(name, name): timings(results, name) for name in results.provenance})

# %% [markdown] tags=["published"]
# ## NP-MSSG against gensim
#
# Both make five passes of SGD over the corpus of the [senses chapter](senses.ipynb), on one thread. Ours also chooses
# one of five senses for every token. Both learn to tell each neighbour from five random words, its *negatives*, drawn afresh: ours takes no shortcut that changes
# the update.

# %%
timings(published, "np_mssg")

# %%
say(f"Ours trains on {ratio('np_mssg')} as many words per CPU second.")

# %% [markdown]
# The time goes into dot products and updates of short vectors. Four things make ours quick:
#
# - Rows are padded to a multiple of 16 floats, so each loop is pure vector instructions, with no call into BLAS.
# - One pass over a sense's vector updates it, the neighbour's and the five negatives'.
# - A token's negatives are drawn at once from a table made beforehand, and their rows are fetched ahead of use.
# - The kernel allocates nothing and counts no references.

# %% [markdown]
# ## Real senses
#
# This is all of `SenseModel.train` on a tenth of the large corpus and on all of it, on one thread: counting, eight passes for
# the word vectors, finding each word's senses, labelling every token, and choosing the examples. Unlike NP-MSSG's loop,
# its own draws the negatives once for all of a token's neighbours. No more than 2,000 tokens of a word are clustered.

# %%
timings(published, "induction")

# %%
part, whole = published.rows("metrics", experiment="induction", metric="cpu_seconds").value
few, many = published.rows("workload", experiment="induction").amount
say(f"{many / few:.1f} times the words take **{whole / part:.1f} times** the CPU time.")

# %% [markdown]
# ## The paraphraser
#
# *Training* makes one pass over the same five batches with our loop and with a plain one, which runs `nn.LSTM` over
# every list of phrases and over the padded batch. The model, the seed and the loss are the same, and dropout is off;
# the records hold both losses. *Generation* is the paper's search, for ten sentences in every order of 100 development
# captions.

# %%
timings(published, "lstm")

# %%
(variant,) = published.rows("metrics", experiment="lstm", metric="ratio").variant
say(f"Ours trains on {ratio('lstm', variant)} as many tokens per CPU second.")

# %% [markdown]
# [Our search](paraphrase.ipynb#Going-further) is timed once, in its chapter's run on general sentences, on one thread. Its
# processor has instructions for 8-bit products (AVX-512 VNNI), and one without them is several times slower. All of a sentence's drafts share one cache of what the model has read, a
# phrase is read in one step, and the weights are 8-bit integers. The peer is the same model, simply asked, which takes 16 sentences at a time.

# %%
chapter = kugiri.published("paraphrase")
inputs = chapter.rows("estimates", experiment="general").inputs.max()
seconds = {it["name"]: it["cpu_seconds"] / inputs for it in chapter.provenance["general"]["systems"]}
rows = [{"system": chapter.labels[name], "CPU seconds": seconds[name]} for name in ("steered", "smaller", "unsteered")]
table(rows, f"For one sentence: the mean over {inputs}", digits=1)

# %% [markdown]
# ## The translator against Moses
#
# Both benchmarks use the hierarchical translator with the settings of Moses, trained on 50,000 short pairs or on a tenth of
# them. Moses' own programs take turns with ours, on one thread, when the parameter `moses_dir` names their folder.
#
# *Extraction* times all of our training from a given alignment: the rules, their scores, and the language model too. Moses'
# time is for the rules and scores alone. Aligning is timed for neither.

# %%
timings(published, "extraction")

# %%
ONE_THREAD = "share=1, threads=1"
(work,) = published.rows("workload", experiment="extraction", variant=ONE_THREAD).itertuples()
*_, one, two = published.rows("metrics", experiment="extraction", system="kugiri", metric="wall_seconds").value
assert work.moses == work.amount
say(f"""Both find {work.amount:,.0f} rules. Measured at commit `{published.provenance["extraction"]["commit"][:7]}`, ours
    learns them {ratio("extraction", ONE_THREAD).strip("*")} as fast. That is one turn each, and a later trial, which is not among these records, gave
    11 times, so lean on neither figure. By the wall clock, a second thread makes ours {one / two:.1f} times as fast.""")

# %% [markdown]
# *Decoding* times the 500 test sentences at Moses' default weights, once the model is loaded. Ours holds every rule. Moses gets
# our export of those that the sentences can use. The pop limit is how many translations of each span are tried.

# %%
timings(published, "decoding")

# %%
lines = [
    f"""With {published.labels[row.variant]}, ours is {ratio("decoding", row.variant)} as fast, and {row.identical} of the
    {row.sentences} translations are identical."""
    for row in published.rows("agreement", experiment="decoding").itertuples()
]
say(*lines, f"These were measured at commit `{published.provenance['decoding']['commit'][:7]}`.")

# %% [markdown]
# ## The translator's commands
#
# These are whole commands with their defaults, start-up included and with an empty cache. `kugiri train translator` learns
# from 20,000 raw Japanese pairs of Tatoeba, or the 29,000 German ones of Multi30k, and `kugiri translate` then answers one
# line. Beside them runs kugiri's commit `f0dcd8b`, which does not prune its rules, and takes German under the name `ja`.

# %%
timings(published, "commands")

# %%
rows = published.rows("metrics", experiment="commands", metric=list(HEADINGS))
sides = rows.pivot_table("value", ["dataset", "variant"], ["system", "metric"], sort=False)
table(sides.earlier / sides.kugiri, "The earlier figure over today's", labels=published.labels | HEADINGS, digits=1)

# %% [markdown]
# The first line comes sooner because the model is pruned, and Japanese is cut into words without loading the parser.
# Training gains little, since most of its time goes to aligning and to tuning.

# %% [markdown] tags=["this-run"]
# ## The source of these records

# %%
display.provenance(results)
