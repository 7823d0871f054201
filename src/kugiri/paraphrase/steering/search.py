"""Beam search within plans. What it finds is cached on this module's code, so it holds nothing else."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kugiri._core.pretrained import Pretrained
from kugiri.paraphrase.steering.plans import Place, Plan, continued, entered, moves, settled_from
from kugiri.paraphrase.steering.writer import Writer

LOOKAHEAD = 2  # tokens scored after the last gap. What follows them is the same for every draft, and is not searched.
BEHIND = 7.0  # nats behind its plan's best at which a draft is given up
_PLANS_IN_A_BATCH = 32


class Draft(NamedTuple):
    score: float
    plan: int
    text: str
    place: Place
    waiting: tuple[int, ...]  # the tokens of `text` that the model has not yet scored
    row: int  # of the writer
    token: int = 0  # the last that was scored


def fill(requests: Sequence[tuple[str, Plan]], model: Pretrained, device: str, beam: int) -> list[str]:
    """For each prompt and plan, the likeliest text that the plan allows."""
    found = {at: _finished("", plan, 0) for at, (_, plan) in enumerate(requests) if not settled_from(plan)}
    waiting = sorted(set(range(len(requests))) - set(found), key=lambda at: (len(requests[at][0]), requests[at][0]))
    for start in range(0, len(waiting), _PLANS_IN_A_BATCH):
        batch = waiting[start : start + _PLANS_IN_A_BATCH]
        found.update(zip(batch, _search([requests[at] for at in batch], model, device, beam), strict=True))
    return [found[at] for at in range(len(requests))]


def _search(requests: Sequence[tuple[str, Plan]], model: Pretrained, device: str, beam: int) -> list[str]:
    prompts, plans = list(dict.fromkeys(prompt for prompt, _ in requests)), [plan for _, plan in requests]
    writer = Writer(model, device, prompts)
    tokens, ends = cache(writer.tokens), list(map(settled_from, plans))
    alive = [
        Draft(0.0, at, "", entered(plan, 0), (), prompts.index(prompt)) for at, (prompt, plan) in enumerate(requests)
    ]
    best: dict[int, Draft] = {}
    while alive:
        rivals = defaultdict(list)
        for draft in alive:
            for longer in _extended(draft, plans[draft.plan], ends[draft.plan], tokens):
                token, *waiting = longer.waiting
                score = draft.score + float(writer.chances[draft.row, token])
                rivals[draft.plan].append(longer._replace(score=score, token=token, waiting=tuple(waiting)))
        alive = []
        for plan, drafts in rivals.items():
            drafts.sort(key=lambda draft: -draft.score)
            for draft in drafts[:beam]:
                # A score only falls, so no draft can overtake one that is complete.
                if draft.score < drafts[0].score - BEHIND or (plan in best and draft.score <= best[plan].score):
                    break
                if draft.place.at > ends[plan] and not draft.waiting:
                    best[plan] = draft
                else:
                    alive.append(draft)
        if alive:
            writer.advance([draft.row for draft in alive], [draft.token for draft in alive])
            alive = [draft._replace(row=row) for row, draft in enumerate(alive)]
    return [_finished(best[at].text, plan, best[at].place.at) for at, plan in enumerate(plans)]


def _extended(draft: Draft, plan: Plan, end: int, tokens: Callable[..., tuple[int, ...]]) -> Iterator[Draft]:
    if draft.waiting:
        yield draft
        return
    for text, place in moves(plan, draft.place):
        addition = continued(draft.text, text)
        waiting = tokens(addition, first=not draft.text)[: LOOKAHEAD if place.at > end else None]
        # A tokenizer may have no token at all for a stray character.
        yield draft._replace(text=draft.text + addition, place=place, waiting=waiting or tokens(".", first=False))


def _finished(text: str, plan: Plan, at: int) -> str:
    for piece in plan[at:]:
        text += continued(text, str(piece[0]))
    return text
