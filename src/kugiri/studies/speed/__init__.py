"""How fast the library is, beside its peers."""

from collections.abc import Callable
from typing import Any

from kugiri.evaluation import Design, Experiment
from kugiri.studies.speed import commands, lstm, senses, translation
from kugiri.studies.speed.settings import SpeedSettings


def _benchmark(measure: Callable[..., Any], needs: Callable[[SpeedSettings], list[str]]) -> Experiment[SpeedSettings]:
    return Experiment(analyse=lambda run, _: [measure(run)], needs=needs)


EXPERIMENTS = {
    "np_mssg": _benchmark(senses.np_mssg, senses.needs),
    "induction": _benchmark(senses.induction, senses.needs_large),
    "lstm": _benchmark(lstm.lstm, lstm.needs),
    "extraction": _benchmark(translation.extraction, translation.needs),
    "decoding": _benchmark(translation.decoding, translation.needs),
    "commands": _benchmark(commands.commands, lambda _: commands.NEEDS),
}
SHORT = ["np_mssg", "lstm"]
PROFILES: dict[str, dict[str, Any]] = {
    "sample": {"experiments": [*SHORT, "induction"], "repeats": 1},
    "quick": {"experiments": SHORT, "repeats": 1},
    "paper": {"experiments": list(EXPERIMENTS)},
}
STUDY = Design(
    "speed",
    SpeedSettings,
    PROFILES,
    EXPERIMENTS,
    ["kugiri"],
    claims={},
    other_files=["moses_dir", "earlier_src"],
    check=translation.check,
)
