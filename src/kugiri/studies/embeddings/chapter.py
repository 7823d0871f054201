"""The prose, tables and figures that the `senses` and `sts` chapters share. Each is None without its records."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from kugiri.evaluation.records import Records
from kugiri.studies import page, plots
from kugiri.studies.embeddings.variants import FRESH
from kugiri.studies.page import Shown, direction, escape, number, say, shown
from kugiri.studies.study import Claim

METRICS = {"avg_sim_c": "avgSimC", "local_sim": "localSim", "pearson": "Pearson's r", "spearman": "Spearman's ρ"}
AS_JUDGED = "as judged"


def find(records: Records, table: str, **values: Any) -> Any:
    """The first matching row, or None."""
    rows = records.rows(table, **values)
    return rows.iloc[0] if len(rows) else None


def score(records: Records, experiment: str, dataset: str, system: str, metric: str, **values: Any) -> Any:
    wanted = {"experiment": experiment, "dataset": dataset, "system": system, "metric": metric}
    return find(records, "summary", **{"variant": "", "split": "test", **wanted, **values})


def setting(records: Records) -> Shown | None:
    if "main" not in records.provenance:
        return page.absent(records, "main")
    chosen = records.provenance["main"]["settings"]
    corpus = "the Lee news corpus" if chosen["corpus"] == "sample" else escape(chosen["corpus"])
    optimizer = {"sgd": "SGD", "adagrad": "AdaGrad"}[chosen["optimizer"]]
    return say(
        f"This run trains on {corpus} with {chosen['dimensions']} dimensions, window {chosen['window']}, "
        f"{chosen['negatives']} negatives, minimum count {chosen['min_count']} and at most {chosen['max_senses']} "
        f"senses. Its open points are λ = {chosen['threshold']:g}, {page.count(chosen['epochs'], 'epoch')} of "
        f"{optimizer} at rate {chosen['learning_rate']:g}, and subsampling at {chosen['subsample']:g}. Scores are "
        f"means over {page.count(len(chosen['seeds']), 'seed')}; brackets hold 95% bootstrap intervals over test "
        "items and seeds."
    )


def statistics(claims: Mapping[str, Claim]) -> Shown:
    return say("\n".join(f"- **{name}**: {claim.statistic}" for name, claim in claims.items()))


def systems_plot(records: Records, experiment: str, panels: Sequence[tuple[str, str, str]]) -> Shown | None:
    """Each panel is a data set, a metric and a title. The middle iterations are left to the paper's table."""
    rows = records.rows("summary", experiment=experiment, split="test", variant="")
    if not len(rows):
        return page.absent(records, experiment)
    systems = [name for name in dict.fromkeys(rows.system) if name[-1] not in "23456"]
    drawing, axes = page.canvas(len(panels), height=1.2 + 0.26 * len(systems), sharey=True, squeeze=False)
    for panel, (dataset, metric, title) in zip(axes[0], panels, strict=True):
        own = rows[(rows.dataset == dataset) & (rows.metric == metric)].set_index("system").reindex(systems)
        plots.dots(panel, own, systems, [page.colour(name) for name in systems])
        panel.set_title(title, fontsize=10, parse_math=False)
        panel.set_xlabel(METRICS[metric] if metric in ("pearson", "spearman") else f"Spearman's ρ of {METRICS[metric]}")
    alt = f"Each system's score with its 95% interval in the experiment {experiment}."
    return page.figure(drawing, alt=alt, tables=["summary"])


def score_table(rows: pd.DataFrame) -> Shown:
    """The summary of one data set, as systems by metrics."""
    cells = rows.assign(cell=[shown(row) for _, row in rows.iterrows()])
    frame = cells.pivot(index="system", columns="metric", values="cell")
    frame = frame.loc[list(dict.fromkeys(rows.system)), list(dict.fromkeys(rows.metric))]
    return page.table(frame.rename(columns=METRICS).rename_axis(columns=None).reset_index())


def effects(records: Records, experiment: str, variant: str = "", *, caption: str) -> Shown | None:
    rows = records.rows("effects", experiment=experiment, variant=variant)
    if not len(rows):
        return None
    frame = [
        {
            "claim": f"{row['claim']} {row['part']}".strip(),
            **dict(zip(page.EFFECT_HEADINGS, page.effect_cells(row), strict=True)),
            "would be": row["verdict"],
        }
        for row in rows[rows.effect.notna()].to_dict("records")
    ]
    return page.table(pd.DataFrame(frame), caption=caption, tables=["effects"])


def _variants(records: Records) -> pd.DataFrame:
    rows = records.rows("effects", experiment="sensitivity")
    if not len(rows):
        return rows
    idle = rows.variant.str.startswith("normalised") & (records.study == "sts")  # it changes only avgSimC
    return rows[~rows.variant.str.startswith(FRESH) & ~idle]


