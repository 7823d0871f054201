"""What a study is made of, and how one is run.

    def main(run: Run[Settings]) -> Tables:
        sentences = read_lines(run.data(run.settings.train), run.settings.encoding)
        ...
        return {"metrics": rows, "claims": claim_rows("X1", parts), "items/outputs": outputs, "examples": examples}

    STUDY = Study("name", Settings, PROFILES, {"main": Experiment(main)}, SYSTEMS, CLAIMS, data_parameters=("train",))

A notebook sets every parameter to None in its `parameters` cell, which leaves the choice to the profile, and then
calls `results = STUDY.run(globals())`.
"""

import ast
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from kugiri._core.fingerprint import fingerprint
from kugiri._core.sources import PUBLISHED
from kugiri._core.validation import check_names, validated
from kugiri.cache import Cache, default_cache
from kugiri.data.catalogue import catalogue, locate
from kugiri.data.parallel import LANGUAGES
from kugiri.errors import KugiriError
from kugiri.evaluation.records import COLUMNS, PROVENANCE, Records, Tables, check_ours
from kugiri.studies.provenance import environment
from kugiri.studies.settings import RunSettings

__all__ = ["Claim", "Experiment", "Run", "RunSettings", "Study"]

S = TypeVar("S", bound=RunSettings)


@dataclass(frozen=True)
class Claim:
    statement: str  # the paper's claim, in one plain sentence
    statistic: str  # what the effect is
    experiment: str = "main"  # which experiment judges it


@dataclass
class Run(Generic[S]):
    """What an experiment is given."""

    settings: S
    cache: Cache
    hashes: dict[str, str] = field(default_factory=dict)

    def data(self, name_or_path: str | Path) -> Path:
        """A catalogue name's folder, or a user's file or folder. Its hash goes into the provenance."""
        if name_or_path in catalogue():
            name, path = str(name_or_path), locate(str(name_or_path))
            files = [path / file.name for file in catalogue()[name].files]
        else:
            path = Path(name_or_path).expanduser()
            if not path.exists():
                raise KugiriError(f"There is no file {path}. Give a path, or a name from `kugiri data list`.")
            name, files = path.name, files_at(path)
        if name not in self.hashes:
            self.hashes[name] = fingerprint(files)
        return path


@dataclass(frozen=True)
class Experiment(Generic[S]):
    compute: Callable[[Run[S]], Tables]
    # The catalogue's data sets that it reads besides those that the data parameters name, so that a missing one is
    # reported before any work starts.
    needs: Callable[[S], Sequence[str]] = lambda settings: ()
    # Tied to one corpus, and so skipped when the user gives other data.
    tied: bool = False


