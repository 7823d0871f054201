"""Claims S5 and S6, and the statistic that judges each."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import zscore

from kugiri.data.published import PAPER
from kugiri.evaluation import Claim, mean, over_seeds

CLAIMS = {
    "S5": Claim(
        "Re-learning improves sentence similarity.",
        "The gain in mean Pearson's r over NP-MSSG.",
    ),
    "S6": Claim(
        "Where re-learning comes closer to people's rating, it has changed more senses.",
        "The share of a pair's known words whose sense changed: its mean where re-learning came closer, "
        "less its mean where NP-MSSG did. A cosine of −1 to 1 is laid over the range of the set's ratings.",
    ),
}
TABLE_8 = PAPER["senses"]["sts"]
COLUMNS = {"np-mssg": "np_mssg", "relearned-1": "relearned"}  # each system's column of that table
PAPER_GAIN = float(np.mean([row["relearned"][0] - row["np_mssg"][0] for row in TABLE_8.values()]))


def closer(before: np.ndarray, after: np.ndarray, ratings: np.ndarray, *, standardised: bool) -> np.ndarray:
    """1 where `after` is closer to the rating, -1 where `before` is, and 0 where they are the same.

    The paper's Table 4 sets a cosine of 0 against the middle of the ratings, and so does this. If `standardised`, all
    three are z-scores instead, so that a shift of all the cosines decides nothing.
    """
    differ = np.abs(after - before) > 1e-6
    if standardised:
        before, after, ratings = zscore(before), zscore(after), zscore(ratings)
    else:
        ratings = 2 * (ratings - ratings.min()) / np.ptp(ratings) - 1
    return np.nan_to_num(np.sign(np.abs(before - ratings) - np.abs(after - ratings))) * differ


def change_gap(changed: Sequence[np.ndarray], winners: Sequence[np.ndarray]) -> np.ndarray:
    """From each seed's shares of changed senses and `closer`, over the pairs of all the sets."""
    with np.errstate(invalid="ignore"):
        gaps = [
            mean(shares * (won > 0)) / mean(won > 0) - mean(shares * (won < 0)) / mean(won < 0)
            for shares, won in zip(changed, winners, strict=True)
        ]
    return over_seeds(gaps)
