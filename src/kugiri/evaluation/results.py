"""What a run gives: its records, and the comparison of any two of its systems."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from kugiri._core.validation import check_names
from kugiri.errors import KugiriError
from kugiri.evaluation.records import Records
from kugiri.evaluation.trial import Trial

KEY = ["experiment", "variant", "dataset", "split", "system", "metric"]
NUMBERS = "numbers.csv.xz"  # beside published records: what each test item earned the headline systems of `main`


@dataclass(repr=False)
class Results(Records):
    """Each table of the records is an attribute, as in `results.metrics`."""

    trials: dict[str, list[Trial]] = field(default_factory=dict)  # of the experiments that this process ran

    def __repr__(self) -> str:
        return f"<Results of {self.study} ({', '.join(self.provenance)}): {', '.join(self.tables)}>"

    def settings(self, experiment: str = "main") -> dict[str, Any]:
        return self.provenance[experiment]["settings"]

    def added(self, experiment: str = "main") -> list[str]:
        """The systems that a reader added."""
        systems = self.provenance[experiment]["systems"] if experiment in self.provenance else []
        return list(dict.fromkeys(system["name"] for system in systems if system["added"]))

    def find(self, table: str, **values: Any) -> Any:
        """The first matching row, or None."""
        rows = self.rows(table, **values)
        return rows.iloc[0] if len(rows) else None

    def compare(self, system: str, baseline: str, *, experiment: str = "main", split: str = "test") -> pd.DataFrame:
        """`system` less `baseline`: a row for each data set and metric, with a 95% interval paired by item and seed."""
        check_names([experiment], self.provenance, "experiment")
        check_names([split], ["dev", "test"], "split")
        check_names([system, baseline], self.rows("metrics", experiment=experiment).system.unique(), "system")
        trials = [trial for trial in self.trials.get(experiment, []) if trial.has(system, baseline)]
        rows = pd.DataFrame(row for trial in trials for row in trial[system].gains(trial[baseline]))
        if rows.empty:
            rows = self.rows("gains", experiment=experiment, system=system, baseline=baseline)
        if rows.empty and len(rows := self.rows("gains", experiment=experiment, system=baseline, baseline=system)):
            rows = rows.assign(value=-rows.value, low=-rows.high, high=-rows.low)
        if rows.empty or (rows := rows[rows.split == split]).empty:
            raise KugiriError(
                f"These records do not compare {system} with {baseline} on a {split} set. Run the study with both, in "
                "an experiment that has such a set and gives them the same variant."
            )
        rows = rows.rename(columns={"value": "effect", "scored": "items"})
        variant = ["variant"] if "variant" in rows and rows.variant.any() else []
        return rows.reindex(columns=[*variant, "dataset", "metric", "effect", "low", "high", "items"]).reset_index(
            drop=True
        )

    def numbers(self, folder: Path) -> pd.DataFrame:
        """What each test item of `main` earned each system, from the items or else from a published `folder`."""
        for table in ("items/judgements", "items/outputs"):
            if len(rows := self.rows(table, experiment="main", variant="", split="test")):
                return rows.drop(columns=["experiment", "variant", "split"])
        return pd.read_csv(folder / NUMBERS) if (folder / NUMBERS).is_file() else pd.DataFrame()
