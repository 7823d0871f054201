"""The catalogue, the readers, and the sample that ships with the package."""

from pathlib import Path

SAMPLE = Path(__file__).parent / "sample"

__all__ = ["SAMPLE"]
