"""The chapter's computed prose, drawn from records. A part with no records gives None."""

import pandas as pd

from kugiri.display.chapters import Front, too_few
from kugiri.display.outputs import Shown, count, direction, drawn_from, escape, listed, number, say
from kugiri.evaluation import Results
from kugiri.evaluation.paraphrases.changes import MOVED, VOICE
from kugiri.evaluation.paraphrases.judges import BIGRAMS, MEANING_JUDGE, SCREEN, SCREEN_THRESHOLD, SHARED_WORDS
from kugiri.studies.paraphrase.cases import GOOD, PADDED, SHUFFLE, STILTED, SWAPPED, SWAPPED_OWN
from kugiri.studies.paraphrase.measure import reliability
from kugiri.studies.paraphrase.steering import overall
from kugiri.studies.paraphrase.systems import THESAURUS
from kugiri.studies.paraphrase.tables import estimate, first_seed

# Set before any system was scored.
MOST_SHUFFLED, LEAST_GOOD = 0.2, 0.7
AIM_SHUFFLED, AIM_GOOD = 0.1, 0.85


def shares(results: Results) -> pd.DataFrame:
    return overall(results, "main")


def summary(results: Results) -> Shown | None:
    means = shares(results)
    if means.empty:
        return None
    names = {
        "paper": "The paper's method",
        "front": "A one-line rule, `front`,",
        "improved": "Our set of rules, `improved`,",
    }
    names |= {"steered": "A pretrained model that we steer, `steered`,"}
    lines = [
        f"{name} gives a useful paraphrase for {means.useful[system]:.0%}, and a restructured one for "
        f"{means.restructured[system]:.0%}."
        for system, name in names.items()
        if system in means.index
    ]
    inputs = count(int(results.rows("corpus", experiment="main").test_inputs.iloc[0]), "test sentence")
    return too_few(results) or say(
        f"**What this run finds**, on {inputs}. {' '.join(lines)} An output is *useful* if its noun phrases come in a "
        "new order and automatic judges find it fluent and unchanged in meaning. It is *restructured* if a new voice, "
        "verb or preposition also joins them. No person has rated these outputs.",
        _on_general_text(results),
        found.content if (found := reliability(results)) else None,
    )


def _on_general_text(results: Results) -> str | None:
    if "steered" not in (means := overall(results, "general")).index:
        return None
    ours = means.loc["steered"]
    return (
        f"On news, Wikipedia and everyday sentences, `steered` answers {ours.answered:.0%} and restructures "
        f"{ours.restructured:.0%}. The judges find {ours.useful / (ours.answered or 1):.0%} of its answers useful."
    )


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
    per_token = settings["fluency_margin"]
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
        f"Of the {name} rewrites, {passed['all'][name]:.0%} get through, where the former judges passed "
        f"{passed.former[name]:.0%}."
        for name in (STILTED, PADDED)
        if name in passed.index
    ]
    return say(
        f"Together the judges pass {good:.0%} of the good restructurings and {shuffled:.0%} of the shuffles. We "
        f"required at least {LEAST_GOOD:.0%} and at most {MOST_SHUFFLED:.0%}, which they "
        f"{'meet' if good >= LEAST_GOOD and shuffled <= MOST_SHUFFLED else 'do not meet'}, and aimed for "
        f"{AIM_GOOD:.0%} and {AIM_SHUFFLED:.0%}, which they "
        f"{'reach' if good >= AIM_GOOD and shuffled <= AIM_SHUFFLED else 'do not both reach'}. The test of fluency "
        f"alone turns away {1 - passed.fluent[GOOD]:.0%} of the good ones, a loss that no judge of meaning can make "
        f"up. Of the swapped subjects and objects, {swapped:.0%} get through.",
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
        f"Spearman's correlation of the probability of entailment with the rating is {estimate(correlation)}. The "
        f"judge of meaning passes {low.value.mean():.0%} of the pairs rated under 3, and {bands.value.iloc[-1]:.0%} of "
        f"those rated {bands.least.iloc[-1]} or more. Two captions of one scene often differ in a detail, which "
        "people forgive and entailment does not, so the second figure shows strictness as well as error."
    )


