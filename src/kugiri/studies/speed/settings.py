"""The parameters of the benchmarks."""

from pydantic import Field

from kugiri.evaluation import RunSettings


class SpeedSettings(RunSettings):
    repeats: int = Field(3, ge=1, le=100)  # the systems take turns this many times
    earlier_src: str | None = Field(None, min_length=1)
    moses_dir: str | None = Field(None, min_length=1)
