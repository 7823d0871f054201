import numpy as np
import pytest

from kugiri.translation.rules.buffers import by_part
from kugiri.translation.vocabulary import starts_of


@pytest.mark.parametrize("parts", [1, 2, 8, 64])
def test_each_part_gets_its_cuts_from_every_block_in_their_order(parts):
    random = np.random.default_rng(parts)
    blocks = [random.integers(0, parts, (size, 3), np.int32) for size in (40, 0, 3, 500)]
    blocks = [cuts[np.argsort(cuts[:, 0], kind="stable")] for cuts in blocks]
    found = by_part([(cuts, starts_of(np.bincount(cuts[:, 0], minlength=parts))) for cuts in blocks], parts)
    every = np.concatenate(blocks).tolist()
    assert [cuts.tolist() for cuts in found] == [[cut for cut in every if cut[0] == part] for part in range(parts)]
