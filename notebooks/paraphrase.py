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
seeds = None  # a list of whole numbers (default [1])
out_dir = None  # the records go in its folder paraphrase (default 'out')
force = None  # replace what is in that folder, and keep no copy of it (default False)
experiments = None  # what to run (default ['main', 'judges']; quick ['main']; paper ['main', 'judges', 'general'])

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
# - Hindle, Rooth (1993). Structural Ambiguity and Lexical Relations. *Computational Linguistics*.
# - Miller (1995). WordNet: A Lexical Database for English. *Communications of the ACM*.
# - Sugiura, Nishida, Nakayama (2020). 名詞句の並び替えによる教師なし言い換え生成の検討 [A Study of Unsupervised Paraphrase Generation by Reordering Noun Phrases]. *Proceedings of the 26th Annual Meeting of the Association for Natural Language Processing*.
# - Sun, Zhou (2012). Joint Learning of a Dual SMT System for Paraphrase Generation. *Proceedings of the 50th Annual Meeting of the Association for Computational Linguistics (Volume 2: Short Papers)*.
