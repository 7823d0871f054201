"""Beam search for many phrase lists at once. All their live hypotheses advance as the rows of one batch.

A hypothesis that ends keeps its place in the beam, so a list gets `width` results. Scores are not normalised by
length: Sent2Vec does the ranking.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from kugiri.paraphrase.generator.actions import END, PLACE, START, UNKNOWN, PhraseList
from kugiri.paraphrase.generator.network import Network


class Request(NamedTuple):
    """One order to be joined into sentences."""

    phrases: PhraseList
    max_words: int  # the most words that may be written around the phrases


class Hypothesis(NamedTuple):
    actions: tuple[int, ...]  # without the closing <EOS>
    log_probability: float


@torch.inference_mode()
def beam_search(network: Network, tasks: Sequence[Request], width: int) -> list[list[Hypothesis]]:
    """Each task's finished hypotheses, the most probable first."""
    table, table_rows = network.encode_lists([task.phrases for task in tasks])
    phrase_ends = np.zeros_like(table_rows)
    for at, (phrases, _) in enumerate(tasks):
        phrase_ends[at, : len(phrases)] = [phrase[-1] for phrase in phrases]
    max_words = np.array([task.max_words for task in tasks])
    room = np.full(len(tasks), width)
    finished: list[list[Hypothesis]] = [[] for _ in tasks]

    # One row for each live hypothesis.
    task = np.arange(len(tasks))
    history = np.zeros((len(tasks), 0), dtype=np.int64)
    score = np.zeros(len(tasks))
    last_word = np.full(len(tasks), START)
    state = None
    while task.size:
        placed = (history == PLACE).sum(1)
        row = network.tensor(table_rows[task, placed])
        scores, state = network.step(network.tensor(last_word), table[row], row == 0, state)
        scores[:, UNKNOWN] = -torch.inf
        scores[network.tensor((history > UNKNOWN).sum(1) >= max_words[task]), UNKNOWN + 1 :] = -torch.inf

        parent, action, score = _best_extensions(scores, score, task, room)
        ended = action == END
        for at, total in zip(parent[ended], score[ended], strict=True):
            finished[task[at]].append(Hypothesis(tuple(history[at].tolist()), float(total)))
            room[task[at]] -= 1

        parent, action, score = parent[~ended], action[~ended], score[~ended]
        task = task[parent]
        history = np.column_stack([history[parent], action])
        last_word = np.where(action == PLACE, phrase_ends[task, placed[parent]], action)
        kept = network.tensor(parent)
        state = (state[0].index_select(1, kept), state[1].index_select(1, kept))
    return [sorted(found, key=lambda hypothesis: -hypothesis.log_probability) for found in finished]


def _best_extensions(
    scores: torch.Tensor, so_far: np.ndarray, task: np.ndarray, room: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The parent row, action and total score of the `room[t]` best extensions within each task t."""
    per_row = min(int(room.max()), scores.shape[1])
    gains, actions = (part.cpu().numpy() for part in scores.topk(per_row, dim=1, sorted=False))
    totals = (so_far[:, None] + gains).ravel()
    owner = np.repeat(task, per_row)
    ranked = np.lexsort((-totals, owner))
    owner = owner[ranked]
    rank = np.arange(owner.size) - np.searchsorted(owner, owner)
    best = ranked[(rank < room[owner]) & np.isfinite(totals[ranked])]
    return best // per_row, actions.ravel()[best], totals[best]
