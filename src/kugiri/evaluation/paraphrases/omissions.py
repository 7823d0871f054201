"""The judges' check that nothing is left out. An NLI model forgives the loss of whatever it could have guessed."""

from kugiri.evaluation.paraphrases.changes import words_of
from kugiri.paraphrase import english

_GRAMMAR = (
    english.CLOSED
    | english.SIDES
    | english.PRONOUNS
    | english.POSSESSIVES
    | {*english.OBJECT_CASE, *english.SUBJECT_CASE}
    | set("s m re ve ll d this these those some full where when whom whose _".split())
)


def drops_a_fact(given: str, output: str) -> bool:
    """Whether more content words are gone than have come. So a synonym is no loss, and the NLI model judges it."""
    before = _content(given)
    after = _content(output)
    return len(before - after - english.LINKING) > len(after - before)


def _content(text: str) -> set[str]:
    """Each content word in one form, whichever it has in the text."""
    words = (word for word in words_of(text) if word not in _GRAMMAR)
    return {english.ing(english.lemma(word)) for word in words}