def sensitivity_plot(records: Records, claims: Sequence[str]) -> Shown | None:
    rows = _variants(records)
    if not len(rows):
        return None
    variants = list(dict.fromkeys(rows.variant))
    panels = list(rows[rows.claim.isin(claims) & (rows.part != "").eq(_in_parts(rows))].groupby(["claim", "part"]))
    if not panels:
        return None
    drawing, axes = page.canvas(len(panels), height=1.4 + 0.21 * len(variants), sharey=True, squeeze=False, width=8)
    for panel, ((claim, part), own) in zip(axes[0], panels, strict=True):
        own = own.set_index("variant").reindex(variants)
        labels = [name.replace("threshold", "λ") or AS_JUDGED for name in variants]
        plots.dots(panel, own, labels, [plots.VERDICT_COLOURS[verdict] for verdict in own.verdict], "effect")
        plots.paper_marks(panel, own.paper_effect)
        panel.axvline(0, color=page.GREY, linewidth=0.8)
        panel.set_title(f"{claim}\n{part}", fontsize=9)
        panel.set_xlabel("effect")
    plots.verdict_legend(drawing)
    alt = f"The effects of {', '.join(claims)} at each of {len(variants)} settings, coloured by verdict."
    return page.figure(drawing, alt=alt, tables=["effects"])


def _in_parts(rows: pd.DataFrame) -> pd.Series:
    return rows.claim.isin(rows.claim[rows.part != ""])


def sensitivity_summary(records: Records) -> Shown | None:
    rows = _variants(records)
    if not len(rows):
        return page.absent(records, "sensitivity")
    lines, whole = [], rows[rows.part == ""]
    for claim, own in whole.groupby("claim"):
        counts = ", ".join(f"{verdict} at {count}" for verdict, count in own.verdict.value_counts().items())
        lines.append(f"- **{claim}** is {counts}.")
    return say(f"Over the {whole.variant.nunique()} settings:", "\n".join(lines))


def nearest_variant(records: Records) -> str | None:
    rows = records.rows("distances", experiment="sensitivity")
    return str(rows.variant.iloc[-1]) if len(rows) and rows.distance.notna().all() else None


def nearest(records: Records, table: str) -> Shown | None:
    if (variant := nearest_variant(records)) is None:
        return None
    distance = records.rows("distances", experiment="sensitivity").set_index("variant").distance
    name = variant.removeprefix(FRESH)
    return say(
        f"The setting that lies nearest to the paper's {table} is `{name or AS_JUDGED}`: its root mean square gap "
        f"from that table is {number(distance[name])}, against {number(distance[''])} for the setting that the claims "
        "are judged at. We found it by looking at the test scores, so it is a second result and no verdict. On fresh "
        f"seeds its gap is {number(distance[variant])}, and it gives the effects below."
    )


def nearest_effects(records: Records) -> Shown | None:
    variant = nearest_variant(records)
    return effects(records, "sensitivity", variant, caption="The nearest setting, on fresh seeds") if variant else None


def ablation(records: Records, metric: str, datasets: Sequence[tuple[str, str]]) -> Shown | None:
    """Each variant's score, and for the first data set what the whole recipe gains over it."""
    rows = records.rows("summary", experiment="ablation", metric=metric)
    if not len(rows):
        return page.absent(records, "ablation")
    lines = []
    for variant in dict.fromkeys(rows.variant):
        line = {"recipe": variant or "improved, whole"}
        for dataset, split in datasets:
            row = score(records, "ablation", dataset, "improved", metric, variant=variant, split=split)
            line[f"{dataset} ({split})"] = "" if row is None else number(row["value"])
        line[f"loss on {datasets[0][0]} (test)"] = shown(loss(records, variant, datasets[0][0], metric))
        lines.append(line)
    caption = f"{METRICS[metric]} with parts of the improved method taken out"
    return page.table(pd.DataFrame(lines), caption=caption, tables=["summary", "gains"])


def gain(records: Records, experiment: str, system: str, baseline: str, dataset: str, metric: str) -> Any:
    wanted = {"system": system, "baseline": baseline, "dataset": dataset, "metric": metric}
    return find(records, "gains", experiment=experiment, split="test", **wanted)


def loss(records: Records, variant: str, dataset: str, metric: str) -> Any:
    return gain(records, "ablation", "improved", variant, dataset, metric)


def share_of_senses(records: Records, dataset: str, metric: str) -> Shown | None:
    whole, senses = (loss(records, variant, dataset, metric) for variant in ("plain word vectors", "no senses"))
    if whole is None or senses is None:
        return None
    verdict = direction(
        senses,
        "So the senses earn a part of it.",
        "**None of the gain is due to the senses**: the recipe does better without them.",
        "**No part of the gain can be credited to the senses.**",
    )
    dev = records.rows("summary", experiment="ablation", split="dev", metric=metric, variant=["", "no senses"])
    by_set = dev.pivot_table("value", "dataset", "variant") if dev.variant.nunique() == 2 else None
    prefer_none = by_set is not None and (by_set["no senses"] > by_set[""]).all()
    return say(
        f"Over plain word vectors that had the same training, the whole recipe gains {shown(whole)}. "
        f"Of that, the senses give {shown(senses, 4)}. {verdict}",
        "The development data also prefers the recipe without senses. They stay in `improved` because it is a model "
        "of senses: for similarity alone, set `max_senses` to 1."
        if prefer_none
        else None,
    )


def largest(records: Records) -> str:
    """The experiment that the improved method is reported from."""
    return "large" if "large" in records.provenance else "main"
