"""Claims S1 to S4, and the statistic that judges each."""

from collections.abc import Mapping, Sequence

import numpy as np

from kugiri.data.published import PAPER
from kugiri.evaluation import Claim, Key, Part, Trial, mean, over_seeds
from kugiri.studies.embeddings.systems import RELEARNED
from kugiri.studies.senses.dynamics import Dynamics

CLAIMS = {
    "S1": Claim(
        "Re-learning raises localSim.",
        "The gain in Spearman's ρ over NP-MSSG, averaged over seven iterations.",
    ),
    "S2": Claim(
        "avgSimC swings: it is higher at even iterations than at odd ones.",
        "The mean avgSimC of the even iterations, less that of the odd ones.",
    ),
    "S3": Claim(
        "The Gaussians alternate with period two, and the odd iterations settle.",
        "The share of tokens labelled as two iterations back, less the share labelled as one back; "
        "the rise in the overlap of the 100 senses that move most.",
    ),
    "S4": Claim(
        "The gain comes from telling unrelated pairs apart.",
        "At iteration 1, the rise in the share of unrelated pairs with a negative localSim, less the rise in that "
        "share of related pairs.",
    ),
}
TABLE_3 = PAPER["senses"]["scws"]
TABLE_4 = PAPER["senses"]["confusion"]
EITHER_SIDE = 0.05  # the least share of the cosines that S4 needs on either side of 0
STAGES = ["np-mssg", *RELEARNED]  # the rows of Table 3
RELATED_FROM = 5  # on SCWS's scale of 0 to 10


def score_claims(trial: Trial, dataset: str) -> dict[str, list[Part]]:
    def lead(metric: str, these: Sequence[int], those: Sequence[int]) -> list[Part]:
        """The mean of some iterations less that of others, where NP-MSSG is iteration 0."""
        key = Key(dataset, "test", metric)
        ours = np.array([trial[system].pooled(key) for system in STAGES])
        effect, paper = (
            table[these].mean(axis=0) - table[those].mean(axis=0) for table in (ours, np.array(TABLE_3[metric]))
        )
        return [Part(effect, float(paper), dataset, trial[STAGES[0]].sizes[key])]

    return {"S1": lead("local_sim", range(1, 8), [0]), "S2": lead("avg_sim_c", [2, 4, 6], [1, 3, 5, 7])}


def period_claim(runs: Sequence[Dynamics], dataset: str) -> list[Part]:
    """The items are blocks of the corpus in the first part, and the places of a list of senses in the second."""
    periods = [np.mean([run.same[n, 2] - run.same[n, 1] for n in range(2, 8)], axis=0) for run in runs]
    rises = [100.0 * run.recurs(5, 7) - 100.0 * run.recurs(3, 5) for run in runs]
    period, rise = (over_seeds(list(map(mean, by_seed))) for by_seed in (periods, rises))
    published = PAPER["senses"]["top100_overlap"]
    return [
        Part(period, None, dataset, len(periods[0]), "period of two"),
        Part(rise, published["5|3 and 7|5"] - published["3|1 and 5|3"], dataset, len(rises[0]), "overlap rises"),
    ]


def unrelated_claim(before: Sequence[np.ndarray], after: Sequence[np.ndarray], ratings: np.ndarray, name: str) -> Part:
    """From each seed's localSim under NP-MSSG and after one iteration."""
    known = np.isfinite(before[0])
    unrelated, effects = ratings[known] < RELATED_FROM, []
    for old, new in zip(before, after, strict=True):
        turned = (new[known] < 0).astype(float) - (old[known] < 0)
        with np.errstate(invalid="ignore"):
            effects.append(mean(turned * unrelated) / mean(unrelated) - mean(turned * ~unrelated) / mean(~unrelated))
    negative = np.mean(np.array(before)[:, known] < 0)
    doubt = "" if EITHER_SIDE <= negative <= 1 - EITHER_SIDE else "the baseline's cosines lie on one side of 0"
    paper = [negative_share(row, "unrelated") - negative_share(row, "related") for row in TABLE_4.values()]
    return Part(over_seeds(effects), paper[1] - paper[0], name, len(unrelated), doubt=doubt)


def negative_share(counts: Mapping[str, float], *kinds: str) -> float:
    """Of the related or the unrelated pairs in a column of Table 4, or of both."""
    negative, positive = (sum(counts[f"{sign}_{kind}"] for kind in kinds) for sign in ("negative", "positive"))
    return negative / (negative + positive) if negative else 0.0
