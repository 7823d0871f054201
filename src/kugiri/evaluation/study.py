"""A study that is open to a reader's systems."""

import json
import logging
import tempfile
import traceback
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from kugiri._core.files import as_path
from kugiri._core.fingerprint import fingerprint
from kugiri._core.validation import check_names
from kugiri.errors import KugiriError
from kugiri.evaluation import running
from kugiri.evaluation.agreement import open_records
from kugiri.evaluation.design import Design
from kugiri.evaluation.notebook import of_notebook
from kugiri.evaluation.output_folder import add_experiment, check_folder
from kugiri.evaluation.results import Results
from kugiri.evaluation.task import Task
from kugiri.evaluation.trial import System, Trial


def _recorded(value: Any) -> Any:
    """An array or a file stands in the provenance, and in the cache's key, as the hash of its content."""
    return value.item() if isinstance(value, np.generic) else fingerprint(value)


def _cause(error: BaseException) -> str:
    """A notebook shows a `KugiriError` without its stack, so this names the line of the reader's that raised."""
    if isinstance(error, KugiriError):
        return str(error)
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename).parent != Path(__file__).parent and frame.line:
            return f"{type(error).__name__}: {error}, at `{frame.line}`"
    return f"{type(error).__name__}: {error}"


def _announce(remarks: Iterable[str]) -> None:
    for remark in dict.fromkeys(remarks):
        logging.getLogger("kugiri").warning(remark)


