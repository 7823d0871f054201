"""Word senses: vocabulary -> NP-MSSG -> re-learning -> similarity."""

from kugiri.senses.answers import Label, Sense
from kugiri.senses.model import SenseModel

__all__ = ["Label", "Sense", "SenseModel"]
