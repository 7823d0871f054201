"""Claims S1 to S4, and the statistic that judges each."""

from collections.abc import Sequence

import numpy as np

from kugiri.evaluation.resampling import Part, interval, over_seeds
from kugiri.studies.embeddings.correlation import mean_rank, weights_for
from kugiri.studies.embeddings.scores import Key, Scores
from kugiri.studies.embeddings.systems import RELEARNED
from kugiri.studies.published import PAPER
from kugiri.studies.senses.dynamics import Dynamics
from kugiri.studies.study import Claim

CLAIMS = {
    "S1": Claim(
        "Re-learning raises localSim.", "The gain in Spearman's ρ over NP-MSSG, averaged over seven iterations."
    ),
    "S2": Claim(
        "avgSimC beats NP-MSSG at even iterations, and falls under it at odd ones.",
        "The mean of the even iterations less NP-MSSG; NP-MSSG less the mean of the odd ones.",
    ),
    "S3": Claim(
        "The Gaussians alternate with period two, and the odd iterations settle.",
        "The share of tokens labelled as two iterations back, less the share labelled as one back; "
        "the rise in the overlap of the 100 senses that move most.",
    ),
    "S4": Claim(
        "The gain comes from telling unrelated pairs apart.",
        "The fall in the unrelated pairs' mean rank under localSim, as a share of all pairs, at iteration 1.",
    ),
}
TABLE_3 = PAPER["senses"]["scws"]
STAGES = ["np-mssg", *RELEARNED]  # the rows of that table
RELATED_FROM = 5  # on SCWS's scale of 0 to 10


def score_claims(scores: Scores, dataset: str) -> dict[str, list[Part]]:
    def gain(metric: str, iterations: Sequence[int], sign: int, name: str) -> Part:
        ours = [scores.pooled(Key(dataset, "test", system, metric)) for system in STAGES]
        effect, paper = (
            sign * (np.mean([table[n] for n in iterations], axis=0) - table[0]) for table in (ours, TABLE_3[metric])
        )
        return Part(interval(effect), float(paper), dataset, name)

    return {
        "S1": [gain("local_sim", range(1, 8), 1, "")],
        "S2": [
            gain("avg_sim_c", (2, 4, 6), 1, "even iterations above"),
            gain("avg_sim_c", (1, 3, 5, 7), -1, "odd iterations under"),
        ],
    }


def period_claim(runs: Sequence[Dynamics], dataset: str) -> list[Part]:
    """The items are blocks of the corpus in the first part, and the places of a list of senses in the second."""

    def pooled_mean(values: list[np.ndarray]) -> np.ndarray:
        return over_seeds([weights_for(len(items), 1) @ items / len(items) for items in values])

    period = pooled_mean([np.mean([run.same[n, 2] - run.same[n, 1] for n in range(2, 8)], axis=0) for run in runs])
    rise = pooled_mean([100.0 * run.recurs(5, 7) - 100.0 * run.recurs(3, 5) for run in runs])
    published = PAPER["senses"]["top100_overlap"]
    return [
        Part(interval(period), None, dataset, "period of two"),
        Part(interval(rise), published["5|3 and 7|5"] - published["3|1 and 5|3"], dataset, "overlap rises"),
    ]


def unrelated_claim(before: Sequence[np.ndarray], after: Sequence[np.ndarray], ratings: np.ndarray, name: str) -> Part:
    """From each seed's localSim under NP-MSSG and after one iteration."""
    known = np.isfinite(before[0])
    unrelated, weights = ratings[known] < RELATED_FROM, weights_for(int(known.sum()), 1)
    falls = [
        mean_rank(old[known], unrelated, weights) - mean_rank(new[known], unrelated, weights)
        for old, new in zip(before, after, strict=True)
    ]
    return Part(interval(over_seeds(falls)), None, name)
