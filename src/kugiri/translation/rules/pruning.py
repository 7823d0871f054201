"""Which rules a large grammar can do without.

Nine rules in ten come from one sentence pair alone, and few of those are ever used. Johnson et al. (2007) found that a
phrase table loses nothing without them. Short phrases stay even so, since they are all that is known of a rare word.
"""

import numpy as np

from kugiri._core.kernels import Array
from kugiri.translation.hashing import ABSENT
from kugiri.translation.rules.phrases import SOURCE, Corpus

LARGE = 200_000  # initial phrases, which about 5,000 short pairs give. A smaller corpus needs all of its rules
SHORT_PHRASE = 3  # source tokens


def worth_keeping(corpus: Corpus, phrases: Array, cuts: Array, rule: Array, examples: Array) -> Array:
    """A flag for each rule. `rule` has the number of each cut's, and `examples` the first cut of each."""
    last = examples.copy()
    np.maximum.at(last, rule, np.arange(len(rule)))
    starts = corpus[SOURCE].sentences.starts
    first_start, first_end = phrases[cuts[examples, 0], SOURCE].T
    sentence_ends = starts[np.searchsorted(starts, first_start, side="right")]
    recurs = phrases[cuts[last, 0], SOURCE, 0] >= sentence_ends
    is_short = (cuts[examples, 1] == ABSENT) & (first_end - first_start <= SHORT_PHRASE)
    return recurs | is_short
