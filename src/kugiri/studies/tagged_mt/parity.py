"""The chapter's comparison with Moses."""

import pandas as pd

from kugiri.data import moses
from kugiri.display import absent
from kugiri.display.names import named
from kugiri.display.outputs import Shown, count, said, say, shown, table
from kugiri.evaluation import Results
from kugiri.studies.tagged_mt.settings import SMALL_PARALLEL

NOISE = 1.0  # BLEU, between two tunings of Moses on 500 test sentences


def beside_moses(results: Results) -> Shown | None:
    training = results.rows("training", experiment="moses")
    if training.empty:
        return absent(results, "moses")
    rows = []
    for system, own in training.groupby("system", sort=False):
        name = "hierarchical" if system == "hiero" else str(system)
        for row in results.rows("summary", experiment="moses", system=system, metric="bleu").to_dict("records"):
            variant = row["variant"] and f", {named(results.study, 'variant', row['variant'])}"
            rows.append(
                (f"{name}: BLEU{variant}", shown(row, 2), str(moses.BLEU.get((row["system"], row["variant"]), "")))
            )
        untuned = results.rows("untuned", system=system).bleu.iloc[0]
        rows.append((f"{name}: BLEU before tuning", f"{untuned:.2f}", f"{moses.UNTUNED_BLEU[str(system)]}"))
        rows.append((f"{name}: rules", f"{own.rules.iloc[0]:,.0f}", f"{moses.RULES[str(system)]:,}"))
    rows += [
        ("n-grams in the language model", f"{training.ngrams.mean():,.0f}", f"{moses.NGRAMS:,}"),
        ("its test perplexity", f"{training.perplexity.mean():.4f}", f"{moses.PERPLEXITY:.4f}"),
    ]
    frame = pd.DataFrame(rows, columns=["measure", "kugiri", "Moses and KenLM"])
    tables = ["summary", "training", "untuned"]
    if training.dataset.iloc[0] != SMALL_PARALLEL:
        caption = "With the settings of Moses, on the sample. Moses itself was measured on the real data only."
        return table(frame.iloc[:, :2], caption, tables=tables, experiments=["moses"])
    return table(frame, caption="Each from its own alignment and its own tuning", tables=tables, experiments=["moses"])


def reading(results: Results) -> Shown | None:
    rows = results.rows("summary", experiment="moses", dataset=SMALL_PARALLEL, metric="bleu", variant="")
    lines = []
    for row in rows.to_dict("records"):
        gap = row["value"] - moses.BLEU[row["system"], ""]
        name = said(results.study, "system", row["system"]).capitalize()
        lines.append(f"{name} is {abs(gap):.2f} BLEU {'above' if gap > 0 else 'below'} that of Moses.")
    if not lines:
        return None
    settings = results.settings("moses")
    return say(
        " ".join(lines),
        f"Ours is the mean of {count(len(settings['seeds']), 'tuning')}, the hierarchical ones at a pop limit of "
        f"{settings['moses_tuning_pop_limit']:,}. Moses was tuned once, so allow its figure {NOISE:g} BLEU of chance.",
    )