@dataclass(frozen=True)
class Study(Generic[S]):
    name: str
    settings: type[S]
    profiles: Mapping[str, Mapping[str, Any]]  # each profile's departures from the defaults of `settings`
    experiments: Mapping[str, Experiment[S]]
    systems: Sequence[str]  # all of them, which is the default unless the profile says otherwise
    claims: Mapping[str, Claim]
    data_parameters: Sequence[str] = ()  # each is "sample", a catalogue name, or a path
    tied_data_parameters: Sequence[str] = ()  # the same, but read only by tied experiments, which it does not skip
    other_files: Sequence[str] = ()  # paths that do not make a run one on the user's data
    check_installed: Callable[[S], None] = lambda settings: None  # fails if a run would lack an optional part

    def configure(self, parameters: Mapping[str, Any]) -> S:
        """The profile's settings with `parameters` laid over them, checked. None leaves a choice to the profile."""
        check_names(parameters, self.settings.model_fields, "parameter")
        given = {name: value for name, value in parameters.items() if value is not None}
        profile = given.get("profile", "sample")
        check_names([profile], self.profiles, "profile")
        settings = validated(self.settings, {"systems": self.systems, **self.profiles[profile], **given})
        check_names(settings.experiments, self.experiments, "experiment")
        check_names(settings.systems, self.systems, "system")
        return settings

    def departs(self, settings: S, parameters: Iterable[str]) -> bool:
        """Whether any of these data parameters names other data than the profile's."""
        usual = self.configure({"profile": settings.profile})
        return any(getattr(settings, name) != getattr(usual, name) for name in parameters)

    def own_paths(self, settings: S) -> dict[str, Path]:
        values = {name: getattr(settings, name) for name in [*self._all_data_parameters, *self.other_files]}
        return {name: Path(v).expanduser() for name, v in values.items() if v not in (None, "sample", *catalogue())}

    @property
    def _all_data_parameters(self) -> list[str]:
        return [*self.data_parameters, *self.tied_data_parameters]

    def plan(self, settings: S) -> list[str]:
        """The experiments that will run. Fails if anything that they need is missing."""
        for name, path in self.own_paths(settings).items():
            if not path.exists() and not files_at(path):
                raise KugiriError(f"There is no file {path}. Give {name} a path, or a name from `kugiri data list`.")
        own_data = self.departs(settings, self.data_parameters)
        names = [name for name in settings.experiments if not (own_data and self.experiments[name].tied)]
        if not names:
            raise KugiriError(
                f"The experiment {settings.experiments[0]} is tied to its own corpus. On your data, run main."
            )
        named = [getattr(settings, parameter) for parameter in self.data_parameters]
        for data in [*named, *(data for name in names for data in self.experiments[name].needs(settings))]:
            if data in catalogue():
                locate(data)
        self.check_installed(settings)
        return names

    def earlier_records(self, settings: S) -> Records:
        """What the output folder holds. Fails if a run must not write there."""
        folder = Path(settings.out_dir).expanduser() / self.name
        check_ours(folder, COLUMNS)
        records = Records.load(folder) if (folder / PROVENANCE).exists() else Records(self.name)
        if settings.profile != "paper" and any(known["profile"] == "paper" for known in records.provenance.values()):
            raise KugiriError(
                f"{folder} holds a paper run, which this {settings.profile} run would replace. "
                "Set the profile to paper, choose another output folder, or delete that one."
            )
        return records

    def run(self, namespace: Mapping[str, Any]) -> Records:
        """Run with the parameters among a notebook's `globals()`, or draw on its `records`."""
        names = {*self.settings.model_fields, *_injected_names(namespace)}
        settings = self.configure({name: namespace[name] for name in sorted(names) if name in namespace})
        return self.execute(settings) if settings.records is None else self.load(settings.records)

    def find(self, folder: str | Path) -> Path:
        """This study's folder, given that or the run's folder above it. "published" stands for the book's."""
        folder = PUBLISHED if folder == "published" else Path(folder).expanduser()
        return folder / self.name if (folder / self.name).is_dir() else folder

    def load(self, folder: str | Path) -> Records:
        records = Records.load(self.find(folder), items=False)
        if not records.provenance:
            raise KugiriError(f"The run in {folder} was stopped before it had written its records. Run it again.")
        if records.study != self.name:
            raise KugiriError(f"{folder} holds records of {records.study}. Give those of {self.name}.")
        return records

    def execute(self, settings: S) -> Records:
        """Run the experiments, and write each one's records as it ends."""
        folder = Path(settings.out_dir).expanduser() / self.name
        names = self.plan(settings)
        settings = settings.model_copy(update={"experiments": names})
        kind: dict[str, Any] = {
            "profile": settings.profile,
            "own_data": self.departs(settings, self._all_data_parameters),
        }
        paths = {name: path for name, path in self.own_paths(settings).items() if name not in self.other_files}
        if paths:
            kind["own_files"] = {name: fingerprint(files_at(path)) for name, path in paths.items()}
        earlier = self.earlier_records(settings)
        # One chapter must not mix profiles or data, so earlier experiments stay only if they agree in both.
        data = {name: self._portable(settings)[name] for name in self._all_data_parameters}
        records = earlier.select(
            name
            for name, known in earlier.provenance.items()
            if kind.items() <= known.items() and data.items() <= known["settings"].items()
        )
        if dropped := ", ".join(name for name in earlier.provenance if name not in [*records.provenance, *names]):
            logging.getLogger("kugiri").warning(f"Dropping what came from another profile or other data: {dropped}.")
        for name in names:
            run = Run(settings, default_cache())
            provenance = {**kind, **environment(), "started": datetime.now(UTC).isoformat(timespec="seconds")}
            start = time.perf_counter()
            tables = self.experiments[name].compute(run)
            provenance |= {
                "seconds": round(time.perf_counter() - start, 1),
                "settings": self._portable(settings),
                "data": run.hashes,
            }
            records = records.updated(Records.of_experiment(self.name, name, tables, provenance))
            self.save(records, folder)
        # Read back, so that a chapter is drawn from exactly what was written.
        return Records.load(folder)

    def save(self, records: Records, folder: Path) -> None:
        """Write the records, with a row `untested` for each claim that they do not judge."""
        judged = records.claims[records.claims.verdict != "untested"]
        untested = [
            {"claim": name, "part": "", "experiment": claim.experiment, "dataset": "", "verdict": "untested"}
            for name, claim in self.claims.items()
            if name not in set(judged.claim)
        ]
        claims = pd.DataFrame([*judged.to_dict("records"), *untested], columns=judged.columns)
        tables = {**records.tables, "claims": claims.sort_values("claim", kind="stable")}
        Records(self.name, tables, records.provenance).save(folder)

    def _portable(self, settings: S) -> dict[str, Any]:
        """The settings that shape a result, with no folder of this machine in them."""
        values = settings.model_dump(mode="json", exclude={"out_dir", "records", "experiments", "profile"})
        paths = [*self._all_data_parameters, *self.other_files]
        return values | {name: Path(values[name]).name for name in paths if values[name]}


def files_at(path: Path) -> list[Path]:
    """The files that a user's path stands for: itself, those in a folder, or both a .ja and its .en."""
    stem = path.with_suffix("") if path.suffix in LANGUAGES and path.is_file() else path
    nearby = path.iterdir() if path.is_dir() else {path, *(Path(f"{stem}{language}") for language in LANGUAGES)}
    return sorted(filter(Path.is_file, nearby))


def _injected_names(namespace: Mapping[str, Any]) -> list[str]:
    """The names in the cell that papermill adds. Papermill itself only warns of a misspelt one."""
    cells = [cell for cell in namespace.get("In", []) if cell.startswith("# Parameters\n")]
    nodes = [node for cell in cells for node in ast.walk(ast.parse(cell))]
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
