"""The peer that the network's speed is measured against."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pack_sequence, pad_sequence

from kugiri.paraphrase.generator.actions import END, PLACE, SEPARATOR, Example
from kugiri.paraphrase.generator.network import Network


def plain_losses(network: Network, examples: Sequence[Example]) -> Tensor:
    """`Network.losses` as one would first write it: `nn.LSTM` over every list, packed, and over the padded batch."""

    def last_states(reader: torch.nn.LSTM, sequences: list[Tensor]) -> Tensor:
        packed = pack_sequence(sequences, enforce_sorted=False)
        return reader(packed._replace(data=network.embedding(packed.data)))[1][0][0]

    def padded(sequences: Sequence[Sequence[int]], fill: int = 0) -> Tensor:
        return pad_sequence([torch.tensor(sequence) for sequence in sequences], padding_value=fill)

    lists: list[Tensor] = []
    rows = []
    for phrases, _, placed, _ in examples:
        rows.append([len(lists) + 1 + k if k < len(phrases) else 0 for k in placed])
        for k in range(len(phrases)):
            lists.append(torch.tensor([word for phrase in phrases[k:] for word in (SEPARATOR, *phrase)][1:]))
    backward = [words.flip(0) for words in lists]
    table = last_states(network.read_forward, lists) + last_states(network.read_backward, backward)
    row = padded(rows)
    encoded = torch.nn.functional.pad(table, (0, 0, 1, 0))[row]  # row 0 is the empty list
    hidden, _ = network.decoder(torch.cat([network.embedding(padded([e.last_words for e in examples])), encoded], 2))
    logits = network.output(network.dropout(hidden)).scatter(
        2, torch.where(row == 0, PLACE, END)[..., None], -torch.inf
    )
    actions = padded([example.actions for example in examples], fill=-100)
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1), actions.flatten(), reduction="none")
