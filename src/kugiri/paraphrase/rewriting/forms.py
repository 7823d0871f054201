"""The changes of form that a new order calls for: case, agreement, and a verb's loss of tense."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kugiri.paraphrase import english
from kugiri.paraphrase.rewriting.clauses import SUBJECT, Clause, ClauseStep, is_plural, text_of
from kugiri.paraphrase.rewriting.units import Unit, Units, new_words


def _recased(nouns: Units, forms: Mapping[str, str]) -> Units:
    return tuple(
        Unit((forms[unit.word].lower(),), (forms[unit.word],), unit.phrase) if unit.word in forms else unit
        for unit in nouns
    )


def as_subject(nouns: Units) -> Units:
    return _recased(nouns, english.SUBJECT_CASE)


def as_object(nouns: Units) -> Units:
    return _recased(nouns, english.OBJECT_CASE)


def be(nouns: Units, *, in_past: bool = False) -> str:
    if text_of(nouns) in ("i", "me"):
        return "was" if in_past else "am"
    return english.be(is_plural(nouns), in_past=in_past)


def tensed_step(clause: Clause) -> ClauseStep | None:
    return next((s for s in clause.steps if s.has_tense and s.owner == SUBJECT and not s.is_relative), None)


def in_past(clause: Clause) -> bool:
    step = tensed_step(clause)
    first = step.link[len(step.lead)].word if step else text_of(clause.opener[-1:])
    if step and step.verb and not step.auxiliaries:
        first = step.verb.word
    # "Two boys hit a ball" is taken for the present, and "a boy hit a ball" for the past.
    is_plain = english.ing(first).startswith(first) and is_plural(clause.subject)
    return first in ("was", "were") or (english.is_past(first) and not is_plain)


def is_past_relative(step: ClauseStep) -> bool:
    """A step such as "who won the race", whose own tense must stay."""
    first = text_of(step.auxiliaries[:1]) or (step.verb.word if step.verb else "")
    return step.is_relative and (first in ("was", "were") or english.is_past(first))


def without_tense(steps: Sequence[ClauseStep]) -> Units | None:
    """The steps as they follow a noun that is no longer the subject: "sits on" becomes "sitting on".

    None where there is no such form, as for "is a doctor" or "can swim".
    """
    units: list[Unit] = []
    has_verb = False
    for step in steps:
        if step.owner == SUBJECT and not is_past_relative(step):
            words = {unit.word for unit in step.auxiliaries}
            if words & (english.MODALS | english.HAVE) or (words and not (step.verb or step.preposition or step.after)):
                return None
            lead = () if step.is_relative or (step.verb and not has_verb) else step.lead
            step = replace(step, lead=lead, auxiliaries=tuple(u for u in step.auxiliaries if u.word == "being"))
            if step.action == "having" and step.verb and step.verb.word != "having":
                step = replace(step, verb=None, preposition=new_words("with"))
            elif step.verb and not step.is_passive and step.verb.word != step.action:
                step = replace(step, verb=new_words(step.action)[0])
            has_verb = has_verb or step.verb is not None
        units += step.units
    return tuple(units)
