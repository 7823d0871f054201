"""The chapter's computed prose, drawn from records. A part with no records gives None."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from kugiri.display.chapters import too_few
from kugiri.display.names import named
from kugiri.display.outputs import (
    Shown,
    change,
    count,
    direction,
    drawn_from,
    escape,
    explorer,
    in_unit,
    listed,
    marked,
    number,
    said,
    say,
    shown,
    table,
)
from kugiri.evaluation import Results
from kugiri.evaluation.paraphrases.changes import MOVED, VOICE
from kugiri.evaluation.paraphrases.judges import BIGRAMS, MEANING_JUDGE, SCREEN, SCREEN_THRESHOLD, SHARED_WORDS
from kugiri.studies.paraphrase.cases import GOOD, PADDED, SHUFFLE, STILTED, SWAPPED, SWAPPED_OWN
from kugiri.studies.paraphrase.steering import overall
from kugiri.studies.paraphrase.systems import THESAURUS
from kugiri.studies.paraphrase.tables import estimate, first_seed


def shares(results: Results) -> pd.DataFrame:
    return overall(results, "main")


def _name(system: str) -> str:
    return said("paraphrase", "system", system)


def summary(results: Results) -> Shown | None:
    if (means := shares(results)).empty:
        return None
    inputs, lines = count(int(results.rows("corpus", experiment="main").test_inputs.iloc[0]), "test sentence"), []
    if "paper" in means.index:
        lines.append(
            f"**Automatic judges accept the method's first choice for {means.useful['paper']:.0%} of {inputs}, and "
            f"for {means.restructured['paper']:.0%} it also has a new structure.**"
        )
    read = results.rows("readings", system="paper")
    if len(read) and read.outputs[read.reading == "good"].sum() < read.useful.sum():
        lines.append("A model-labelled reading finds fewer of those outputs good.")
    if "front" in means.index:
        lines.append(f"Merely moving a phrase to the front gets {means.useful['front']:.0%} past the judges.")
    return too_few(results) or say(" ".join([*lines, "No person has rated the outputs."]))


def reading_of_shares(results: Results) -> Shown | None:
    """What the plot of the two shares shows."""
    if (means := shares(results)).empty or not means.restructured.any():
        return None
    useful, restructured = (_name(str(means[metric].idxmax())) for metric in ("useful", "restructured"))
    behind = [
        _name(it)
        for it in ("improved", "steered")
        if it in means.index and means.useful[it] < means.useful.get("front", 0)
    ]
    return say(
        f"By the judges, {useful} most often gives a useful output, and "
        + ("a restructured one too." if restructured == useful else f"{restructured} a restructured one.")
        + f" In useful outputs, {listed(behind)} fall short of {_name('front')}, which needs no model." * bool(behind)
    )


@drawn_from("ranks", first_seed=True, experiment="main")
def reading_of_ranks(results: Results, rows: pd.DataFrame) -> Shown:
    first, last = (in_unit("share", share) for share in rows.value.iloc[[0, -1]])
    return say(f"Of the first choices, {first} keep the meaning. From rank {rows.first_rank.iloc[-1]} on, {last} do.")


def answers(results: Results) -> Shown | None:
    """A system that may decline is judged by two things: how often it answers, and how often it is then right."""
    means = shares(results)
    lines = [
        {
            "system": named("paraphrase", "system", system),
            "sentences that it answers": f"{means.answered[system]:.0%}",
            "answers that the judges call useful": f"{means.useful[system] / (means.answered[system] or 1):.0%}",
        }
        for system in ("paper", "improved", "steered")
        if system in means.index
    ]
    caption = "How often each answers, and how often it is then right"
    return table(lines, caption, tables=["summary"], experiments=["main"]) if lines else None


def overlap(results: Results) -> Shown | None:
    for counts in results.rows("corpus", experiment="main").to_dict("records"):
        return say(
            f"From the training files we dropped {counts['overlapping']:,} sentences that share an image or their "
            f"words with a held-out one, and {counts['repeated']:,} repeats. The test file has {counts['test']:,} "
            "sentences. We take its images in a fixed random order, and the first caption of each before any second."
        )
    return None


@drawn_from("ranker", first_seed=True, experiment="main")
def ranker_check(results: Results, rows: pd.DataFrame) -> Shown:
    return say(
        f"To see whether Sent2Vec has learned anything, we gave it {rows.trials.iloc[0]:,} development captions, each "
        "with one caption of the same image and one of another. The share in which it finds the first nearer is "
        f"{estimate(rows[rows.measure == 'Sent2Vec'])}. Counting shared words gives "
        f"{estimate(rows[rows.measure == 'shared words'])}, and chance one half."
    )


@drawn_from("table1", first_seed=True, experiment="main")
def reading_of_table1(results: Results, rows: pd.DataFrame) -> Shown:
    return say(
        f"Of the paper's {len(rows)} outputs, {rows.paper_output_rank.notna().sum()} turn up word for word among our "
        f"candidates, {(rows.paper_output_rank <= 2).sum()} of them in our top two."
    )


def judges_in_use(results: Results) -> Shown:
    settings = (results.provenance.get("main") or next(iter(results.provenance.values())))["settings"]
    stand_ins = settings["meaning_judge"] == SHARED_WORDS or settings["fluency_judge"] == BIGRAMS
    screen = f" after {SCREEN} at {SCREEN_THRESHOLD}," if settings["meaning_judge"] == MEANING_JUDGE else ""
    per_token = settings.get("fluency_margin")
    margin = f"{settings['sentence_margin']:g} nats a sentence" if per_token is None else f"{per_token:g} nats a token"
    return say(
        f"This run judges meaning with {escape(settings['meaning_judge'])} at a threshold of "
        f"{settings['min_entailment']},{screen} {'with' if settings['role_judge'] else 'without'} the check of roles, "
        f"and fluency with {escape(settings['fluency_judge'])} at a margin of {margin}.",
        "It uses the sample's judges, which count shared words and bigrams. They need no download, and cannot tell a "
        "paraphrase from a shuffle."
        if stand_ins
        else None,
    )


def reading_of_calibration(results: Results) -> Shown | None:
    rows = results.rows("calibration")
    if rows.empty or SHUFFLE not in set(rows.set):
        return None
    passed = rows.pivot_table("value", "set", "judge")
    good, shuffled = passed["all"][GOOD], passed["all"][SHUFFLE]
    swaps = rows[rows.set.isin([SWAPPED, SWAPPED_OWN]) & (rows.judge == "all")]
    swapped = (swaps.value * swaps.pairs).sum() / swaps.pairs.sum()
    lax = [
        f"Of the {name} rewrites, {passed['all'][name]:.0%} get through, where the simpler judges pass "
        f"{passed.former[name]:.0%}."
        for name in (STILTED, PADDED)
        if name in passed.index and "former" in passed
    ]
    return say(
        f"Together the judges pass {good:.0%} of the good restructurings and {shuffled:.0%} of the shuffles. The "
        f"test of fluency alone turns away {1 - passed.fluent[GOOD]:.0%} of the good ones, a loss that no judge "
        f"of meaning can make up. Of the swapped subjects and objects, {swapped:.0%} get through.",
        " ".join(lax),
    )


def reading_of_ratings(results: Results) -> Shown | None:
    bands, correlation = results.rows("ratings"), results.rows("rating_correlation")
    if bands.empty:
        return None
    low = bands[bands.most <= 3]
    return say(
        "From the pairs of COCO captions that people rated for similarity, we drew the same number "
        f"from each band of ratings, leaving out every test caption. Over these {correlation.pairs.iloc[0]:,} pairs, "
        f"Spearman's correlation of the probability of entailment with the rating is {shown(correlation.iloc[0])}. The "
        f"judge of meaning passes {low.value.mean():.0%} of the pairs rated under 3, and {bands.value.iloc[-1]:.0%} of "
        f"those rated {bands.least.iloc[-1]} or more. Two captions of one scene often differ in a detail, which "
        "people forgive and entailment does not, so the second figure shows strictness as well as error."
    )


def reading_of_scores(results: Results) -> Shown | None:
    if (means := shares(results)).empty:
        return None
    if "bleu" not in means:
        return say("These test sentences have no other captions to serve as references, so only self-BLEU is given.")
    best = {name: listed([*map(_name, means.index[means[name] == means[name].max()])]) for name in means}
    return say(
        f"The highest BLEU goes to {best['bleu']} ({number(means.bleu.max(), 2)}) and the highest iBLEU to "
        f"{best['ibleu']} ({number(means.ibleu.max(), 2)}). "
        + (f"The most restructured outputs come from {best['restructured']}. " if means.restructured.any() else "")
        + "No count of shared n-grams can tell a good paraphrase from a sentence that swaps who does what."
    )


@drawn_from("candidates")
def reading_of_claims(results: Results, rows: pd.DataFrame) -> Shown:
    sizes, most = first_seed(results, "search").iloc[0], results.settings()["judged_phrases"]

    def of(name: str) -> str:
        return estimate(rows[rows.share == name])

    def control(name: str) -> str:
        return estimate(found) if len(found := results.rows("controls", share=name)) else "not recorded"

    tries = "".join(f", {value:.1f} an input" for value in results.rows("controls", share="tries").get("value", []))
    return say(
        f"The model wrote {sizes.test_candidates:,} candidates for the {sizes.test_inputs:,} test sentences. We drew "
        f"{sizes.inputs:,} of the {sizes.eligible:,} that have candidates and at most {most} noun phrases, and judged "
        f"all their {sizes.candidates:,} candidates, in {sizes.orders:,} orders. By a check that shares no code with "
        f"the search, {sizes.intact:,} of these hold each phrase once, in the order asked for.",
        f"- **P1.** The share of orders whose best output is fluent is {of('fluent orders')}. For the same orders "
        f"filled in place, as shuffled phrases are, it is {control('fluent orders')}.\n"
        f"- **P2.** The share of inputs with a useful candidate that moves a prepositional phrase is {of(MOVED)}. With "
        f"one that changes a verb's voice, it is {of(VOICE)}. The model had "
        f"{sizes.candidates / sizes.inputs:.0f} tries an input. With as many, shuffling writes every sentence that "
        f"it can{tries}. Its shares are "
        f"{control(MOVED)} and {control(VOICE)}, and it finds a useful output of any kind for {control('any useful')}. "
        "It cannot change a verb's form, so it is a weak control for the voice.\n"
        f"- **P3.** The share of candidates that lose the meaning is {of('lost')}. The share of inputs for which none "
        f"keeps it is {of('none kept')}. For a phrase moved to the front, which seldom changes the meaning, the judges "
        f"find it lost in {control('lost')}.\n"
        f"- **P4.** The share of Sent2Vec's first choices that keep the meaning is {of('first choice')}, against "
        f"{of('random choice')} for a random choice.",
    )


def reading_of_gains(results: Results, experiment: str = "main", system: str = "improved") -> Shown | None:
    lines = []
    peer = "paper" if experiment != "general" else "unsteered"
    for metric, baseline in (("restructured", peer), ("useful", "front")):
        wanted = {"experiment": experiment, "metric": metric, "system": system, "baseline": baseline}
        wanted |= {"dataset": "mean"} if experiment == "general" else {}
        if len(gain := results.rows("gains", split="test", **wanted)):
            standing = direction(gain.iloc[0], "ahead of", "behind", "not clearly apart from")
            lines.append(
                f"In {metric} outputs, the judges put {_name(system)} {standing} {_name(baseline)}: "
                f"{change(gain.iloc[0], 'points')} points."
            )
        if len(gain := results.rows("gains", split="dev", **wanted)):
            lines.append(f"On the development inputs the gap is {change(gain.iloc[0], 'points')}.")
    return say(" ".join(lines)) if lines else None


def reading_of_ablations(results: Results) -> Shown | None:
    changes = {
        ("paper", "ranking=random"): "Choosing among the paper's candidates at random",
        ("paper", "ranking=roles"): "Choosing among Sent2Vec's best by their roles",
        ("improved", "roles=off"): "Taking the check of roles out of our rules",
        ("improved", THESAURUS): "Turning on the thesaurus",
    }
    lines = []
    for (system, variant), what in changes.items():
        if len(rows := results.rows("ablations", system=system, variant=variant)):
            effects = [
                f"{direction(gap.iloc[0], 'raises', 'lowers', 'does not clearly move')} the {metric} share "
                f"({change(gap.iloc[0], 'points')} points)"
                for metric, gap in rows.groupby("metric")
            ]
            lines.append(f"- {what} alters {rows.changed.iloc[0]:.0%} of the outputs. It {' and '.join(effects)}.")
    return say("\n".join(lines)) if lines else None


@drawn_from("orders", "rewrites", first_seed=True, experiment="main")
def explore_orders(results: Results, rows: pd.DataFrame) -> Shown | None:
    """A menu of sentences, and within each a menu of the new orders of its phrases, the best-ranked first."""
    rewrites, sentences = first_seed(results, "rewrites").to_dict("records"), {}
    for sentence, own in rows.groupby("input", sort=False):
        phrases = re.findall(r"\[(.*?)\]", str(sentence))
        ours = [row["output"] for row in rewrites if row["input"] == sentence and row["roles"] == 1]
        orders = {row["order"]: _order_panel(row, phrases, ours) for row in own.to_dict("records")}
        label = "A new order" + f" (the best {len(own)} of {own.orders.iloc[0]})" * bool(len(own) < own.orders.iloc[0])
        if menu := explorer(label, orders):
            text = re.sub(r"[][]", "", str(sentence))
            sentences[text] = Shown("text/html", f"<p>{_tinted(text, phrases)}</p>{menu.content}")
    return explorer("A sentence", sentences)


def _order_panel(row: Mapping[Any, Any], phrases: list[str], rewrites: Iterable[str]) -> Shown:
    lines = {
        "The generator's likeliest sentence": row["likeliest"],
        f"The one nearest to the input, at a cosine of {row['similarity']:.2f}": row["nearest"],
    }
    for text in rewrites:
        if " / ".join(found.lower() for found in _pattern(phrases).findall(text)) == row["order"].lower():
            lines.setdefault("By our grammar rules", text)
    return Shown("text/html", "".join(f"<p><small>{k}</small><br>{_tinted(v, phrases)}</p>" for k, v in lines.items()))


def _pattern(phrases: list[str]) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})\b", re.IGNORECASE)


def _tinted(text: str, phrases: list[str]) -> str:
    """HTML in which each phrase keeps its tint, wherever it has moved."""
    tints = {phrase.lower(): tint for tint, phrase in enumerate(phrases)}
    pieces = _pattern(phrases).split(text)
    return "".join(marked(it, tints[it.lower()]) if at % 2 else html.escape(it) for at, it in enumerate(pieces))
