# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Three papers, put to the test
#
# *Kugiri* (区切り) is a dividing line. Three Japanese papers ask whether a model of language gains from dividing text: into
# word senses, into noun phrases, or into tagged phrases. We rebuilt all three on public data, and tested what they claim.

# %% tags=["setup"]
import matplotlib as mpl

import kugiri
from kugiri import display
from kugiri.display import marked, say

mpl.rcParams.update(display.STYLE)

words, sentences, paraphrase, tags = map(kugiri.published, ["senses", "sts", "paraphrase", "tagged_mt"])


def idea(caption, steps):
    """A paper's idea, as a few labelled lines."""
    lines = "".join(f"<dt>{label}</dt><dd>{line}</dd>" for label, line in steps.items())
    return say(f'<figure class="kugiri-idea"><dl>{lines}</dl><figcaption>{caption}</figcaption></figure>')


# %% [markdown]
# ## Word senses
#
# *Re-learning Contexts with Sense Embeddings* (意味の埋め込み表現を用いた文脈の再学習), by
# [Konaka et al. (2017)](#References "konaka2017relearning").

# %%
guessed = [
    marked("bank", 4, "lender? riverside?"),
    marked("gave", 4, "donated? yielded?"),
    marked("way", 4, "road? collapse?"),
]
resolved = [marked("bank", 1, "riverside"), marked("gave", 0, "yielded"), marked("way", 0, "collapse")]
steps = {
    "Before: guess a word's sense from its neighbours": f"The {' '.join(guessed)} …",
    "“Re-learning”: guess again, from the neighbours' senses": f"The {' '.join(resolved)} …",
}
idea("The paper's sentence, “The bank gave way in the flood”. The glosses are ours.", steps)

# %% [markdown]
# *What it claimed.* A model that has guessed each word's sense should guess again, from its neighbours' senses. This
# “re-learning” brings its judgement of how alike two words are, or two sentences, closer to people's. Repeating it makes
# the model swing between two states.

# %% tags=["finding"]
on_words, on_sentences = words.effect("S1"), sentences.effect("S5")
assert on_words.verdict == on_sentences.verdict == "reproduced" and on_sentences.high < on_sentences.paper.value / 2
assert words.effect("S3").verdict == "contradicted" and sentences.effect("S5", experiment="learned").high < 0
say(
    f"""*What we found.* **In a model like the paper's, the gain holds for words, and is far smaller for sentences.** For
    words, the correlation with people's ratings rises by {on_words:.3f}, where the paper has {on_words.paper:.3f}. For
    sentences it rises by {on_sentences:.3f}, against {on_sentences.paper:.3f}. We find no swing.""",
    """The paper does not say how it trained, so we used the nine ways of training whose scores before re-learning are most like its own. We had already
    seen re-learning gain with similar training. Such a model is almost untrained. With words, it gains by giving a
    repeated word the same sense more often. In a well-trained model, re-learning does harm with sentences.""",
    "Read the chapter [on words](senses.ipynb), or [on sentences](sts.ipynb).",
)

# %% [markdown]
# ## Paraphrase
#
# *A Study of Unsupervised Paraphrase Generation by Reordering Noun Phrases* (名詞句の並び替えによる教師なし言い換え生成の検討), by
# [Sugiura et al. (2020)](#References "sugiura2020reordering").

# %%
man, air, trick = marked("a man", 0), marked("mid air", 1), marked("a skateboard trick", 2)
steps = {
    "Find the noun phrases": f"{man} is in {air} doing {trick}",
    "Put them in a new order": f"{trick} … {man} … {air}",
    "Let a language model join them": f"{trick} performed by {man} in {air}",
}
idea("An example from the paper's Table 1.", steps)

# %% [markdown]
# *What it claimed.* A language model can join a sentence's noun phrases in a new order. With no paraphrases to learn
# from, this gives fluent sentences with a new structure. The authors warn that most candidates lose the meaning. They
# show ten outputs, and no score.

