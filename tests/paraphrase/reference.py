"""The paper's model, one word at a time, with the list read anew at every step."""

import torch

from kugiri.paraphrase.generator.actions import END, PLACE, SEPARATOR, START


def encode(network, phrases):
    if not phrases:
        return torch.zeros_like(network.embedding.weight[0])
    words = list(phrases[0])
    for phrase in phrases[1:]:
        words += [SEPARATOR, *phrase]
    embedded = network.embedding(torch.tensor(words))
    return network.read_forward(embedded)[0][-1] + network.read_backward(embedded.flip(0))[0][-1]


def log_probability(network, phrases, actions):
    remaining, written, state, total = list(phrases), [START], None, 0.0
    for action in actions:
        given = torch.cat([network.embedding.weight[written[-1]], encode(network, remaining)])
        hidden, state = network.decoder(given[None], state)
        weights = network.output(hidden[0]).exp()
        allowed = [a for a in range(len(weights)) if a != (END if remaining else PLACE)]
        assert action in allowed
        total = total + (weights[action] / weights[allowed].sum()).log()
        written += remaining.pop(0) if action == PLACE else [action]
    return total
