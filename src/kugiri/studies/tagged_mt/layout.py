"""The shapes of table that the chapter uses more than once."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from kugiri.evaluation.records import Records
from kugiri.studies import page
from kugiri.studies.page import Shown, shown

METRICS = {"bleu": ("BLEU", 2), "chrf": ("chrF", 2), "ribes": ("RIBES", 3)}
USAGE = {
    "tokens": "source tokens",
    "tags": "tags among them",
    "rules": "rules used",
    "rules_with_tags": "rules that hold a tag",
    "ill_formed_rules": "rules with an unmatched tag",
    "pieces": "pieces glued left to right",
    "unknown_words": "words copied as unknown",
    "dropped_tags": "tags that no rule covered",
}


def gains(
    records: Records, experiment: str, system: str | Sequence[str], baseline: str = "baseline", metric: str = "bleu"
) -> list[dict[Any, Any]]:
    rows = records.rows("gains", experiment=experiment, system=system, baseline=baseline, metric=metric)
    return rows.to_dict("records")


def comparison(
    records: Records,
    experiment: str,
    system: str | Sequence[str],
    baseline: str,
    title: str,
    paper: Sequence[Mapping[str, str]] = (),
) -> Shown:
    """One system or several against a baseline, with a menu of the metrics. The paper's rows are of BLEU."""
    panels, several = {}, not isinstance(system, str)
    for metric, (name, digits) in METRICS.items():
        found, rows = gains(records, experiment, system, baseline, metric), [*paper] if metric == "bleu" else []
        if not found:
            return page.absent(records, experiment) or page.say(f"*`{experiment}` ran without the systems for this.*")
        for row in found:
            key = {column: row[column] for column in ("experiment", "dataset", "variant", "metric")}
            means = records.rows("means", **key).set_index("system").value
            rows.append(
                {
                    "": ", ".join(filter(None, [row["dataset"], row["variant"], row["system"] * several])),
                    "before": page.number(means[baseline], digits),
                    "after": page.number(means[row["system"]], digits),
                    "gain": shown(row, digits),
                    "detectable": page.number(row["detectable"], digits),
                }
            )
        headings = {"before": baseline, "after": "this system" if several else system, "gain": "gain [95% interval]"}
        panels[name] = page.table(pd.DataFrame(rows).fillna("").rename(columns=headings))
    return page.explorer(f"{title}, in", panels, tables=["means", "gains"])


def usage_table(rows: pd.DataFrame) -> Shown:
    means = rows.groupby("system", sort=False)[list(USAGE)].mean().rename(columns=USAGE)
    frame = means.T.rename_axis(columns=None).reset_index(names="in a mean test sentence")
    return page.table(frame, tables=["usage"], digits=2)
