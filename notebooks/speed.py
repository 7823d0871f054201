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
experiments = None  # np_mssg, threads, scaling, induction, lstm, steered, extraction, decoding, sweep (default ['np_mssg', 'threads', 'lstm', 'scaling']; quick ['np_mssg', 'threads', 'lstm']; paper all)
systems = None  # not used: ours and its peer always run together (default ['kugiri'])
records = None  # a folder of records, or "published", to draw from instead of computing (default None)
encoding = None  # not used: the benchmarks read the catalogue's data (default 'utf-8')
repeats = None  # how many turns each system takes (default 1; paper 3)
moses_dir = None  # the folder of Moses' programs, to time them too (default None)

# %% tags=["hide-input"]
import kugiri
from kugiri import display as show
from kugiri.studies.speed import chapter

study = kugiri.study("speed", globals())
results = study.run()

# %%
show.banner(results)

# %% [markdown]
# ## NP-MSSG against gensim
#
# Both make five passes of SGD over the corpus of the [senses chapter](senses.ipynb), on one thread. Ours also chooses
# one of five senses for every token. Both draw fresh negatives for every neighbour: ours takes no shortcut that changes
# the update.

# %%
chapter.timings(results, "np_mssg")

# %%
chapter.ratio(results, "np_mssg", "Ours trains on {} as many words per CPU second")

# %% [markdown]
# The time goes into dot products and updates of short vectors. Four things make ours quick:
#
# - Rows are padded to a multiple of 16 floats, so each loop is pure vector instructions, with no call into BLAS.
# - One pass over a sense's vector updates it and all six targets.
# - A token's negatives are drawn at once from an alias table, and their rows are fetched ahead of use.
# - The kernel allocates nothing and counts no references.
#
# ## Two threads
#
# The threads share the vectors without locks, as word2vec's do. Only one thread gives the same result twice.

# %%
chapter.timings(results, "threads")

# %%
chapter.ratio(results, "threads", "By the wall clock, two threads are {} as fast as one")

# %% [markdown]
# ## Ten times the corpus
#
# This is all of `SenseModel.train` at the paper's settings, with no cache: counting, NP-MSSG, and seven iterations of
# re-learning. It runs once on a tenth of the large corpus, and once on all of it.

# %%
chapter.timings(results, "scaling")

# %%
chapter.scaling(results)

# %% [markdown]
# ## Real senses
#
# This is all of `SenseModel.train(method="improved")` on the same two corpora, on one thread: counting, eight passes for
# the word vectors, finding each word's senses, labelling every token, and choosing the examples. Unlike NP-MSSG's loop,
# its own draws the negatives once for all of a token's neighbours. No more than 2,000 tokens of a word are clustered.

# %%
chapter.timings(results, "induction")

# %%
chapter.scaling(results, "induction")

# %% [markdown]
# ## The paraphraser
#
# *Training* makes one pass over the same five batches with our loop and with a plain one, which runs `nn.LSTM` over
# every list of phrases and over the padded batch. The model, the seed and the loss are the same, and dropout is off;
# the records hold both losses. *Generation* is the paper's search, at beam 10 over every order of 100 development
# captions.

# %%
chapter.timings(results, "lstm")

# %%
chapter.ratio(results, "lstm", "Ours trains on {} as many tokens per CPU second")

# %% [markdown]
# `Paraphraser.pretrained()` is timed on development sentences of news, Wikipedia and Tatoeba, with its parser and its
# guard, once the models are loaded. A sentence that it declines counts too, and costs little.

# %%
chapter.timings(results, "steered")

# %%
chapter.per_item(results, "steered")

# %% [markdown]
# ## The translator against Moses
#
# Both benchmarks use the hierarchical translator with the settings of Moses, trained on 50,000 short pairs or on a tenth of
# them. Moses' own programs take turns with ours, on one thread, when the parameter `moses_dir` names their folder.
#
# *Extraction* times all of our training from a given alignment: the rules, their scores, and the language model too. Moses'
# time is for the rules and scores alone. Aligning is timed for neither.

# %%
chapter.timings(results, "extraction")

# %%
chapter.ratio(results, "extraction", "Ours learns its rules {} as fast")

# %%
chapter.second_thread(results)

# %% [markdown]
# *Decoding* times the 500 test sentences at Moses' default weights, once the model is loaded. Ours holds every rule. Moses gets
# our export of those that the sentences can use. The pop limit is how many translations of each span are tried.

# %%
chapter.timings(results, "decoding")

# %%
chapter.against_moses(results)

# %% [markdown]
# ## A sweep on two workers
#
# Eight cells train NP-MSSG with a seed each, and score it. This times the whole of `kugiri sweep`, each time from an
# empty cache, with starting the workers and reading the data included. The kernels are compiled beforehand.

# %%
chapter.timings(results, "sweep")

# %%
chapter.ratio(results, "sweep", "Two workers are {} as fast as one")

# %% [markdown]
# ## The source of these records

# %%
show.provenance(results)
