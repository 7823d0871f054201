"""What a chapter fixes: its settings and profiles, its experiments, and its claims.

def enter(settings: Settings, add: Add) -> None:
    add("mine", lambda train, seed: Model.train(train, seed=seed).answer)

def judge(run: Run[Settings], trials: Sequence[Trial]) -> Iterator[Tables]:
    yield {"claims": claim_rows({"X1": parts})}

main = Experiment(lambda run: [MyTask(run)], enter, judge)
STUDY = Design("name", Settings, PROFILES, {"main": main}, ["mine"], CLAIMS, data_parameters=["train"])
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from kugiri._core import migrations
from kugiri._core.files import as_path
from kugiri._core.fingerprint import fingerprint
from kugiri._core.sources import PUBLISHED
from kugiri._core.validation import check_names, validated
from kugiri.cache import Cache, default_cache
from kugiri.data.catalogue import catalogue, locate
from kugiri.data.parallel import LANGUAGES
from kugiri.errors import KugiriError
from kugiri.evaluation.claims import Claim
from kugiri.evaluation.records import Tables
from kugiri.evaluation.results import Results
from kugiri.evaluation.settings import NO_DATA, RunSettings, plain
from kugiri.evaluation.task import Task
from kugiri.evaluation.trial import Trial

S = TypeVar("S", bound=RunSettings)
Add = Callable[..., None]  # `Study.add`, for one experiment


@dataclass
class Run(Generic[S]):
    """What an experiment is given."""

    settings: S
    cache: Cache
    hashes: dict[str, str] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)  # for the provenance
    training: dict[str, str] = field(default_factory=dict)  # how much of each source the systems learn from
    remarks: list[str] = field(default_factory=list)  # what the user must be told of their data

    def data(self, name_or_path: str | Path) -> Path:
        """A catalogue name's folder, or a user's file or folder. Its hash goes into the provenance."""
        if name_or_path in catalogue():
            name = str(name_or_path)
            path = locate(name)
            files = catalogue()[name].paths()
        else:
            path = as_path(name_or_path)
            name = path.name
            files = files_at(path)
        if name not in self.hashes:
            self.hashes[name] = fingerprint(files)
        return path

    def took_out(self, count: int, unit: str) -> None:
        if count:
            self.remarks.append(f"Taken out of training, since they are also scored on: {count:,} of the {unit}.")

    def files(self, name: str) -> list[Path]:
        """Those of a data set of the catalogue's."""
        self.data(name)
        return catalogue()[name].paths()


@dataclass(frozen=True)
class Experiment(Generic[S]):
    """The systems that `enter` adds are scored on each task, and then `analyse` gives the claims and other tables."""

    tasks: Callable[[Run[S]], Iterable[Task]] | None = None
    enter: Callable[[S, Add], None] = lambda settings, add: None
    analyse: Callable[[Run[S], Sequence[Trial]], Iterable[Tables]] = lambda run, trials: ()
    changes: Callable[[S], Mapping[str, Any]] = lambda settings: {}  # how it departs from the run's settings
    reads: Sequence[str] = ()  # the parameters that no experiment has unless it names them here
    needs: Callable[[S], Sequence[str]] = lambda settings: ()  # data sets that no data parameter names
    fixes: Sequence[str] = ()  # parameters that `changes` overrides, of which a user who sets one is told
    tied: bool = False  # to one corpus, and so skipped when the user gives other data