# %% tags=["finding"]
fluent = paraphrase.effect("P1")
assert fluent.verdict == "contradicted" and paraphrase.effect("P3").verdict == "reproduced"
assert paraphrase.effect("P2").verdict == "reproduced"
(good,) = paraphrase.rows("estimates", system="paper", share="good").itertuples()
say(
    f"""*What we found.* **New structures do appear, but fewer than half of the new orders are fluent, and the meaning is
    often lost.** On {paraphrase.settings()["ordered_inputs"]:,} captions of photographs, {fluent.value:.0%} of new orders become
    fluent sentences. Phrases move, and now and then active and passive are exchanged. The output that the method ranks first is both fluent and
    true to the meaning for {good.value:.0%} of {good.inputs} captions.""",
    """A large language model read the outputs and labelled them. No person has. Our model that joins the phrases is
    trained on a quarter of the paper's text, so the authors' may do better.""",
    "[Read the chapter](paraphrase.ipynb).",
)

# %% [markdown]
# ## Phrase tags
#
# A paper on statistical translation, from the annual meeting of Japan's Association for Natural Language Processing. Its
# title and authors are not legible in our copy ([2012](#References "anlp2012tags")).

# %%
noun, verb = marked("<NP>国民の生活</NP>", 0, "noun phrase"), marked("<VP>深い関係を持っている</VP>", 1, "verb phrase")
steps = {
    "Take the Japanese": '<span lang="ja">政治は国民の生活に深い関係を持っている。</span>',
    "Tag its phrases": f"政治は {noun} に {verb}",
    "Learn to translate that": f"Politics {marked('has a deep bearing', 1)} on {marked('people’s lives', 0)}.",
}
idea("The paper's example. The English is model-written.", steps)

# %% [markdown]
# *What it claimed.* Tags around the Japanese noun and verb phrases were meant to teach a translator some grammar. The
# paper's own main result is negative: they harm a hierarchical translator, whose rules nest inside each other. But they
# help a simpler, phrase-based one.

# %% tags=["finding"]
simple, harm, long = (tags.effect("T1", it) for it in ("tatoeba-simple", "tatoeba-complex", "kyoto-long"))
short_jumps, long_jumps = tags.effect("T6", "jumps of 6"), tags.effect("T6", "jumps of 20")
whole, freed = (
    tags.gain(it, over="baseline", metric="bleu", experiment="bookkeeping") for it in ("tagged", "free of limits")
)
neural = tags.gain("neural-tagged", over="neural-plain", metric="bleu", experiment="neural")
assert simple.verdict == harm.verdict == "reproduced" and long.verdict == tags.effect("T6").verdict == "contradicted"
assert freed.low > whole.value / 2 and long_jumps.low < 0 < long_jumps.high and neural.low < 0 < neural.high
say(
    """*What we found.* **The harm holds on simple and complex sentences, but not on long ones. The help does not
    hold.**""",
    f"""BLEU, from 0 to 100, is the usual measure of a translation. Tags cost the hierarchical translator {-simple.value:.2f}
    points on simple sentences and {-harm.value:.2f} on complex ones, where the paper has {-simple.paper.value:.2f} and
    {-harm.paper.value:.2f}. They cost the phrase-based one {-short_jumps.value:.2f}, where the paper has a gain of
    {short_jumps.paper:.2f}. That loss all but goes when it may reorder more freely, or when tags do not count as words in its
    limits on length. For a small neural translator they make no clear
    difference.""",
    "[Read the chapter](tagged_mt.ipynb).",
)

# %% [markdown]
# ## Every claim at a glance
#
# The dot is our result, with its 95% interval, and the cross is the paper's. The upright line marks no effect, or one
# half for a claim about “most”. A claim is *reproduced* when the interval lies clear of that line, on the side that the
# paper expects. Otherwise it is *contradicted* if the interval rules out half of the paper's effect or, where the paper gives no
# number, lies wholly on the other side. It is *inconclusive*
# when neither holds, or when its parts disagree. Each claim is drawn on
# its own scale.
#
# ### [Comparing words](senses.ipynb)

