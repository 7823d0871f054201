"""The parts of the front page, the closing chapter and the data page that are computed from records."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from kugiri.data.catalogue import catalogue
from kugiri.display import charts
from kugiri.display.chapters import effect_cells, sample_inputs, share_of_paper
from kugiri.display.charts import Chart
from kugiri.display.outputs import direction, escape, listed, shown
from kugiri.display.scores import METRICS
from kugiri.evaluation import Results
from kugiri.evaluation.records import PROVENANCE
from kugiri.studies.registry import STUDIES, design, front

Book = Mapping[str, Results]
MEASURES = {**METRICS, "restructured": "Share restructured", "useful": "Share useful"}
NAMES = {
    "scws": "SCWS word pairs",
    "mean": "the sentence sets, averaged",
    "held_out": "a set that no trial touched",
    "mscoco_captions": "COCO captions",
    "multi30k_task2_en": "Flickr captions",
    "no senses": "itself without senses",
    "plain word vectors": "word vectors with the same training",
    "tf-idf": "TF-IDF",
    "paper": "the paper's method",
    "front": "moving a phrase to the front",
    "baseline": "the untagged system",
    "no phrases": "itself without phrases",
}


def fragments(book: Book) -> dict[str, str]:
    """Markdown for the pages to include, by name."""
    claims = _claims(book)
    return {
        "tally": _tally(claims, _sentences(book, "finding")),
        "our_methods": _listed(_sentences(book, "our_finding")),
        "caveats": "".join(
            f"Read the verdicts on {paper.lower()} with care. {note}\n\n"
            for paper, note in _sentences(book, "caveat").items()
            if note
        )
        + _judged_without_conditions(book),
        "claims_table": _claims_table(claims),
        "claims_plot": _included(claims_figure(book), [name for name in STUDIES if name in book]),
        "improvements": _improvements(book),
        "data_sets": _data_sets(),
    }


def _judged_without_conditions(book: Book) -> str:
    """Records that do not name their number of resamples are older than the conditions for judging a claim."""
    papers = [
        front(name).paper.lower()
        for name in STUDIES
        if name in book
        for experiment in book[name].claims.experiment[book[name].claims.effect.notna()]
        if "resamples" not in book[name].provenance[experiment]
    ]
    if not papers:
        return ""
    names = listed(list(dict.fromkeys(papers)))
    return f"The verdicts on {names} rest on 1,000 resamples, and their premises were not checked.\n"


def announcement(book: Book) -> str:
    """What every page says at its top, unless all the records are of the paper profile on the public data."""
    known = [(name, known) for name, results in book.items() for known in results.provenance.values()]
    notes = {
        "On your data": [name for name, run in known if run["own_data"]],
        "Partly on the sample, so the figures support no conclusion": [
            name for name, run in known if run["own_data"] and sample_inputs(book[name])
        ],
        "A sample run, whose figures show the machinery and support no conclusion": [
            name for name, run in known if run["profile"] == "sample" and not run["own_data"]
        ],
        "From a quick run, and so provisional": [name for name, run in known if run["profile"] == "quick"],
    }
    return " ".join(f"{note}: {', '.join(dict.fromkeys(names))}." for note, names in notes.items() if names)


def absent_chapter(name: str) -> str:
    return f"# {name} (not run)\n\nThis book has no records of `{name}`. To make them:\n\n    kugiri run {name}\n"


def _claims(book: Book) -> pd.DataFrame:
    """Every claim's rows, with its chapter and its wording. A chapter that did not run leaves its claims untested."""
    rows: list[dict[Any, Any]] = []
    for name in STUDIES:
        for claim, wording in design(name).claims.items():
            found = book[name].rows("claims", claim=claim).to_dict("records") if name in book else []
            for row in found or [{"claim": claim, "part": "", "verdict": "untested"}]:
                rows.append({**row, "study": name, "statement": wording.statement, "statistic": wording.statistic})
    columns = ["study", "claim", "part", "statement", "statistic", "verdict", "effect", "low", "high", "paper_effect"]
    return pd.DataFrame(rows).reindex(columns=columns)


def _sentences(book: Book, part: str) -> dict[str, str]:
    """What each paper's chapters say."""
    said = defaultdict(list)
    for name in STUDIES:
        said[front(name).paper].append(getattr(front(name), part)(book.get(name, Results(name))))
    return {paper: " ".join(filter(None, sentences)) for paper, sentences in said.items()}


def _listed(by_paper: Mapping[str, str]) -> str:
    return "".join(f"- **{paper}.** {text}\n" for paper, text in by_paper.items() if text)


