"""What a run gives: its records, and from them any system's score, its gain over another, or a claim's effect."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from kugiri._core.validation import check_names
from kugiri.errors import KugiriError
from kugiri.evaluation.effects import Effect
from kugiri.evaluation.metrics import Quantity, metric_named
from kugiri.evaluation.names import NAMES, labels_of, training_in_words
from kugiri.evaluation.records import COLUMNS, Records
from kugiri.evaluation.shown import effect_in
from kugiri.evaluation.trial import Trial

KEY = ["experiment", "variant", "dataset", "split", "system", "metric"]
NUMBERS = "numbers.csv.xz"  # beside published records: what each test item earned the headline systems of `main`
SCORE_COLUMNS = [*KEY, "value", "low", "high", "scored"]
GAIN_COLUMNS = [*SCORE_COLUMNS, "baseline", "detectable"]
ITEM_TABLES = [f"items/{name}" for name in ("inputs", "outputs", "references", "judgements", "candidates")]
OPTIONAL_TABLES = ["summary", "gains", "effects", "reasons", *ITEM_TABLES]
Names = str | Sequence[str] | None  # one, several, or all


def as_list(wanted: Any) -> list[Any]:
    return list(wanted) if pd.api.types.is_list_like(wanted) else [wanted]


def quantity_of(row: Any) -> Quantity:
    """From a row of `summary` or of `gains`."""
    metric = metric_named(row["metric"])
    is_gain = "baseline" in row
    value, low, high = (float(row[column]) for column in ("value", "low", "high"))
    return Quantity(value, low, high, metric.unit_of_gain if is_gain else metric.unit, is_gain)


@dataclass(repr=False)
class Results(Records):
    """A run's records. Each table is a data frame, as in `results.metrics` or `results["items/outputs"]`.

    A name that the study does not have is an error, which gives the nearest.

    >>> import kugiri
    >>> published = kugiri.published("sts")
    >>> published.gain("tf-idf", over="untrained", metric="pearson").low > 0
    True
    """

    trials: dict[str, list[Trial]] = field(default_factory=dict)  # of the experiments that this process ran
    # Each is told the study, the table and the experiments of all rows that are read. The book links to them.
    watchers: ClassVar[list[Callable[[str, str, list[str]], None]]] = []

    def __repr__(self) -> str:
        return f"<Results of {self.study} ({', '.join(self.provenance)}): {', '.join(self.tables)}>"

    def __getitem__(self, name: str) -> pd.DataFrame:
        check_names([name], self.tables, "table")
        return self.rows(name)

    def __getattr__(self, name: str) -> pd.DataFrame:
        try:
            check_names([name], vars(self).get("tables", {}), "table")
        except KugiriError as error:
            raise AttributeError(str(error)) from None
        return self.rows(name)

    @cached_property
    def labels(self) -> dict[str, str]:
        """The readable name of each system, data set, metric and experiment. Change one, and what is drawn follows."""
        labels = labels_of(self.study)
        variants = {variant for rows in self.tables.values() if "variant" in rows for variant in rows.variant.unique()}
        labels |= {variant: training_in_words(variant) for variant in variants if "learning_rate=" in str(variant)}
        taken = {label.casefold() for label in NAMES.get(self.study, {}).get("system", {}).values()}
        for experiment in self.provenance:
            for system in self.added(experiment):
                labels[system] = f"{system} (added)" if system.casefold() in taken else system
        return labels

    @property
    def first_experiment(self) -> str:
        """`main`, if it ran."""
        return "main" if "main" in self.provenance else next(iter(self.provenance), "main")

    def settings(self, experiment: str = "main") -> dict[str, Any]:
        """What the experiment ran with."""
        check_names([experiment], self.provenance, "experiment")
        return self.provenance[experiment]["settings"]

    def added(self, experiment: str = "main") -> list[str]:
        """The systems that a reader added."""
        systems = self.provenance[experiment]["systems"] if experiment in self.provenance else []
        return list(dict.fromkeys(system["name"] for system in systems if system["added"]))

    def rows(self, table: str, **values: Any) -> pd.DataFrame:
        """The rows of a table whose columns have these values, or are in these lists. None stands for any value.

        An experiment or a system of the study's that did not run has no rows.
        """
        check_names([table], dict.fromkeys([*self.tables, *COLUMNS, *OPTIONAL_TABLES]), "table")
        if table not in self.tables:
            return pd.DataFrame()
        return self._noted(table, self._where(self.tables[table], values))

    def _where(self, rows: pd.DataFrame, values: dict[str, Any]) -> pd.DataFrame:
        check_names(values, rows.columns, "column")
        for column, wanted in values.items():
            if wanted is None:
                continue
            if len(rows) and column in [*KEY, "baseline", "claim"]:
                self._check(column, set(as_list(wanted)) - set(rows[column]))
            rows = rows[rows[column].isin(as_list(wanted))]
        return rows

    def _check(self, column: str, names: set[str]) -> None:
        if not names:
            return
        known = [name for rows in self.tables.values() if column in rows for name in rows[column].unique()]
        known += NAMES.get(self.study, {}).get("system" if column == "baseline" else column, {})
        known += {"experiment": list(self.provenance), "split": ["dev", "test"], "variant": [""]}.get(column, [])
        check_names(names, dict.fromkeys(known), "data set" if column == "dataset" else column)

    def _noted(self, table: str, rows: pd.DataFrame) -> pd.DataFrame:
        for watcher in self.watchers:
            watcher(self.study, table, rows.experiment.unique().tolist())
        return rows

    def scores(
        self,
        system: Names = None,
        *,
        over: str | None = None,
        metric: Names = None,
        dataset: Names = None,
        experiment: Names = "main",
        split: Names = "test",
        variant: Names = "",
    ) -> pd.DataFrame:
        """A row for each system, data set and metric: the `value` over the seeds, `low`, `high`, and their `text`.

        With `over`, they are the gains over that system, paired by item and by seed. The rows follow your lists' order.
        """
        where = {"experiment": experiment, "split": split, "variant": variant}
        where |= {"dataset": dataset, "metric": metric, "system": system}
        table, columns = ("summary", SCORE_COLUMNS) if over is None else ("gains", GAIN_COLUMNS)
        rows = self.tables.get(table, pd.DataFrame(columns=columns))
        if over is not None:
            self._check("system", {over} - set(rows.baseline))
            rows = rows[rows.baseline == over]
        rows = self._noted(table, self._where(rows, where))
        for column in ("system", "metric", "dataset"):
            order = where[column]
            if isinstance(order, list | tuple):
                rows = rows.iloc[rows[column].map(order.index).argsort(kind="stable")]
        return rows.assign(text=[str(quantity_of(row)) for row in rows.to_dict("records")]).reset_index(drop=True)

    def score(self, system: str, **where: Any) -> Quantity:
        """One of `scores`. Name the `metric` and the `dataset` where there are several. A mean stands for its sets."""
        rows = self.scores(system, **where)
        if where.get("dataset") is None and "mean" in set(rows.dataset):
            rows = rows[rows.dataset == "mean"]
        if rows.empty:
            raise KugiriError(self._lacking(system, where))
        for column in KEY:
            if rows[column].nunique() > 1:
                raise KugiriError(f"Name the {column}: one of {', '.join(rows[column].unique())}.")
        return quantity_of(rows.iloc[0])

    def gain(self, system: str, over: str, **where: Any) -> Quantity:
        """`system`'s score less that of `over`, paired by item and by seed. It takes what `score` does."""
        return self.score(system, over=over, **where)

    def _lacking(self, system: str, where: dict[str, Any]) -> str:
        asked = ", ".join(f"{name}={value!r}" for name, value in where.items())
        others = self.scores(**where).system.unique()
        cure = (
            f"They have that for {', '.join(others)}." if len(others) else "`summary` and `gains` list what they have."
        )
        return f"These records have nothing for {system} with {asked or 'the defaults'}. {cure}"

    def compare(self, system: str, baseline: str, *, experiment: str = "main", split: str = "test") -> pd.DataFrame:
        """`system` less `baseline`: a row for each data set and metric, with a 95% interval paired by item and seed."""
        check_names([experiment], self.provenance, "experiment")
        check_names([system, baseline], self.rows("metrics", experiment=experiment).system.unique(), "system")
        trials = [trial for trial in self.trials.get(experiment, []) if trial.has(system, baseline)]
        rows = pd.DataFrame(row for trial in trials for row in trial[system].gains(trial[baseline]))
        if rows.empty:
            rows = self.scores(system, over=baseline, experiment=experiment, split=None, variant=None)
        rows = self._where(rows, {"split": split})
        if rows.empty:
            raise KugiriError(
                f"These records do not compare {system} with {baseline} on a {split} set. Run the study with both, in "
                "an experiment that has such a set and gives them the same variant."
            )
        columns = ["dataset", "metric", "effect", "low", "high", "items"]
        if rows.variant.any():
            columns.insert(0, "variant")
        return (
            rows.rename(columns={"value": "effect", "scored": "items"}).reindex(columns=columns).reset_index(drop=True)
        )

    def claim_effects(self, *, experiment: str | None = None, variant: str = "") -> list[Effect]:
        """Each claim and then its parts or, with an `experiment`, what that one alone would find."""
        if experiment or variant:
            rows = self.rows("effects", experiment=experiment or "main", variant=variant)
        elif "reasons" in self:
            rows = self.claims.merge(self.reasons, how="left")
        else:
            rows = self.claims
        return [effect_in(row, self.labels) for row in rows.to_dict("records")]

    def effect(self, claim: str, part: str = "", *, experiment: str | None = None, variant: str = "") -> Effect:
        """The effect of a claim or of a part: a `Quantity` that also has the `verdict`, and the `paper`'s effect.

        With an `experiment`, it is what that one alone would find.
        """
        effects = self.claim_effects(experiment=experiment, variant=variant)
        check_names([claim], dict.fromkeys(effect.claim for effect in effects), "claim")
        parts = {effect.part: effect for effect in effects if effect.claim == claim}
        check_names([part], parts, f"part of {claim}")
        return parts[part]

    def numbers(self, folder: Path) -> pd.DataFrame:
        """What each test item of `main` earned each system, from the items or else from a published `folder`."""
        for table in ("items/judgements", "items/outputs"):
            rows = self.rows(table, experiment="main", variant="", split="test")
            if len(rows):
                return rows.drop(columns=["experiment", "variant", "split"])
        return pd.read_csv(folder / NUMBERS) if (folder / NUMBERS).is_file() else pd.DataFrame()
