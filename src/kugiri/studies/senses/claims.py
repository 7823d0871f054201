"""Claims S1 to S4, and the statistic that judges each."""

from collections.abc import Sequence

import numpy as np

from kugiri.data.published import PAPER
from kugiri.evaluation import Claim, Key, Part, Trial, interval, mean, over_seeds, weights
from kugiri.evaluation.correlation import mean_rank
from kugiri.studies.embeddings.systems import RELEARNED
from kugiri.studies.senses.dynamics import Dynamics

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


def score_claims(trial: Trial, dataset: str) -> dict[str, list[Part]]:
    def gain(metric: str, iterations: Sequence[int], sign: int, name: str) -> Part:
        key = Key(dataset, "test", metric)
        ours = [trial[system].pooled(key) for system in STAGES]
        effect, paper = (
            sign * (np.mean([table[n] for n in iterations], axis=0) - table[0]) for table in (ours, TABLE_3[metric])
        )
        return Part(interval(effect), float(paper), dataset, trial[STAGES[0]].sizes[key], name)

    return {
        "S1": [gain("local_sim", range(1, 8), 1, "")],
        "S2": [
            gain("avg_sim_c", (2, 4, 6), 1, "even iterations above"),
            gain("avg_sim_c", (1, 3, 5, 7), -1, "odd iterations under"),
        ],
    }


def period_claim(runs: Sequence[Dynamics], dataset: str) -> list[Part]:
    """The items are blocks of the corpus in the first part, and the places of a list of senses in the second."""
    periods = [np.mean([run.same[n, 2] - run.same[n, 1] for n in range(2, 8)], axis=0) for run in runs]
    rises = [100.0 * run.recurs(5, 7) - 100.0 * run.recurs(3, 5) for run in runs]
    period, rise = (interval(over_seeds(list(map(mean, by_seed)))) for by_seed in (periods, rises))
    published = PAPER["senses"]["top100_overlap"]
    return [
        Part(period, None, dataset, len(periods[0]), "period of two"),
        Part(rise, published["5|3 and 7|5"] - published["3|1 and 5|3"], dataset, len(rises[0]), "overlap rises"),
    ]


def unrelated_claim(before: Sequence[np.ndarray], after: Sequence[np.ndarray], ratings: np.ndarray, name: str) -> Part:
    """From each seed's localSim under NP-MSSG and after one iteration."""
    known = np.isfinite(before[0])
    unrelated, counts = ratings[known] < RELATED_FROM, weights(int(known.sum()))
    falls = [
        mean_rank(old[known], unrelated, counts) - mean_rank(new[known], unrelated, counts)
        for old, new in zip(before, after, strict=True)
    ]
    return Part(interval(over_seeds(falls)), None, name, len(unrelated))
