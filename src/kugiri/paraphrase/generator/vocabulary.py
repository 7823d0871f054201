"""Words as numbers, and a sentence as the actions that write it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from kugiri.paraphrase.generator.actions import END, PLACE, SPECIALS, START, UNKNOWN, Example, Phrase
from kugiri.paraphrase.sentences import Chunked


@dataclass
class Actions:
    """Every word that the model can read. The first `actions` of them are those that it can also write.

    Most nouns and adjectives occur only inside phrases, which are copied. Leaving them out shrinks the softmax.
    """

    words: list[str]
    actions: int

    def __post_init__(self) -> None:
        self._ids = {word: at for at, word in enumerate(self.words) if at >= len(SPECIALS)}

    @classmethod
    def count(cls, sentences: Iterable[Chunked], min_count: int) -> "Actions":
        anywhere: Counter[str] = Counter()
        outside: Counter[str] = Counter()
        for sentence in sentences:
            words = sentence.words
            anywhere.update(words)
            outside.update(words[at] for at in sentence.outside)
        written = [word for word, count in outside.most_common() if count >= min_count]
        read_only = [word for word, count in anywhere.most_common() if count >= min_count > outside[word]]
        return cls([*SPECIALS, *written, *read_only], len(SPECIALS) + len(written))

    def encode(self, words: Iterable[str]) -> Phrase:
        return tuple(self._ids.get(word, UNKNOWN) for word in words)

    def action(self, word: str) -> int:
        """The action that writes a word, or UNKNOWN where there is none."""
        number = self._ids.get(word, UNKNOWN)
        return number if number < self.actions else UNKNOWN

    def example(self, sentence: Chunked) -> Example:
        words = sentence.words
        phrases = tuple(self.encode(phrase) for phrase in sentence.phrases)
        stops = dict(sentence.spans)
        last_words, placed, actions = [START], [0], []
        at = 0
        while at < len(words):
            action = PLACE if at in stops else self.action(words[at])
            actions.append(action)
            last_words.append(phrases[placed[-1]][-1] if action == PLACE else action)
            placed.append(placed[-1] + (action == PLACE))
            at = stops.get(at, at + 1)
        return Example(phrases, tuple(last_words), tuple(placed), (*actions, END))
