"""Who does what to whom, and what is where: the facts of a clause, and how many of them another clause keeps."""

from collections.abc import Iterator
from typing import NamedTuple

from kugiri.paraphrase import english
from kugiri.paraphrase.rewriting.clauses import SUBJECT, Clause, ClauseStep, heads, text_of, with_wholes
from kugiri.paraphrase.rewriting.lexicon import Usage
from kugiri.paraphrase.rewriting.units import Units

AGENT, PATIENT, HOLDS = "agent", "patient", "with"
_LIGHT = english.POSTURES | english.CONTAINING


class Fact(NamedTuple):
    """("riding", AGENT, "man") for a verb's role, and ("cat", "on", "bench") for a preposition."""

    about: str
    relation: str
    noun: str


def names_agent(step: ClauseStep, lexicon: Usage) -> bool:
    """Whether a passive step's nouns are what does it: "pulled by a horse", "covered in snow"."""
    if not (step.is_passive and step.nouns):
        return False
    if step.action in english.COVERING:
        return step.relation in ("by", "with", "in")
    in_progress = any(unit.word == "being" for unit in step.auxiliaries)
    return (
        step.relation == "by"
        and (in_progress or step.has_tense or lexicon.takes_agent(step.action))
        and (step.action not in english.POSTURES)
    )


def contains(step: ClauseStep) -> bool:
    return step.holds or step.relation == "full of"


def facts(clause: Clause, lexicon: Usage) -> set[Fact]:
    """A passive gives the same facts as its active, and "a bench with a cat on it" those of "a cat on a bench"."""
    found = set(_inner_facts(clause.subject))
    for at, step in enumerate(clause.steps):
        found.update(_inner_facts(step.nouns))
        owners, nouns = heads(clause.nouns(step.owner)), heads(step.nouns)
        if (host := _host(clause, at)) is not None:
            nouns = heads(clause.nouns(clause.steps[host].owner))
            owners = heads(clause.steps[host].nouns)
            found -= {Fact(nouns[0], HOLDS, owner) for owner in owners}
        if step.verb and step.action not in english.CONTAINING:
            found.update(Fact(step.action, PATIENT if step.is_passive else AGENT, owner) for owner in owners)
        if names_agent(step, lexicon):
            found.update(Fact(step.action, AGENT, noun) for noun in nouns)
        elif contains(step) or step.preposition:
            found.update(Fact(owners[0], HOLDS if contains(step) else step.relation, noun) for noun in nouns)
        elif step.verb:
            found.update(Fact(step.action, PATIENT, noun) for noun in nouns)
    return found


def _inner_facts(nouns: Units) -> Iterator[Fact]:
    return (Fact(whole, "of", noun) for noun, whole in with_wholes(nouns) if whole is not None)


def _host(clause: Clause, at: int) -> int | None:
    """For a step such as "on it", the nearest step before it such as "with a cat"."""
    if text_of(clause.steps[at].nouns) not in english.PRONOUNS or not clause.steps[at].preposition:
        return None
    return next((earlier for earlier in range(at - 1, SUBJECT, -1) if clause.steps[earlier].holds), None)


def agreement(given: set[Fact], offered: set[Fact]) -> float:
    """The share of the given facts that are offered again. A role in a verb that was not given counts against it."""
    invented = sum(fact.relation in (AGENT, PATIENT) and fact.about not in _LIGHT for fact in offered - given)
    total = len(given) + invented
    return sum(any(_says(other, fact) for other in offered) for fact in given) / total if total else 1.0


def _says(offered: Fact, given: Fact) -> bool:
    if given.relation in (AGENT, PATIENT):
        return offered == given
    if (offered.relation, offered.noun) == (given.relation, given.noun):
        # A place is shared by all that take part, so it may be said of any. "Of" belongs to one.
        return offered.about == given.about or given.relation != "of"
    if offered.noun != given.about:
        return False
    if given.relation in (HOLDS, "of"):
        return offered.relation in ("in", "on")
    return offered.relation in english.CONVERSES.get(given.relation, ())
