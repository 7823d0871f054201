"""The catalogue, the readers, and the sample that ships with the package."""

from pathlib import Path

from kugiri.data.published import PAPER

SAMPLE = Path(__file__).parent / "sample"

__all__ = ["PAPER", "SAMPLE"]