def _tally(claims: pd.DataFrame, findings: Mapping[str, str]) -> str:
    lines = {}
    for paper, finding in findings.items():
        whole = claims[(claims.study.map(lambda name: front(name).paper) == paper) & (claims.part == "")]
        counts = [f"{n} {verdict}" for verdict in charts.VERDICT_COLOURS if (n := (whole.verdict == verdict).sum())]
        lines[paper] = f"Of {len(whole)} claims: {', '.join(counts)}. {finding}"
    return _listed(lines)


def _claims_table(claims: pd.DataFrame) -> str:
    lines = ["| The claim, and its effect | Verdict | Ours [95% interval] | Paper |", "|---|---|---|---|"]
    for row in claims.to_dict("records"):
        paper, ours = map(_unbroken, effect_cells(row, 2 if row["study"] == "tagged_mt" else 3))
        share = share_of_paper(row)
        if row["part"]:
            lines.append(f"| *{escape(row['part'])}* | {row['verdict']}{share} | {ours} | {paper} |")
        else:
            link = f"{{doc}}`{row['claim']} <{row['study']}>`"
            effect = f'<span class="kugiri-effect">Effect: {row["statistic"]}</span>'
            lines.append(f"| {link}. {row['statement']} {effect} | **{row['verdict']}**{share} | {ours} | {paper} |")
    return "\n".join(lines) + "\n"


def _unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def claims_figure(book: Book) -> Chart | None:
    claims = _claims(book)
    rows = claims[claims.effect.notna() | ((claims.part == "") & ~claims.claim.isin(claims.claim[claims.part != ""]))]
    if rows.effect.isna().all():
        return None
    # The effects have different units, so each row is scaled to its own largest figure.
    figures = ["effect", "low", "high", "paper_effect"]
    scale = rows[figures].abs().max(axis=1).clip(lower=1e-12)
    scaled = rows.assign(**{column: rows[column] / scale for column in figures})
    drawing, axes = charts.canvas(height=1.3 + 0.24 * len(rows))
    labels = (rows.claim + " " + rows.part.mask(rows.verdict == "untested", "(untested)")).str.strip()
    charts.dots(axes, scaled, list(labels), [charts.VERDICT_COLOURS[verdict] for verdict in rows.verdict], "effect")
    charts.paper_marks(axes, scaled.paper_effect)
    axes.axvline(0, color=charts.GREY, linewidth=0.8)
    axes.set(xlim=(-1.08, 1.08), xlabel="effect, each row on its own scale")
    axes.set_xticks([-1, 0, 1], ["against\nthe paper", "0", "the paper's\nway"])
    charts.verdict_legend(drawing)
    alt = "Each claim's effect with its 95% interval, beside the paper's effect. The table below has the numbers."
    return charts.finished(drawing, alt)


def _included(drawing: Chart | None, studies: list[str]) -> str:
    if drawing is None:
        return ""
    links = " · ".join(
        f'<a href="records/{name}/claims.csv">{name}</a> (<a href="records/{name}/{PROVENANCE}">commit</a>)'
        for name in studies
    )
    figure = charts.as_html(*drawing._repr_mimebundle_())
    return f'```{{raw}} html\n{figure}\n<p class="kugiri-records">Records: {links}</p>\n```\n'


def _improvements(book: Book) -> str:
    lines = []
    for name in STUDIES:
        metric, baselines = front(name).metrics, front(name).baselines
        rows = book.get(name, Results(name)).rows("gains", system="improved", split="test", metric=metric)
        if not len(rows):
            continue
        if "large" in set(rows.experiment):
            rows = rows[rows.experiment.isin(["large", "ablation", "held_out"])]
        rows = rows[(rows.experiment != "attribution") | (rows.baseline != "baseline")]  # which repeats `main`
        for row in rows[rows.baseline.isin(baselines) & ~rows.dataset.str.endswith("-different")].to_dict("records"):
            outcome = direction(row, "better", "worse", "not clearly apart")
            data = NAMES.get("held_out" if row["experiment"] == "held_out" else row["dataset"])
            measure = f"{{doc}}`{MEASURES[row['metric']]} <{name}>` on {data or escape(row['dataset'])}"
            against = NAMES.get(row["baseline"], row["baseline"])
            gap = _unbroken(shown(row, 2 if row["metric"] == "bleu" else 3))
            lines.append(f"| {measure} | {against} | {outcome} | {gap} |")
    header = "| Measure | Against | Ours is | Gain [95% interval] |\n|---|---|---|---|\n"
    return header + "\n".join(lines) + "\n" if lines else "This run has no improved system.\n"


def _data_sets() -> str:
    return "".join(
        f"- **`{name}`**: {entry.title}. {entry.note}\n  - Credit: {entry.credit}.\n  - Licence: {entry.licence}.\n"
        for name, entry in catalogue().items()
    )
