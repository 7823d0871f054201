"""The judges' check that nothing is left out. An NLI model forgives the loss of whatever it could have guessed."""

from kugiri.evaluation.paraphrases.changes import words_of
from kugiri.paraphrase import english

_GRAMMAR = (
    english.CLOSED
    | english.PRONOUNS
    | english.POSSESSIVES
    | set("s m re ve ll d this these those some full where when whom whose _".split())
    | set("top front back middle side edge center centre bottom corner end rear midst".split())  # "on top of"
)
# These only link two nouns, so that no fact goes with them.
_LINKING = set("have contain feature include be do get say accord locate situate belong use become".split())


def content_of(text: str) -> set[str]:
    """Each content word in one form, whichever it has in the text."""
    return {english.stem(word) for word in words_of(text) if word not in _GRAMMAR}


def drops_a_fact(given: str, output: str) -> bool:
    """Whether more content words are gone than have come. So a synonym is no loss, and the NLI model judges it."""
    before = content_of(given)
    after = content_of(output)
    return len(before - after - _LINKING) > len(after - before)
