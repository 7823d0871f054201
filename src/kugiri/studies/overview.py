"""The parts of the front page, the closing chapter and the data page that are computed from records."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from kugiri.data.catalogue import catalogue
from kugiri.evaluation.records import PROVENANCE, Records
from kugiri.studies import findings, page, plots
from kugiri.studies.embeddings import chapter
from kugiri.studies.findings import Book
from kugiri.studies.registry import STUDIES, study
from kugiri.studies.senses.chapter import collapse

PAPERS = {"Word senses": ("senses", "sts"), "Paraphrase": ("paraphrase",), "Phrase tags": ("tagged_mt",)}
# Each chapter's headline measure, and the baselines that its improved method is set against.
HEADLINES = {
    "senses": ("avg_sim_c", ("skip-gram", "plain word vectors", "no senses")),
    "sts": ("pearson", ("tf-idf", "no senses")),
    "paraphrase": (("restructured", "useful"), ("paper", "front")),
    "tagged_mt": ("bleu", ("baseline", "no phrases")),
}
METRICS = {**chapter.METRICS, "bleu": "BLEU", "restructured": "Share restructured", "useful": "Share useful"}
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
        "tally": _tally(claims, findings.of_the_papers(book)),
        "our_methods": _listed(findings.of_our_methods(book)),
        "caveats": _caveats(book),
        "claims_table": _claims_table(claims),
        "claims_plot": _included(claims_figure(book), [name for name in STUDIES if name in book]),
        "improvements": _improvements(book),
        "data_sets": _data_sets(),
    }


def announcement(book: Book) -> str:
    """What every page says at its top, unless all the records are of the paper profile on the public data."""
    known = [(name, known) for name, records in book.items() for known in records.provenance.values()]
    notes = {
        "On your data": [name for name, run in known if run["own_data"]],
        "Partly on the sample, so the figures support no conclusion": [
            name for name, run in known if run["own_data"] and page.sample_inputs(book[name])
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
        for claim, wording in study(name).claims.items():
            found = book[name].rows("claims", claim=claim).to_dict("records") if name in book else []
            for row in found or [{"claim": claim, "part": "", "verdict": "untested"}]:
                rows.append({**row, "study": name, "statement": wording.statement, "statistic": wording.statistic})
    columns = ["study", "claim", "part", "statement", "statistic", "verdict", "effect", "low", "high", "paper_effect"]
    return pd.DataFrame(rows).reindex(columns=columns)


def _listed(by_paper: dict[str, str | None]) -> str:
    return "".join(f"- **{paper}.** {text}\n" for paper, text in by_paper.items() if text)


def _tally(claims: pd.DataFrame, headlines: dict[str, str | None]) -> str:
    lines: dict[str, str | None] = {}
    for paper, studies in PAPERS.items():
        whole = claims[claims.study.isin(studies) & (claims.part == "")]
        counts = [f"{n} {verdict}" for verdict in plots.VERDICT_COLOURS if (n := (whole.verdict == verdict).sum())]
        lines[paper] = f"Of {len(whole)} claims: {', '.join(counts)}. {headlines[paper] or ''}"
    return _listed(lines)


def _caveats(book: Book) -> str:
    note = collapse(book["senses"]) if "senses" in book else None
    return f"Read the verdicts on word senses with care. {note}\n" if note else ""


def _claims_table(claims: pd.DataFrame) -> str:
    lines = ["| The claim, and its effect | Verdict | Ours [95% interval] | Paper |", "|---|---|---|---|"]
    for row in claims.to_dict("records"):
        paper, ours = map(_unbroken, page.effect_cells(row, 2 if row["study"] == "tagged_mt" else 3))
        if row["part"]:
            lines.append(f"| *{page.escape(row['part'])}* | {row['verdict']} | {ours} | {paper} |")
        else:
            link = f"{{doc}}`{row['claim']} <{row['study']}>`"
            effect = f'<span class="kugiri-effect">Effect: {row["statistic"]}</span>'
            lines.append(f"| {link}. {row['statement']} {effect} | **{row['verdict']}** | {ours} | {paper} |")
    return "\n".join(lines) + "\n"


def _unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def claims_figure(book: Book) -> Figure | None:
    claims = _claims(book)
    rows = claims[claims.effect.notna() | ((claims.part == "") & ~claims.claim.isin(claims.claim[claims.part != ""]))]
    if rows.effect.isna().all():
        return None
    # The effects have different units, so each row is scaled to its own largest figure.
    figures = ["effect", "low", "high", "paper_effect"]
    scale = rows[figures].abs().max(axis=1).clip(lower=1e-12)
    scaled = rows.assign(**{column: rows[column] / scale for column in figures})
    drawing, axes = page.canvas(height=1.3 + 0.24 * len(rows))
    labels = (rows.claim + " " + rows.part.mask(rows.verdict == "untested", "(untested)")).str.strip()
    plots.dots(axes, scaled, list(labels), [plots.VERDICT_COLOURS[verdict] for verdict in rows.verdict], "effect")
    plots.paper_marks(axes, scaled.paper_effect)
    axes.axvline(0, color=page.GREY, linewidth=0.8)
    axes.set(xlim=(-1.08, 1.08), xlabel="effect, each row on its own scale")
    axes.set_xticks([-1, 0, 1], ["against\nthe paper", "0", "the paper's\nway"])
    plots.verdict_legend(drawing)
    return drawing


def _included(drawing: Figure | None, studies: list[str]) -> str:
    if drawing is None:
        return ""
    alt = "Each claim's effect with its 95% interval, beside the paper's effect. The table below has the numbers."
    links = " · ".join(
        f'<a href="records/{name}/claims.csv">{name}</a> (<a href="records/{name}/{PROVENANCE}">commit</a>)'
        for name in studies
    )
    figure = page.figure(drawing, alt=alt).content
    return f'```{{raw}} html\n{figure}\n<p class="kugiri-records">Records: {links}</p>\n```\n'


def _improvements(book: Book) -> str:
    lines = []
    for name, (metric, baselines) in HEADLINES.items():
        rows = book.get(name, Records(name)).rows("gains", system="improved", split="test", metric=metric)
        if not len(rows):
            continue
        if "large" in set(rows.experiment):
            rows = rows[rows.experiment.isin(["large", "ablation", "held_out"])]
        rows = rows[(rows.experiment != "attribution") | (rows.baseline != "baseline")]  # which repeats `main`
        for row in rows[rows.baseline.isin(baselines) & ~rows.dataset.str.endswith("-different")].to_dict("records"):
            outcome = page.direction(row, "better", "worse", "not clearly apart")
            data = NAMES.get("held_out" if row["experiment"] == "held_out" else row["dataset"])
            measure = f"{{doc}}`{METRICS[row['metric']]} <{name}>` on {data or page.escape(row['dataset'])}"
            against = NAMES.get(row["baseline"], row["baseline"])
            gap = _unbroken(page.shown(row, 2 if row["metric"] == "bleu" else 3))
            lines.append(f"| {measure} | {against} | {outcome} | {gap} |")
    header = "| Measure | Against | Ours is | Gain [95% interval] |\n|---|---|---|---|\n"
    return header + "\n".join(lines) + "\n" if lines else "This run has no improved system.\n"


def _data_sets() -> str:
    return "".join(
        f"- **`{name}`**: {entry.title}. {entry.note}\n  - Credit: {entry.credit}.\n  - Licence: {entry.licence}.\n"
        for name, entry in catalogue().items()
    )
