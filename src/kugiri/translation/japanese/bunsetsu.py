"""A bunsetsu dependency parse: all that the tagger needs to know of a sentence."""

from dataclasses import dataclass

from kugiri.errors import KugiriError

ROOT = -1


@dataclass(frozen=True, slots=True)
class Parse:
    """A bunsetsu is a content word with the function words that follow it, and depends on one other bunsetsu."""

    words: tuple[str, ...]
    pos: tuple[str, ...]  # each word's Universal Dependencies part of speech
    starts: tuple[int, ...]  # each bunsetsu's first word
    heads: tuple[int, ...]  # the bunsetsu that each depends on, or ROOT

    def __post_init__(self) -> None:
        bounds = (*self.starts, len(self.words))
        if (
            len(self.pos) != len(self.words)
            or len(self.heads) != len(self.starts)
            or bounds[0] != 0
            or list(bounds) != sorted(set(bounds))
            or not all(ROOT <= head < len(self.heads) for head in self.heads)
        ):
            raise KugiriError(
                f"The parse of {''.join(self.words)} is not well formed. It needs a part of speech for each word, "
                "bunsetsu starts that rise from 0, and for each bunsetsu a head that is a bunsetsu's number or -1."
            )
