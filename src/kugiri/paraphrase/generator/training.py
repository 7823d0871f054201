"""Fit the network by cross-entropy, with Adam."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from kugiri._core.progress import progress
from kugiri.cache import Checkpoint
from kugiri.paraphrase.generator.actions import Example
from kugiri.paraphrase.generator.network import Network, cpu_threads, find_device

Losses = Callable[[Network, Sequence[Example]], torch.Tensor]


class Shape(NamedTuple):
    """The arguments of `Network`."""

    words: int
    actions: int
    dimensions: int
    layers: int
    dropout: float


class Schedule(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float  # the first; it falls linearly to zero


class Trained(NamedTuple):
    weights: dict[str, np.ndarray]
    history: list[tuple[float, float | None]]  # each epoch's training and development loss, in nats for each action


def train_generator(
    examples: Sequence[Example],
    dev: Sequence[Example],
    shape: Shape,
    schedule: Schedule,
    seed: int,
    device: str,
    threads: int,
    *,
    checkpoint: Checkpoint,
    losses: Losses = Network.losses,
) -> Trained:
    """Train, and keep the weights of the epoch with the lowest development loss (the last, without `dev`).

    Each epoch draws its random numbers from the seed and its own number, so a resumed run equals an unbroken one.
    """
    with cpu_threads(threads), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Network(*shape).to(find_device(device))
        _start_from_frequencies(network, examples)
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        saved: dict[str, Any] = checkpoint.load() or {"history": []}
        history = saved["history"]
        if history:
            network.restore(saved["last"])
            optimiser.load_state_dict(optimiser.state_dict() | {"state": _each(torch.tensor, saved["optimiser"])})

        for epoch in range(len(history), schedule.epochs):
            random = np.random.default_rng([seed, epoch])
            torch.manual_seed(int(random.integers(2**63)))
            shuffled = [examples[at] for at in random.permutation(len(examples))]
            train_loss = _run_epoch(network, losses, optimiser, shuffled, epoch, schedule)
            dev_loss = mean_loss(network, dev) if dev else None
            saved["last"] = network.arrays()
            if dev_loss is None or dev_loss < saved.get("best_loss", np.inf) or not history:
                saved |= {"best": saved["last"], "best_loss": dev_loss}
            history.append((train_loss, dev_loss))
            checkpoint.save(saved | {"optimiser": _each(lambda t: t.cpu().numpy(), optimiser.state_dict()["state"])})
    return Trained(saved["best"], history)


def _each(convert: Callable[[Any], Any], state: dict[int, dict[str, Any]]) -> dict[int, dict[str, Any]]:
    """Adam's state as tensors, or as the arrays that a checkpoint can hold."""
    return {number: {name: convert(value) for name, value in values.items()} for number, values in state.items()}


def _start_from_frequencies(network: Network, examples: Sequence[Example]) -> None:
    """Put the actions' frequencies in the output bias.

    They are very uneven, and a model that must learn them through its hidden states learns all else far more slowly.
    """
    counts = 1 + np.bincount([a for example in examples for a in example.actions], minlength=len(network.output.bias))
    network.output.bias.data.copy_(torch.from_numpy(np.log(counts / counts.sum())))


def _run_epoch(
    network: Network,
    losses: Losses,
    optimiser: torch.optim.Optimizer,
    examples: Sequence[Example],
    epoch: int,
    schedule: Schedule,
) -> float:
    network.train()
    starts = range(0, len(examples), schedule.batch_size)
    actions = sum(len(example.actions) for example in examples)
    total = 0.0
    for start in progress(starts, label=f"epoch {epoch + 1} of {schedule.epochs}", unit="batch"):
        remaining = 1 - (epoch + start / len(examples)) / schedule.epochs
        optimiser.param_groups[0]["lr"] = schedule.learning_rate * remaining
        optimiser.zero_grad()
        loss = losses(network, examples[start : start + schedule.batch_size]).sum()
        # One divisor for all batches, so that an action weighs the same in a short sentence as in a long one.
        (loss * len(starts) / actions).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimiser.step()
        total += loss.item()
    return total / actions


@torch.no_grad()
def mean_loss(network: Network, examples: Sequence[Example]) -> float:
    network.eval()
    total = sum(network.losses(examples[start : start + 256]).sum().item() for start in range(0, len(examples), 256))
    return total / sum(len(example.actions) for example in examples)
