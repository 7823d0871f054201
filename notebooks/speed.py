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
# process's. A figure is the median of the repeats. Times move from machine to machine, so trust the ratios, and run
# `kugiri run speed --profile paper` when nothing else is running.

# %% tags=["parameters", "hide-input"]
# A parameter left at None takes its default, which the profile may change.
profile = "sample"  # sample, quick or paper (default 'sample')
seeds = None  # not used: a benchmark has repeats (default [1])
out_dir = None  # the records go in its folder speed (default 'out')
experiments = None  # np_mssg, threads, scaling, induction, lstm, steered, extraction, decoding, sweep (default ['np_mssg', 'threads', 'lstm', 'scaling']; quick ['np_mssg', 'threads', 'lstm']; paper all)
systems = None  # not used: ours and its peer always run together (default ['kugiri'])
records = None  # a folder of records, or "published", to draw from instead of computing (default None)
encoding = None  # not used: the benchmarks read the catalogue's data (default 'utf-8')
repeats = None  # how many turns each system takes (default 1; paper 3)

# %%
import kugiri
from kugiri import display as show
from kugiri.studies.speed import chapter

study = kugiri.study("speed", globals())
results = study.run()

# %% tags=["remove-input"]
show.banner(results)

# %% [markdown]
# ## NP-MSSG against gensim
#
# Both make five passes of SGD over the corpus of the [senses chapter](senses.ipynb), on one thread. Ours also chooses
# one of five senses for every token. Both draw fresh negatives for every neighbour: ours takes no shortcut that changes
# the update.

# %%
chapter.timings(results, "np_mssg")

# %% tags=["remove-input"]
chapter.ratio(results, "np_mssg", "Ours trains on {} as many words per CPU second", 1.5)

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

# %% tags=["remove-input"]
chapter.ratio(results, "threads", "By the wall clock, two threads are {} as fast as one", 1.7)

# %% [markdown]
# ## Ten times the corpus
#
# This is all of `SenseModel.train` at the paper's settings, with no cache: counting, NP-MSSG, and seven iterations of
# re-learning. It runs once on a tenth of the large corpus, and once on all of it.

# %%
chapter.timings(results, "scaling")

# %% tags=["remove-input"]
chapter.scaling(results)

# %% [markdown]
# ## Real senses
#
# This is all of `SenseModel.train(method="improved")` on the same two corpora, on one thread: counting, eight passes for
# the word vectors, finding each word's senses, labelling every token, and choosing the examples. Unlike NP-MSSG's loop,
# its own draws the negatives once for all of a token's neighbours. No more than 2,000 tokens of a word are clustered.

# %%
chapter.timings(results, "induction")

# %% tags=["remove-input"]
chapter.seconds(results, "induction", 90)

# %% tags=["remove-input"]
chapter.memory(results, "induction", 1500)

# %% tags=["remove-input"]
chapter.scaling(results, "induction", 11)

# %% [markdown]
# ## The paraphraser
#
# *Training* makes one pass over the same five batches with our loop and with a plain one, which runs `nn.LSTM` over
# every list of phrases and over the padded batch. The model, the seed and the loss are the same, and dropout is off;
# the records hold both losses. *Generation* is the paper's search, at beam 10 over every order of 100 development
# captions.

# %%
chapter.timings(results, "lstm")

# %% tags=["remove-input"]
chapter.ratio(results, "lstm", "Ours trains on {} as many tokens per CPU second", 3)

# %% [markdown]
# `Paraphraser.pretrained()` is timed on development sentences of news, Wikipedia and Tatoeba, with its parser and its
# guard, once the models are loaded. A sentence that it declines counts too, and costs little.

# %%
chapter.timings(results, "steered")

# %% tags=["remove-input"]
chapter.per_item(results, "steered", 3)

# %% tags=["remove-input"]
chapter.memory(results, "steered", 3000)

# %% [markdown]
# ## The translator against Moses
#
# Both benchmarks use the Hiero system of the [comparison with Moses](tagged_mt.ipynb), trained on a tenth of its corpus
# (`share=0.1`) or on all 50,000 pairs. Moses does not run here. Its times come from another machine, and are scaled by
# how long `lzma.compress` takes on the same file there and here, so **these ratios are estimates**.
#
# *Extraction* times all of training from a given alignment: the rules, their scores, and the language model too. Moses'
# time is for the rules and scores alone, at 64 CPU seconds per million. Aligning is timed for neither.

# %%
chapter.timings(results, "extraction")

# %% tags=["remove-input"]
chapter.ratio(results, "extraction", "Ours learns an estimated {} as many rules per CPU second", 5)

# %% tags=["remove-input"]
chapter.memory(results, "extraction", 6000)

# %% [markdown]
# *Decoding* times the 500 test sentences, after the whole saved model is loaded.

# %%
chapter.timings(results, "decoding")

# %% tags=["remove-input"]
sentence = "At pop limit 1,000, ours is an estimated {} as fast"
chapter.ratio(results, "decoding", sentence, 3, variant="share=1, pop_limit=1000, threads=1")

# %% tags=["remove-input"]
chapter.ratio(results, "decoding", "At pop limit 100, it is {}", None, variant="share=1, pop_limit=100, threads=1")

# %% tags=["remove-input"]
chapter.memory(results, "decoding", 1000)

# %% [markdown]
# ## A sweep on two workers
#
# Eight cells train NP-MSSG with a seed each, and score it. This times the whole of `kugiri sweep`, each time from an
# empty cache, with starting the workers and reading the data included. The kernels are compiled beforehand.

# %%
chapter.timings(results, "sweep")

# %% tags=["remove-input"]
chapter.ratio(results, "sweep", "Two workers are {} as fast as one", 1.7)

# %% tags=["remove-input"]
show.provenance(results)