class Study:
    """A chapter's experiments with their parameters and systems. `kugiri.study` makes one."""

    def __init__(self, design: Design[Any], parameters: Mapping[str, Any]) -> None:
        self.design = design
        self.settings = design.configure(parameters)
        self.claims = design.claims
        self.given = {name for name, value in parameters.items() if value is not None}
        self.results: Results | None = None  # of the last run, even if a system failed in it
        self.systems: dict[str, dict[tuple[str, str], System]] = defaultdict(dict)  # by experiment, variant and name
        self.stored: Results | None = None
        self._ours: set[str] | None = None  # their names, once they are all entered
        self._failures: running.Failures = {}
        self._bad_outputs: list[str] = []
        if self.settings.records is None:
            self.experiments = [name for name in self.settings.experiments if not design.skips(name, self.settings)]
            for name in self.experiments:
                add = partial(self.add, experiments=name)
                design.experiments[name].enter(design.settings_of(name, self.settings), add)
                self._warn_of_fixed(name)
        else:
            self.stored, self.settings = open_records(design, self.settings, self.given)
            self.experiments = [name for name in self.stored.provenance if name == "main"]
        self._ours = {*design.systems, *self._names()}

    @classmethod
    def of_notebook(cls, design: Design[Any], namespace: Mapping[str, Any], parameters: Mapping[str, Any]) -> Self:
        found = of_notebook(namespace, design.settings.model_fields)
        # A notebook that computes always leaves its records.
        if found.get("out_dir") is None and found.get("records") is None:
            found["out_dir"] = design.settings.model_fields["out_dir"].default
        return cls(design, {**found, **parameters})

    def __repr__(self) -> str:
        return f"<Study {self.design.name}, {self.settings.profile} profile: {', '.join(self._names())}>"

    def _warn_of_fixed(self, experiment: str) -> None:
        usual = self.design.configure({"profile": self.settings.profile})
        own = self.design.settings_of(experiment, self.settings)
        for name in self.design.experiments[experiment].fixes:
            fixed = getattr(own, name)
            if getattr(self.settings, name) not in (getattr(usual, name), fixed):
                logging.getLogger("kugiri").warning(
                    f"The experiment {experiment} keeps {name} = {fixed!r}. For verdicts at yours, run main alone."
                )

    def _names(self) -> list[str]:
        return list(dict.fromkeys(name for systems in self.systems.values() for _, name in systems))

    def add(
        self,
        name: str,
        system: Callable[[Any, int], Callable[[Any], Any]],
        *,
        experiments: str | Sequence[str] = "main",
        version: Any = None,
        settings: Mapping[str, Any] | None = None,
        variant: str = "",
        seeds: Sequence[int] | None = None,
        splits: Collection[str] = ("dev", "test"),
    ) -> None:
        """Enter a system. `system(train, seed)` returns a function from a list of items to a list of outputs.

        Its outputs are cached only if it has a `version`, which must then change whenever they would. `settings` go
        into the provenance and the cache's key. Adding a name again replaces its system.
        """
        if not isinstance(name, str) or not name.strip() or not name.isprintable() or not callable(system):
            raise KugiriError('Give a name, and a function of the training data and a seed: add("mine", mine).')
        if name in (self._ours or ()):
            raise KugiriError(f"{name} is one of the study's own systems. Choose another name.")
        names = [experiments] if isinstance(experiments, str) else list(experiments)
        check_names(names, [key for key, it in self.design.experiments.items() if it.tasks], "experiment with items")
        absent = [key for key in names if key not in self.experiments]
        if absent:
            cure = "Beside stored records, only main does" if self.stored else "Name it in the parameter `experiments`"
            raise KugiriError(f"{name} is added to {absent[0]}, which would not run. {cure}.")
        try:
            version, settings = json.loads(json.dumps([version, settings or {}], default=_recorded))
        except (TypeError, ValueError, OSError) as error:
            raise KugiriError(f"The version and settings of {name} must be plain data, arrays or files.") from error
        for key in names:
            chosen = list(map(int, self.design.settings_of(key, self.settings).seeds if seeds is None else seeds))
            entered = System(name, system, chosen, variant, version, settings, splits, added=self._ours is not None)
            self.systems[key][variant, name] = entered

    def check(self) -> None:
        """Fail now if a run would lack anything, or would harm what its output folder holds."""
        if self.stored is None or self._names():
            self.design.check_needs(self.settings, self.experiments)
            if "out_dir" in self.given:
                check_folder(self.design, self.settings, as_path(self.settings.out_dir))

    def tasks(self, experiment: str = "main", *, announce: bool = False) -> list[Task]:
        """An experiment's data, with a task for each training set. `announce` says what a run would say of it."""
        self.design.check_needs(self.settings, [experiment])
        read = self.design.experiments[experiment].tasks
        run = self.design.start(experiment, self.settings)
        tasks = list(read(run)) if read else []
        if announce:
            _announce(run.remarks)
        return tasks

    def run(self) -> Results:
        """Run the experiments, or draw on the stored `records`. Each one's records go to `out_dir` as it ends.

        An added system that fails is left out, and a bad output counts as no answer. Either is named in an error once
        all the rest is written.
        """
        if self.stored is not None and not self._names():
            return self.stored
        results = self.compute()
        _announce(remark for known in results.provenance.values() for remark in known["remarks"])
        self.raise_faults()
        return results

    def compute(self) -> Results:
        """As `run`, for a caller that reports first and calls `raise_faults` after."""
        if self.stored is None:
            check_names(self.settings.systems, dict.fromkeys([*self.design.systems, *self._names()]), "system")
        self.check()
        if not any(self.systems[name] or not self.design.experiments[name].tasks for name in self.experiments):
            raise KugiriError(
                self.design.lack_of_training(self.settings)
                or f"The experiment {self.experiments[0]} has none of those systems. Name one in `systems`."
            )
        self._failures = {}
        self._bad_outputs = []
        with tempfile.TemporaryDirectory() as scratch:
            self.results = self._compute_into(as_path(self.settings.out_dir if "out_dir" in self.given else scratch))
        return self.results

    def raise_faults(self, outcome: str = "") -> None:
        """Fail if a system did in the last run, or gave a bad output."""
        faults = [f'The system "{name}" failed: {_cause(error)}' for name, error in self._failures.items()]
        faults += self._bad_outputs
        if faults:
            where = Path(self.settings.out_dir, self.design.name) if "out_dir" in self.given else "`study.results`"
            faults.append(outcome or f"All the other records are in {where}.")
            raise KugiriError("\n".join(faults)) from next(iter(self._failures.values()), None)

    def _compute_into(self, out: Path) -> Results:
        compared: dict[str, list[Trial]] = {}
        compute = running.experiment if self.stored is None else running.beside_stored
        for name in self.experiments:
            found = compute(self.design, self.settings, name, list(self.systems[name].values()), self._failures)
            if self._failures and found.metrics.empty:  # earlier records are worth more than none
                self.raise_faults("No other system ran.")
            for entry in running.entries_run(found.trials[name]):
                self._bad_outputs += entry.bad_outputs()
            results = add_experiment(self.design, self.settings, found, out)
            if name == "main" or found.added(name):
                compared |= found.trials
        if self.stored is not None:
            results = self.stored.updated(results.select(self.experiments))
        results.trials = compared
        return results
