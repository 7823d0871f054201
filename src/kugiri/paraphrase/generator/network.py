"""The paper's language model, which is also given the list of noun phrases still to be placed.

A step reads the last word written and the list's encoding, and chooses a word, <np> or <EOS>. <np> writes a
whole phrase in one step, so the words inside a phrase cost the decoder neither a step nor a softmax.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from kugiri.errors import KugiriError
from kugiri.paraphrase.generator.actions import END, PLACE, SEPARATOR, Example, PhraseList
from kugiri.paraphrase.generator.prefixes import PrefixTree, project

State = tuple[Tensor, Tensor]


class Network(nn.Module):
    def __init__(self, words: int, actions: int, dimensions: int, layers: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, dimensions)
        self.read_forward = nn.LSTM(dimensions, dimensions)
        self.read_backward = nn.LSTM(dimensions, dimensions)
        self.decoder = nn.LSTM(2 * dimensions, dimensions, layers)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(dimensions, actions)

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    def encode_lists(self, lists: Sequence[PhraseList]) -> tuple[Tensor, np.ndarray]:
        """s_t for every state of every list: a table, and `rows[i, k]` for list i with k phrases placed.

        Row 0 is the empty list, and is zero. A remainder that several lists share is encoded once.
        """
        rows = np.zeros((len(lists), max(map(len, lists)) + 1), dtype=np.int64)
        known: dict[PhraseList, int] = {}
        for i, phrases in enumerate(lists):
            rows[i, : len(phrases)] = [known.setdefault(phrases[k:], len(known) + 1) for k in range(len(phrases))]
        table = self.output.weight.new_zeros(1, self.embedding.embedding_dim)
        if known:
            joined = [[word for phrase in phrases for word in (SEPARATOR, *phrase)][1:] for phrases in known]
            ahead = self._last_states(self.read_forward, joined)
            behind = self._last_states(self.read_backward, [words[::-1] for words in joined])
            table = torch.cat([table, ahead + behind])
        return table, rows

    def _last_states(self, reader: nn.LSTM, sequences: list[list[int]]) -> Tensor:
        tree = PrefixTree(sequences)
        inward, recurrent, bias = _weights(reader, 0)
        states = tree.read(project(self.embedding.weight, self.tensor(tree.symbols), inward, bias), recurrent)
        return states.index_select(0, self.tensor([path[-1] for path in tree.paths]))

    def step(self, last_words: Tensor, lists: Tensor, list_empty: Tensor, state: State | None) -> tuple[Tensor, State]:
        hidden, after = self.decoder(torch.cat([self.embedding(last_words), lists], 1)[None], state)
        return _bar(self.output(hidden[0]), list_empty).log_softmax(1), after

    def losses(self, examples: Sequence[Example]) -> Tensor:
        """The cross-entropy of each action of each example, end to end."""
        table, rows = self.encode_lists([example.phrases for example in examples])
        steps = [
            [(word, row[placed]) for word, placed in zip(example.last_words, example.placed, strict=True)]
            for example, row in zip(examples, rows.tolist(), strict=True)
        ]
        tree = PrefixTree(steps)
        words, lists = self.tensor(tree.symbols).T
        inward, recurrent, bias = _weights(self.decoder, 0)
        for_words, for_lists = inward.chunk(2, 1)
        gates = project(self.embedding.weight, words, for_words, bias) + project(table, lists, for_lists)
        hidden = tree.read(gates, recurrent)
        for layer in range(1, self.decoder.num_layers):
            inward, recurrent, bias = _weights(self.decoder, layer)
            hidden = tree.read(nn.functional.linear(hidden, inward, bias), recurrent)

        taken = self.tensor([prefix for path in tree.paths for prefix in path])
        logits = self.output(self.dropout(hidden.index_select(0, taken)))
        actions = self.tensor([action for example in examples for action in example.actions])
        return _CrossEntropy.apply(logits, lists[taken] == 0, actions)

    def tensor(self, values: ArrayLike) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=self.device)

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        self.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})


def _bar(logits: Tensor, list_empty: Tensor) -> Tensor:
    """No <np> once the list is empty, and no <EOS> before. In place."""
    return logits.scatter_(1, torch.where(list_empty, PLACE, END)[:, None], -torch.inf)


class _CrossEntropy(torch.autograd.Function):
    """The logits are the largest array in training, so they are overwritten here, and end as their own gradient."""

    @staticmethod
    def forward(context: Any, logits: Tensor, list_empty: Tensor, actions: Tensor) -> Tensor:
        logits = _bar(logits.detach(), list_empty)
        logits -= logits.amax(1, keepdim=True)
        chosen = logits.gather(1, actions[:, None])
        totals = logits.exp_().sum(1, keepdim=True)
        context.save_for_backward(logits.scatter_add_(1, actions[:, None], -totals), totals)
        return (totals.log() - chosen)[:, 0]

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        errors, totals = context.saved_tensors
        return errors.mul_(gradient[:, None] / totals), None, None


def _weights(lstm: nn.LSTM, layer: int) -> tuple[Tensor, Tensor, Tensor]:
    inward, recurrent, *biases = (
        lstm.get_parameter(f"{name}_l{layer}") for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    return inward, recurrent, biases[0] + biases[1]


def find_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:  # each of PyTorch's back ends fails in its own way
        cause = str(error).splitlines()[0].split(". ")[0]
        raise KugiriError(f'PyTorch cannot use the device "{name}" ({cause}). Set device to cpu.') from error


@contextmanager
def cpu_threads(count: int) -> Iterator[None]:
    """Set PyTorch's thread count for a while, and leave the caller's as it was."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
