"""Konaka et al. on the front page."""

from kugiri.display.claims import finding
from kugiri.display.outputs import direction, marked, number, say
from kugiri.evaluation import Results
from kugiri.studies.embeddings.chapter import judged, score
from kugiri.studies.embeddings.settings import JUDGED
from kugiri.studies.front.story import Story, Tool, outcomes, paragraph, picture
from kugiri.studies.senses.chapter import collapse
from kugiri.studies.senses.conditions import is_from_same_words
from kugiri.studies.senses.wsi import HALVES

_AMBIGUOUS = f"{marked('gave', 4, 'donated? yielded?')} {marked('way', 4, 'road? collapse?')}"
_RESOLVED = f"{marked('gave', 0, 'yielded')} {marked('way', 0, 'collapse')}"
IDEA = {
    "Before: guess a word's sense from its neighbours": f"The {marked('bank', 4, 'lender? riverside?')} {_AMBIGUOUS} …",
    "“Re-learning”: guess again, from the neighbours' senses": f"The {marked('bank', 1, 'riverside')} {_RESOLVED} …",
}
FITTED = (
    "The paper does not say how it trained, so we chose the training that best matches its baseline's scores. We had "
    "already seen re-learning gain with similar training."
)


def found(words: Results, sentences: Results) -> str | None:
    claims = {"for sentences": finding(sentences, "S5"), "for words": finding(words, "S1")}
    if not (known := {case: it for case, it in claims.items() if it}):
        return None
    case, first = next(iter(known.items()))
    swing = words.find("claims", claim="S3", part="")
    is_fitted = JUDGED in (judged(words), judged(sentences))
    subject = "In a model like the paper's, the gain" if is_fitted else "The gain"
    outcome = paragraph(
        f"**{subject} {outcomes([(case, it.verdict) for case, it in known.items()])}.**",
        f"{case.capitalize()}, the correlation with people's ratings changes by {first.ours(interval=False)}, where "
        f"the paper has {first.theirs()}.",
        "We find no swing." if swing is not None and swing["verdict"] == "contradicted" else None,
    )
    reading = paragraph(
        FITTED if is_fitted else collapse(words),
        _why(words, sentences),
        _once_trained({"words": words, "sentences": sentences}),
    )
    return say(outcome, reading).content


def _why(words: Results, sentences: Results) -> str | None:
    overlap = sentences.find("overlap_gain", experiment=JUDGED)
    if overlap is None or not (overlap["low"] > 0 and judged(words) == JUDGED and is_from_same_words(words)):
        return None
    return "That model is almost untrained, and gains by giving a repeated word the same sense more often."


def _once_trained(chapters: dict[str, Results]) -> str | None:
    changes = [
        f"{direction(row.drop('verdict'), 'helps with', 'does harm with', 'makes no clear difference to')} {unit}"
        for (unit, results), claim in zip(chapters.items(), ("S1", "S5"), strict=True)
        if (row := results.find("effects", experiment="learned", claim=claim)) is not None
    ]
    return f"In a well-trained model, re-learning {' and '.join(changes)}." if changes else None


def worth(words: Results, sentences: Results) -> str | None:
    ours, theirs = (score(words, "wsi", HALVES[1], system, "ari") for system in ("improved", "relearned-1"))
    if ours is None or theirs is None:
        return None
    return (
        f"On words that it was not tuned on, its senses match the true ones at {number(ours['value'])}, where 0 is "
        f"chance and 1 is perfect. Those of the paper's method, well trained, reach {number(theirs['value'])}."
    )


STORY = Story(
    topic="Word senses",
    studies={"senses": "Read the chapter on words", "sts": "on sentences"},
    paper="*Re-learning Contexts with Sense Embeddings* "
    "(意味の埋め込み表現を用いた文脈の再学習), by Konaka, Shirai and Miura",
    year=2017,
    reference="konaka2017relearning",
    picture=picture("The paper's sentence, “The bank gave way in the flood”. The glosses are ours.", IDEA),
    claimed="A model that has guessed each word's sense should guess again, from its neighbours' senses. This "
    "“re-learning” brings its judgement of how alike two words are, or two sentences, closer to people's. Repeating it "
    "makes the model swing between two states.",
    found=found,
    tool=Tool(
        "A model that finds a word's senses in raw text",
        "manual/senses",
        "python",
        "from kugiri.senses import SenseModel\n\n"
        'model = SenseModel.train(open("corpus.txt"), method="improved")\n'
        'model.senses("bank")',
        worth,
    ),
)
