"""What the generator reads and writes: numbers alone."""

from typing import NamedTuple

# The three actions that are not words.
END, PLACE, UNKNOWN = 0, 1, 2
SPECIALS = ("<EOS>", "<np>", "<unk>")
# The first two are never read as input, so their embeddings serve as the start mark and as <sep>.
START, SEPARATOR = END, PLACE

Phrase = tuple[int, ...]
PhraseList = tuple[Phrase, ...]


class Example(NamedTuple):
    """A sentence as the actions that write it. The three tuples after `phrases` have one entry for each step."""

    phrases: PhraseList
    last_words: tuple[int, ...]  # the last word written before the step
    placed: tuple[int, ...]  # how many phrases have left the list by then
    actions: tuple[int, ...]
