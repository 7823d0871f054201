"""The paper's claims as every page shows them: the words, the verdict, and the effect beside the paper's."""

import base64
import math
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from markupsafe import Markup

from kugiri._core.validation import check_names
from kugiri.display.charts import Chart, colour, dot_plot, subplots
from kugiri.display.markup import Markdown
from kugiri.display.tables import Table, table
from kugiri.evaluation import Claim, Results
from kugiri.evaluation.effects import Effect
from kugiri.evaluation.metrics import UNITS
from kugiri.evaluation.names import WORDINGS

WIDTH = 130  # pixels, of the strip that draws an effect
HEIGHT = 24
UNIT_NAMES = {"BLEU": " BLEU", "points": " points", "count": " senses"}


def verdicts(results: Results, claims: Iterable[str] | None = None, *, experiment: str | None = None) -> Table:
    """The claims, or those named, each with its verdict and with its effect beside the paper's.

    With an `experiment`, they are the verdicts that it would give if it were the one to judge.
    """
    effects = results.claim_effects(experiment=experiment)
    if claims is not None:
        claims = list(claims)
        check_names(claims, [effect.claim for effect in effects], "claim")
        effects = [effect for effect in effects if effect.claim in claims]
    outcome = "It would be" if experiment else "Verdict"
    rows = [
        {
            "The paper says": _words(effect),
            "● kugiri, × the paper": _strip(effect, effects),
            outcome: _outcome(effect, results.labels),
        }
        for effect in effects
    ]
    where = f" in {results.labels.get(experiment, experiment)}" if experiment else ""
    styler = table(rows, f"The paper's claims{where}, with 95% intervals")
    styler.set_table_attributes('class="kugiri kugiri-claims"')
    return styler


def _words(effect: Effect) -> Markup:
    if effect.part:
        return Markup('<span class="kugiri-part">{}</span>').format(effect.words)
    return Markup('<span class="kugiri-claim">{} <small>({})</small></span>').format(effect.words, effect.claim)


def _outcome(effect: Effect, labels: Mapping[str, str]) -> Markup:
    text = Markup("{}" if effect.part else "<b>{}</b>").format(effect.verdict)
    has_paper = not math.isnan(effect.paper.value)
    if effect.reason:
        text += ": " + re.sub("`(.+?)`", lambda key: f"“{labels.get(key[1], key[1])}”", effect.reason)
    elif effect.verdict == "reproduced" and has_paper:
        text += f" (at {effect.value / effect.paper.value:.0%} of the paper's)"
    if not math.isnan(effect.value):
        theirs = f"; the\xa0paper:\xa0{effect.paper}" if has_paper else ""
        text += Markup(" <br><small>{}</small>").format(f"{effect}{UNIT_NAMES.get(effect.unit, '')}{theirs}")
    return text


def _strip(effect: Effect, effects: Sequence[Effect]) -> Markup:
    """A line at no effect, our dot with its interval, and the paper's cross. A claim's parts share a scale."""
    if math.isnan(effect.value):
        return Markup()
    alike = [other for other in effects if (other.claim, other.unit) == (effect.claim, effect.unit)]
    reach = np.nanmax([1e-9, *(abs(end - it.line) for it in alike for end in (it.low, it.high, it.paper.value))])

    def place(figure: float) -> str:
        return f"{WIDTH / 2 + (WIDTH / 2 - 6) * (figure - effect.line) / reach:.1f}"

    y = HEIGHT // 2
    hue = colour(effect.verdict)
    shapes = [
        f'<path d="M0 {y}H{WIDTH}" opacity=".3"/><path d="M{place(effect.line)} 0V{HEIGHT}"/>',
        f'<path d="M{place(effect.low)} {y}H{place(effect.high)}" stroke="{hue}" stroke-width="3"/>',
        f'<circle cx="{place(effect.value)}" cy="{y}" r="4" stroke="{hue}" fill="{hue}"/>',
    ]
    if not math.isnan(effect.paper.value):
        shapes.append(f'<path d="M{place(effect.paper.value)} {y}m-4-4l8 8m0-8l-8 8" stroke-width="2.2"/>')
    size = f'width="{WIDTH}" height="{HEIGHT}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} stroke="#777">{"".join(shapes)}</svg>'
    source = base64.b64encode(svg.encode()).decode()
    return Markup(f'<img {size} alt="The effect, drawn to scale" src="data:image/svg+xml;base64,{source}">')


def effect_plot(results: Results, claim: str, part: str = "", *, experiment: str = "main") -> Chart:
    """A claim's effect at each variant of an experiment, in the colour of the verdict that it would get there."""
    variants = results.rows("effects", experiment=experiment, claim=claim).variant.unique()
    effects = [results.effect(claim, part, experiment=experiment, variant=variant) for variant in variants]
    first = effects[0]
    factor = UNITS[first.unit].factor
    rows = pd.DataFrame(effects).assign(variant=variants)
    rows[["value", "low", "high"]] *= factor
    alt = f"The effect of {claim} at {len(rows)} settings, coloured by verdict."
    figure, axes = subplots(alt=alt, height=1.2 + 0.36 * len(rows))
    dot_plot(axes, rows, "variant", hue="verdict", labels=results.labels | {"": "all together"})
    axes.axvline(factor * first.line, color=colour("control"))
    if not math.isnan(first.paper.value):
        axes.axvline(factor * first.paper.value, color=colour("published"), linestyle=":", label="the paper")
    axes.set_xlabel(f"effect, in{UNIT_NAMES[first.unit]}" if first.unit in UNIT_NAMES else "effect")
    figure.legend()
    return figure


def statistics(claims: Mapping[str, Claim]) -> Markdown:
    """What each claim's effect is, for `study.claims`."""
    lines = []
    for name, claim in claims.items():
        line = f"- **{name}.** {claim.statement} *Its effect:* {claim.statistic}"
        if name in WORDINGS and WORDINGS[name].falls:
            line += " The pages and the files give it as a change, so with the opposite sign."
        lines.append(line)
    return Markdown("\n".join(lines))
