from itertools import permutations, product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from kugiri.paraphrase.generator.actions import END, PLACE
from kugiri.paraphrase.generator.search import Request, beam_search
from kugiri.paraphrase.orders import new_orders
from tests.paraphrase import reference

WORDS = (3, 4)
TASKS = [
    Request(((5, 6), (7,)), max_words=2),
    Request(((7,), (9, 10, 8), (5,)), max_words=1),
    Request(((6,),), max_words=2),
    Request(((5, 6), (7,)), max_words=0),
]


def within(task, actions):
    return actions.count(PLACE) <= len(task.phrases) and sum(action in WORDS for action in actions) <= task.max_words


def complete(task, actions):
    return within(task, actions) and actions.count(PLACE) == len(task.phrases)


@torch.no_grad()
def test_a_wide_beam_equals_exhaustive_search(network):
    for task, found in zip(TASKS, beam_search(network, TASKS, width=500), strict=True):
        every = {
            actions: float(reference.log_probability(network, task.phrases, (*actions, END)))
            for length in range(6)
            for actions in product((PLACE, *WORDS), repeat=length)
            if complete(task, actions)
        }
        assert [hypothesis.actions for hypothesis in found] == sorted(every, key=every.get, reverse=True)
        assert dict(found) == pytest.approx(every)


@torch.no_grad()
@pytest.mark.parametrize("width", [1, 3, 5])
def test_a_narrow_batched_beam_equals_a_plain_one(network, width):
    for task, found in zip(TASKS, beam_search(network, TASKS, width), strict=True):
        live, done = [()], []
        while live:
            grown = [(*actions, a) for actions in live for a in (PLACE, *WORDS) if within(task, (*actions, a))]
            grown += [(*actions, END) for actions in live if complete(task, actions)]
            grown.sort(key=lambda actions: -reference.log_probability(network, task.phrases, actions))
            kept = grown[: width - len(done)]
            live = [actions for actions in kept if actions[-1] != END]
            done += [actions[:-1] for actions in kept if actions[-1] == END]
        assert {hypothesis.actions for hypothesis in found} == set(done)


@given(st.text("abcde", max_size=5))
def test_the_new_orders_are_every_other_distinct_permutation(phrases):
    readings = [tuple(phrases[at] for at in order) for order in new_orders(phrases, limit=120)]
    assert sorted(readings) == sorted(set(permutations(phrases)) - {tuple(phrases)})


def test_fourteen_phrases_stop_at_the_limit_with_the_rotations_first():
    orders = new_orders(range(14), limit=120)
    assert len(set(orders)) == 120
    assert orders[:13] == [(*range(cut, 14), *range(cut)) for cut in range(1, 14)]