@dataclass(frozen=True)
class Design(Generic[S]):
    name: str
    settings: type[S]
    profiles: Mapping[str, Mapping[str, Any]]  # each profile's departures from the defaults of `settings`
    experiments: Mapping[str, Experiment[S]]
    systems: Sequence[str]  # those that the parameter `systems` chooses among
    claims: Mapping[str, Claim]
    data_parameters: Sequence[str] = ()  # each is "sample", a catalogue name, or a path
    other_files: Sequence[str] = ()  # paths that do not by themselves make a run one on the user's data
    headline: Sequence[str] = ()  # the systems whose numbers for each item are published
    check: Callable[[S], object] = lambda settings: None  # fails if a run would lack an optional part

    def configure(self, parameters: Mapping[str, Any]) -> S:
        """The profile's settings with `parameters` laid over them, checked. None leaves a choice to the profile.

        Real data needs real settings, so naming any makes `quick` the default profile.
        """
        check_names(parameters, self.settings.model_fields, "parameter")
        given = {name: plain(value) for name, value in parameters.items() if value is not None}
        data = {*self.data_parameters, *self.settings.size_parameters}
        named = {name: value for name, value in given.items() if name in data and value != "sample"}
        profile = given.get("profile", "quick" if named else "sample")
        check_names([profile], list(self.profiles), "profile")
        defaults = {"profile": profile, "systems": self.systems, **self.profiles[profile]}
        settings = validated(self.settings, defaults | given)
        if settings.records is None:  # stored records may have an experiment that no longer exists
            check_names(settings.experiments, self.experiments, "experiment")
        changes = self._for_own_data(settings) if named else {}
        for name, size in settings.size_parameters.items():
            if name in named and "profile" not in given:  # nobody asked for the profile that cuts a public set down
                changes.setdefault(size, self.settings.model_fields[size].default)
        return settings.model_copy(update={name: value for name, value in changes.items() if name not in given})

    def _for_own_data(self, settings: S) -> dict[str, Any]:
        """A user's files are used whole, and need no public set beside them. Nothing is trained on the sample then."""
        own = self.own_paths(settings)
        changes: dict[str, Any] = {size: None for name, size in settings.size_parameters.items() if name in own}
        if own.keys().isdisjoint(self.data_parameters):
            return changes
        for name in self.data_parameters:
            public = catalogue().get(getattr(settings, name))
            if public and public.missing():
                changes[name] = NO_DATA if name == settings.training_parameter else "sample"
        return changes

    def lack_of_training(self, settings: S) -> str:
        """Why most of our systems cannot run, if they cannot."""
        name = settings.training_parameter
        if getattr(settings, name, None) != NO_DATA:
            return ""
        public = getattr(self.configure({"profile": "quick"}), name)
        return (
            f"There is no training data, so the systems that learn from it are left out. Set {name} to your own, or "
            f"run: kugiri data fetch {public}"
        )

    def settings_of(self, experiment: str, settings: S) -> S:
        own = settings.model_copy(update=self.experiments[experiment].changes(settings))
        if self.lack_of_training(own):
            return own.model_copy(update={"systems": [name for name in own.systems if name in own.untrained_systems]})
        return own

    def start(self, experiment: str, settings: S) -> Run[S]:
        run = Run(self.settings_of(experiment, settings), default_cache())
        if self.lack_of_training(run.settings):
            run.remarks.append(self.lack_of_training(run.settings))
        return run

    def skips(self, experiment: str, settings: S) -> bool:
        return self.experiments[experiment].tied and self.has_own_data(settings)

    def has_own_data(self, settings: S) -> bool:
        return self._has_other_data(settings, self.configure({"profile": settings.profile}))

    def _has_other_data(self, settings: S, usual: S) -> bool:
        return any(getattr(settings, name) != getattr(usual, name) for name in self.data_parameters)

    def own_paths(self, settings: S) -> dict[str, Path]:
        values = {name: getattr(settings, name) for name in [*self.data_parameters, *self.other_files]}
        return {name: as_path(value) for name, value in values.items() if is_path(value)}

    def portable(self, settings: S) -> dict[str, Any]:
        """The settings that shape a result, with no folder of this machine in them."""
        values = settings.model_dump(mode="json", exclude={"out_dir", "records", "experiments", "profile", "force"})
        return without_folders(values) | {name: path.name for name, path in self.own_paths(settings).items()}

    def conditions(self, experiment: str, settings: S) -> dict[str, Any]:
        """The part of an experiment's provenance that says what it would be run on, and with what settings."""
        own = self.settings_of(experiment, settings)
        usual = self.settings_of(experiment, self.configure({"profile": settings.profile}))
        unread = {name for other in self.experiments.values() for name in other.reads}
        unread -= set(self.experiments[experiment].reads)
        paths = {name: path for name, path in self.own_paths(own).items() if name in self.data_parameters}
        return {
            "profile": settings.profile,
            "own_data": self._has_other_data(own, usual),
            "own_files": {name: fingerprint(files_at(path)) for name, path in paths.items()},
            "settings": {name: value for name, value in self.portable(own).items() if name not in unread},
            "parameters": self.portable(settings),
        }

    def check_needs(self, settings: S, experiments: Sequence[str]) -> None:
        """Fail before any work if a file, a data set or an optional part is missing."""
        for name, path in self.own_paths(settings).items():
            if not path.exists() and not files_at(path):
                near = "".join(f'Did you mean "{known}"? ' for known in get_close_matches(str(path), catalogue(), 1))
                raise KugiriError(
                    f"There is no file {path}. {near}Give {name} a path, or a name from `kugiri data list`."
                )
        if not experiments:
            raise KugiriError(
                f"The experiment {settings.experiments[0]} is tied to its own corpus. On your data, run main."
            )
        for name in experiments:
            own = self.settings_of(name, settings)
            for data in [*(getattr(own, key) for key in self.data_parameters), *self.experiments[name].needs(own)]:
                if data in catalogue():
                    locate(data)
            self.check(own)

    def parameters_of(self, known: Mapping[str, Any]) -> dict[str, Any]:
        """What gives an experiment again, from its provenance."""
        parameters = migrations.existing_settings(known["parameters"], self.settings.model_fields)
        return {"profile": known["profile"], **parameters}

    def find(self, folder: str | Path) -> Path:
        """This study's folder, given that or the run's folder above it. "published" stands for the book's."""
        folder = PUBLISHED if folder == "published" else as_path(folder)
        return folder / self.name if (folder / self.name).is_dir() else folder

    def load(self, folder: str | Path, *, items: bool = False) -> Results:
        results = Results.load(self.find(folder), items=items)
        if not results.provenance:
            raise KugiriError(f"The run in {folder} was stopped before it had written its records. Run it again.")
        if results.study != self.name:
            raise KugiriError(f"{folder} holds records of {results.study}. Give those of {self.name}.")
        return results

    def save(self, results: Results, folder: Path, *, force: bool = False) -> None:
        """Write the records, with a row `untested` for each claim that they do not judge.

        Where several experiments judge a claim, the verdict of the one that the claim names stands.
        """
        judged = results.claims[results.claims.verdict != "untested"]
        named = judged.experiment == judged.claim.map({name: claim.experiment for name, claim in self.claims.items()})
        judged = judged[named | ~judged.claim.isin(judged.claim[named])]
        untested = [
            {"claim": name, "part": "", "experiment": claim.experiment, "dataset": "", "verdict": "untested"}
            for name, claim in self.claims.items()
            if name not in set(judged.claim)
        ]
        claims = pd.DataFrame([*judged.to_dict("records"), *untested], columns=judged.columns)
        tables = {**results.tables, "claims": claims.sort_values("claim", kind="stable")}
        Results(self.name, tables, results.provenance).save(folder, force=force)


def is_path(data: str | None) -> bool:
    """Whether a data parameter names a user's file."""
    return data not in (None, "sample", NO_DATA, *catalogue())


def without_folders(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A model's folder, say, goes by its name in the records."""
    paths = {name: as_path(value) for name, value in settings.items() if isinstance(value, str)}
    return {**settings, **{name: path.name for name, path in paths.items() if path.is_absolute()}}


def files_at(path: Path) -> list[Path]:
    """The files that a user's path stands for: itself, those in a folder, or both a .ja and its .en."""
    stem = path.with_suffix("") if path.suffix[1:] in LANGUAGES and path.is_file() else path
    nearby = path.iterdir() if path.is_dir() else {path, *(Path(f"{stem}.{language}") for language in LANGUAGES)}
    return sorted(filter(Path.is_file, nearby))