def reading_of_scores(results: Results) -> Shown | None:
    if (means := shares(results)).empty:
        return None
    if "bleu" not in means:
        return say("These test sentences have no other captions to serve as references, so only self-BLEU is given.")
    best = {name: listed([*map(escape, means.index[means[name] == means[name].max()])]) for name in means}
    return say(
        f"The highest BLEU goes to {best['bleu']} ({number(means.bleu.max(), 1)}) and the highest iBLEU to "
        f"{best['ibleu']} ({number(means.ibleu.max(), 1)}). "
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
        f"filled in place, as `shuffle` does, it is {control('fluent orders')}.\n"
        f"- **P2.** The share of inputs with a useful candidate that moves a prepositional phrase is {of(MOVED)}. With "
        f"one that changes a verb's voice, it is {of(VOICE)}. The model had "
        f"{sizes.candidates / sizes.inputs:.0f} tries an input. With as many, `shuffle` writes every sentence that "
        f"it can{tries}. Its shares are "
        f"{control(MOVED)} and {control(VOICE)}, and it finds a useful output of any kind for {control('any useful')}. "
        "It cannot change a verb's form, so it is a weak control for the voice.\n"
        f"- **P3.** The share of candidates that lose the meaning is {of('lost')}. The share of inputs for which none "
        f"keeps it is {of('none kept')}. For `front`, which seldom changes the meaning, the judges "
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
            standing = direction(gain.iloc[0], "is ahead of", "is behind", "is not clearly apart from")
            lines.append(f"On `{metric}`, `{system}` {standing} `{baseline}`: the paired gap is {estimate(gain)}.")
        if len(gain := results.rows("gains", split="dev", **wanted)):
            lines.append(f"On the development inputs it is {estimate(gain)}.")
    return say(" ".join(lines)) if lines else None


def reading_of_ablations(results: Results) -> Shown | None:
    changes = {
        ("paper", "ranking=random"): "Choosing among the paper's candidates at random",
        ("paper", "ranking=roles"): "Choosing among Sent2Vec's best by their roles",
        ("improved", "roles=off"): "Taking the check of roles out of `improved`",
        ("improved", THESAURUS): "Turning on the thesaurus",
    }
    lines = []
    for (system, variant), change in changes.items():
        if len(rows := results.rows("ablations", system=system, variant=variant)):
            effects = [
                f"{direction(gap.iloc[0], 'raises', 'lowers', 'does not clearly move')} `{metric}` ({estimate(gap)})"
                for metric, gap in rows.groupby("metric")
            ]
            lines.append(f"- {change} alters {rows.changed.iloc[0]:.0%} of the outputs. It {' and '.join(effects)}.")
    return say("\n".join(lines)) if lines else None


def _finding(results: Results) -> str | None:
    if "paper" not in (means := shares(results)).index:
        return None
    return (
        f"The method gives a useful paraphrase for {means.useful['paper']:.0%} of sentences, and one with a new "
        f"structure for {means.restructured['paper']:.0%}. The judges are automatic: no person has rated the outputs."
    )


def _our_finding(results: Results) -> str | None:
    means, names = shares(results), {"improved": "our grammar rules", "steered": "a pretrained model that we steer"}
    ours = [f"{means.restructured[system]:.0%} by {name}" for system, name in names.items() if system in means.index]
    if "paper" not in means.index or not ours:
        return None
    return (
        f"Of the test sentences, {listed(ours)} get a useful new structure, against "
        f"{means.restructured['paper']:.0%} by the paper's method. {_on_general_text(results) or ''}"
    )


FRONT = Front("Paraphrase", ["restructured", "useful"], ["paper", "front"], _finding, _our_finding)
