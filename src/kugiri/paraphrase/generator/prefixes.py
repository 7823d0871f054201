"""An LSTM over many sequences at once, with no padding and with no prefix read twice.

An LSTM's state depends only on what it has read so far. So the sequences are merged into a tree of their prefixes, and
the tree is read a level at a time. The result and its gradient are those of `nn.LSTM` on each sequence.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, chain
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

Symbol = TypeVar("Symbol", bound=Hashable)


class PrefixTree(Generic[Symbol]):
    """The distinct prefixes of some sequences, numbered from the shortest to the longest."""

    def __init__(self, sequences: Iterable[Sequence[Symbol]]) -> None:
        self._levels: list[dict[tuple[int, Symbol], int]] = []  # (the parent's place, the last symbol): its own place
        places = [self._add(sequence) for sequence in sequences]
        starts = [0, *accumulate(map(len, self._levels))]
        self.paths = [[start + place for start, place in zip(starts, path, strict=False)] for path in places]
        self.symbols = [symbol for _, symbol in chain.from_iterable(self._levels)]  # each prefix's last

    def _add(self, sequence: Sequence[Symbol]) -> list[int]:
        self._levels += [{} for _ in range(len(sequence) - len(self._levels))]
        place, path = 0, []
        for level, symbol in zip(self._levels, sequence, strict=False):
            place = level.setdefault((place, symbol), len(level))
            path.append(place)
        return path

    def read(self, from_inputs: Tensor, recurrent: Tensor) -> Tensor:
        """The hidden state after each prefix, given the part of its gates that comes from its last symbol."""
        states: list[Tensor] = []
        cell = None
        for level, gates in zip(self._levels, from_inputs.split(list(map(len, self._levels))), strict=True):
            if cell is not None:
                parents = torch.tensor([parent for parent, _ in level], device=gates.device)
                gates = gates + project(states[-1], parents, recurrent)
                cell = cell.index_select(0, parents)
            # PyTorch's order of the gates.
            write, forget, content, show = gates.chunk(4, 1)
            written = write.sigmoid() * content.contiguous().tanh()
            cell = written if cell is None else written.addcmul(forget.sigmoid(), cell)
            states.append(show.sigmoid() * cell.tanh())
        return torch.cat(states)


def project(table: Tensor, rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`linear(table[rows])`, with one product for each distinct row."""
    distinct, places = rows.unique(return_inverse=True)
    if len(distinct) == len(rows):
        return nn.functional.linear(table.index_select(0, rows), weight, bias)
    return nn.functional.linear(table.index_select(0, distinct), weight, bias).index_select(0, places)
