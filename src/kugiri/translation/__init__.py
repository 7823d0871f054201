"""Statistical translation between two languages, and the 2012 paper's phrase tags for Japanese."""

from kugiri.translation.derivations import Step, Translation
from kugiri.translation.japanese.bunsetsu import Parse
from kugiri.translation.japanese.tagging import Tag
from kugiri.translation.sentences import tag_phrases
from kugiri.translation.translator import Translator

__all__ = ["Parse", "Step", "Tag", "Translation", "Translator", "tag_phrases"]