# %%
display.verdicts(words)

# %% [markdown]
# ### [Comparing sentences](sts.ipynb)

# %%
display.verdicts(sentences)

# %% [markdown]
# ### [Reordering noun phrases](paraphrase.ipynb)

# %%
display.verdicts(paraphrase)

# %% [markdown]
# ### [Tags in translation](tagged_mt.ipynb)

# %%
display.verdicts(tags)

# %% [markdown]
# Most of the papers' training text is not public. A verdict is about the method on our stand-ins, and says nothing against
# the authors' measurements on theirs. [How we judged](../book/together.md) has the rules in full.
#
# ## What you can use

# %%
ours, theirs = (words.score(system, experiment="wsi", dataset="second half") for system in ("improved", "relearned-1"))
assert words.gain("improved", over="relearned-1", experiment="wsi", dataset="second half").low > 0
say(f"""**[A model that finds a word's senses in raw text](../book/manual/senses.md).** On ten nouns that it was not tuned
    on, its senses match the true ones at {ours}, where 0 is chance and 1 is perfect. Those of the paper's method, well
    trained, reach {theirs.brief}.""")

# %% [markdown]
# ```text
# kugiri train senses corpus.txt --out senses.npz
# echo "The bank gave way in the flood." | kugiri label senses.npz
# ```

# %%
read = paraphrase.rows("estimates", system="steered", experiment="general").set_index("share")
say(f"""**[A paraphraser that needs no training](../book/manual/paraphrase.md).** Of {read.inputs.max()} sentences from news,
    Wikipedia and everyday speech, it answers {read.value["answered"]:.0%} and declines the rest. A large language model read
    those answers, and found {read.value["good answers"]:.0%} of them good.""")

# %% [markdown]
# ```text
# $ echo "A late frost ruined the apricot harvest." | kugiri paraphrase
# The apricot harvest was ruined by a late frost.
# ```

# %%
german = tags.score("hiero", metric="bleu", experiment="german", dataset="multi30k-de-en")
say(f"""**[A statistical translator](../book/manual/translation.md)**, for Japanese and any language that is written with
    spaces. On 1,000 German captions of photographs, its English scores {german.brief} BLEU.""")

# %% [markdown]
# ```text
# kugiri train translator pairs.csv --source de --target en --out model.npz
# echo "Zwei Hunde spielen im Schnee." | kugiri translate model.npz
# ```
#
# **[A test bench for your own system](../book/manual/own-system.md).** It scores your outputs beside ours, with paired
# intervals, and trains nothing.
#
# ```text
# kugiri score sts my-similarities.csv --profile paper
# ```
#
# **[This book](../book/manual/install.md).** In a copy of its source, `make book` sets everything up, runs the studies on
# a small sample, and draws these pages again. Each chapter is a notebook that you can edit, or run on
# [your own files](../book/manual/own-data.md).

# %% [markdown] tags=["remove-cell"]
# ## References
#
# - Konaka, Shirai, Miura (2017). 意味の埋め込み表現を用いた文脈の再学習 [Re-learning Contexts with Sense Embeddings]. *DEIM Forum, F6-4*.
# - Sugiura, Nishida, Nakayama (2020). 名詞句の並び替えによる教師なし言い換え生成の検討 [A Study of Unsupervised Paraphrase Generation by Reordering Noun Phrases]. *Proceedings of the 26th Annual Meeting of the Association for Natural Language Processing*.
# - Unidentified authors (2012). [On tagging noun and verb phrases for hierarchical statistical translation from Japanese to English]. *Proceedings of the 18th Annual Meeting of the Association for Natural Language Processing*.
