"""Reading a clause off a row of units: a subject, then steps that each tie one more phrase to an earlier one.

    [A man] | in [a cap] | is holding [a plate] of [rice] | with [a fork] | on [it]

It needs no parser beyond the noun chunks, so the input and every candidate are read in the same way.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from kugiri.paraphrase import english
from kugiri.paraphrase.rewriting.lexicon import ANY, Usage
from kugiri.paraphrase.rewriting.units import Unit, Units, mended, units_of
from kugiri.paraphrase.sentences import Chunked

SUBJECT = -1
_THERE_IS = re.compile(r"there (is|are|was|were|['’]s)")
_FRAME = re.compile(
    r"((this|here|it|these|that) (is|are|['’]s) ?)?"
    r"(((a|an|the) )?([\w&-]+ ){0,4}?(picture|photo|photograph|image|view|shot|close (- )?up|closeup|scene)s? of)?"
)
_JOINING_NOUNS = {(), ("of",), (",",), ("and",), ("or",), ("&",), (",", "and"), ("'s",), ("-",), ("/",)}
_STOPS = set(". ; : ! ? ( ) -- — because although when where if".split())


@dataclass(frozen=True)
class ClauseStep:
    """The words of a link, in their order, and the nouns that it leads to. Any part may be empty."""

    lead: Units = ()  # "and", "while", "that"
    auxiliaries: Units = ()
    before: Units = ()  # adverbs
    verb: Unit | None = None
    after: Units = ()  # particles, adverbs, and whatever is not understood
    preposition: Units = ()
    nouns: Units = ()  # one phrase, or several joined by "of" and "and"
    owner: int = SUBJECT  # or the step whose nouns this one is about

    @property
    def link(self) -> Units:
        verb = (self.verb,) if self.verb else ()
        return (*self.lead, *self.auxiliaries, *self.before, *verb, *self.after, *self.preposition)

    @property
    def units(self) -> Units:
        return (*self.link, *self.nouns)

    @property
    def action(self) -> str:
        """The verb's -ing form, or nothing."""
        return english.ing(self.verb.word) if self.verb else ""

    @property
    def relation(self) -> str:
        return text_of(self.preposition)

    @property
    def is_relative(self) -> bool:
        return any(unit.word in english.RELATIVES for unit in self.lead)

    @property
    def is_transitive(self) -> bool:
        return bool(self.verb and self.nouns and not self.preposition)

    @property
    def is_passive(self) -> bool:
        perfect = self.auxiliaries and self.auxiliaries[-1].word in english.HAVE
        is_participle = self.verb is not None and self.verb.word == english.participle(self.action)
        only_past = self.action in english.INTRANSITIVE and not self.auxiliaries
        return is_participle and not (self.is_transitive or perfect or only_past)

    @property
    def has_tense(self) -> bool:
        if self.auxiliaries:
            return self.auxiliaries[0].word not in ("being", "getting")
        return self.verb is not None and not english.is_ing(self.verb.word) and not self.is_passive

    @property
    def holds(self) -> bool:
        """Whether it is "with a cat" or "has a cat"."""
        return (self.relation == "with" and not self.verb) or (self.action in english.CONTAINING and self.is_transitive)

    @property
    def is_bare(self) -> bool:
        """A preposition and its nouns, and no more."""
        return bool(self.preposition and self.nouns) and self.link == self.preposition


@dataclass(frozen=True)
class Clause:
    opener: Units  # "there is", "a picture of"
    subject: Units
    steps: tuple[ClauseStep, ...]
    rest: Units  # a second clause or sentence, which is left as it is

    @property
    def is_existential(self) -> bool:
        return bool(_THERE_IS.fullmatch(text_of(self.opener)))

    def nouns(self, owner: int) -> Units:
        return self.subject if owner == SUBJECT else self.steps[owner].nouns

    def end_of(self, at: int) -> int:
        """Where the steps end that say more about the nouns of step `at`."""
        return next((k for k in range(at + 1, len(self.steps)) if self.steps[k].owner < at), len(self.steps))


def text_of(units: Iterable[Unit]) -> str:
    return " ".join(unit.word for unit in units)


def heads(nouns: Units) -> list[str]:
    """The head of each conjunct. That of "a plate of rice and beans" is "plate"."""
    return [noun for noun, whole in with_wholes(nouns) if whole is None]


def with_wholes(nouns: Units) -> list[tuple[str, str | None]]:
    """Each phrase's head, with the head that "of" ties it to. A conjunct with no article stays under that "of"."""
    found: list[tuple[str, str | None]] = []
    for at, unit in enumerate(nouns):
        if unit.is_noun and at and nouns[at - 1].word == "of":
            found.append((unit.head, found[-1][0]))
        elif unit.is_noun:
            found.append((unit.head, found[-1][1] if found and unit.words[0] not in english.ARTICLES else None))
    return found


def is_person(nouns: Units) -> bool:
    return any(unit.is_noun and unit.head in english.PEOPLE for unit in nouns)


def is_plural(nouns: Units) -> bool:
    if len(nouns) > 2 and nouns[1].word == "of" and nouns[0].head in ("couple", "lot", "number", "some", "bunch"):
        return is_plural(nouns[2:])
    several = english.is_plural(nouns[0].words) and not nouns[0].is_name
    return several or (len(heads(nouns)) > 1 and "or" not in text_of(nouns).split())


def is_place(relation: str) -> bool:
    words = relation.split()
    return relation in english.PLACES | english.TWO_WORD_PLACES or (len(words) > 2 and words[-2] in english.SIDES)


def read(units: Units, lexicon: Usage) -> Clause | None:
    """None where the units do not open with a subject, or with a prepositional phrase and a comma."""
    clause = _cut(units, lexicon)
    if clause is not None:
        for at, step in enumerate(clause.steps):
            steps = (*clause.steps[:at], replace(step, owner=_owner(clause, at, lexicon)), *clause.steps[at + 1 :])
            clause = replace(clause, steps=steps)
    return clause


def _cut(units: Units, lexicon: Usage) -> Clause | None:
    if any(first.word in english.RELATIVES and second.is_noun for first, second in pairwise(units)):
        return None  # in "a cake that a boy cuts" the verb's object has gone before it
    stop = next((at for at in range(len(units)) if _starts_another_clause(units, at)), len(units))
    units, rest = units[:stop], units[stop:]
    fronted: Units = ()
    comma = next((at for at, unit in enumerate(units) if unit.word == ","), 0)
    if comma and (units[0].word in english.PREPOSITIONS or text_of(units[:2]) in english.TWO_WORD_PLACES):
        fronted, units = units[:comma], units[comma + 1 :]
    openers = (at for at in range(min(len(units) - 1, 9), 0, -1) if _is_opener(text_of(units[:at])))
    start = next(openers, 0)
    runs = _runs(units[start:]) + _runs(fronted)
    if not runs or runs[0][0]:
        return None

    steps: list[ClauseStep] = []
    plural = is_plural(runs[0][1]) or text_of(runs[0][1]) == "i"  # as far as the verb's form goes
    for at, (link, nouns) in enumerate(runs[1:], 1):
        steps += _steps(link, nouns, plural, lexicon)
        if at + 1 < len(runs) and not fronted and (cut := _second_subject(steps, runs[at + 1][0], lexicon)):
            steps[-1] = replace(steps[-1], nouns=nouns[:cut])
            rest = (*nouns[cut:], *(unit for run in runs[at + 1 :] for part in run for unit in part), *rest)
            break
    return Clause(units[:start], runs[0][1], tuple(steps), rest)


def _starts_another_clause(units: Units, at: int) -> bool:
    if units[at].word in ("while", "as", "but", "so") and 0 < at < len(units) - 2 and units[at + 1].is_noun:
        return not english.is_past(units[at - 1].word) and units[at - 1].word != "such"  # "dressed as a clown"
    return units[at].word in _STOPS


def _is_opener(text: str) -> bool:
    return bool(_THERE_IS.fullmatch(text) or _FRAME.fullmatch(_THERE_IS.sub("", text).strip()))


def _runs(units: Units) -> list[tuple[Units, Units]]:
    """The units as pairs of a link and the nouns after it. The last may have no nouns."""
    runs: list[tuple[Units, Units]] = []
    link: Units = ()
    for at, unit in enumerate(units):
        after_preposition = link and link[-1].word in english.PREPOSITIONS
        side = unit.words[-1] in english.SIDES and after_preposition and text_of(units[at + 1 : at + 2]) == "of"
        if not unit.is_noun or side:
            link += (unit,)
            continue
        if runs and tuple(word.word for word in link) in _JOINING_NOUNS:
            runs[-1] = (runs[-1][0], (*runs[-1][1], *link, unit))
        else:
            runs.append((link, (unit,)))
        link = ()
    return runs + [(link, ())] * bool(link)


def _second_subject(steps: Sequence[ClauseStep], next_link: Units, lexicon: Usage) -> int:
    """Where "and" starts a new clause among the last step's nouns, as in "holds a cup and a boy smiles". Or 0."""
    nouns, word = steps[-1].nouns, next_link[0].word
    cut = max((at for at, unit in enumerate(nouns) if unit.word == "and"), default=0)
    acts = word in english.BE or (lexicon.is_verb(word) and not english.is_past(word))
    clear = any(step.has_tense for step in steps) and not english.is_ing(word)
    return cut * (acts and any(step.verb or step.has_tense for step in steps) and (clear or is_person(nouns[cut:])))


def _steps(link: Units, nouns: Units, plural: bool, lexicon: Usage) -> list[ClauseStep]:
    """A link's steps: one, or more where it has several verbs, as in "smiles and holds"."""
    lead = tuple(takewhile(lambda unit: unit.word in english.CONJUNCTIONS | english.RELATIVES, link))
    link = link[len(lead) :]
    split = next((at for at, unit in enumerate(link) if unit.word in english.CONJUNCTIONS), len(link))
    if any(lexicon.is_verb(unit.word) for unit in link[split:]):
        first = _steps((*lead, *link[:split]), (), plural, lexicon)
        return first + _steps(link[split:], nouns, plural, lexicon)

    count = 0
    while count < len(link) and _is_auxiliary(link[count].word, link[count + 1 : count + 2]):
        count += 1
    auxiliaries, link = link[:count], link[count:]
    before = tuple(takewhile(lambda unit: english.is_adverb(unit.word), link))
    verb = next(iter(link[len(before) :]), None)
    has_modal = any(unit.word in english.MODALS for unit in auxiliaries)
    if verb and not (has_modal and english.may_follow_modal(verb.word)):
        # A plain form needs a plural subject. Without one it is an adjective: "a laptop open on a desk".
        is_inflected = english.is_ing(verb.word) or english.is_past(verb.word) or verb.word.endswith("s")
        verb = verb if lexicon.is_verb(verb.word) and (plural or is_inflected) else None
    before, link = (before, link[len(before) + 1 :]) if verb else ((), link)
    size = _preposition_size(link) if nouns else 0
    if verb and english.ing(verb.word) in english.PHRASAL and text_of(link) in english.PARTICLES:
        size = 0
    return [ClauseStep(lead, auxiliaries, before, verb, link[: len(link) - size], link[len(link) - size :], nouns)]


def _is_auxiliary(word: str, following: Units) -> bool:
    before_participle = any(unit.word == "been" or english.is_past(unit.word) for unit in following)
    return word in english.BE | english.MODALS or (word in english.HAVE | {"getting"} and before_participle)


def _preposition_size(link: Units) -> int:
    """How many of the link's last units make its preposition."""
    names_side = len(link) > 2 and link[-1].word == "of" and link[-2].words[-1] in english.SIDES
    if names_side and link[-3].word in english.PREPOSITIONS:
        return 3
    if len(link) > 1 and text_of(link[-2:]) in english.TWO_WORD_PLACES | {"out of", "off of", "full of", "along with"}:
        return 2
    return int(bool(link) and link[-1].word in english.PREPOSITIONS)


def _owner(clause: Clause, at: int, lexicon: Usage) -> int:
    """Whom a step is about. Where grammar leaves a choice, the counts decide (after Hindle and Rooth, 1993)."""
    step = clause.steps[at]
    if at == 0 or (step.has_tense and not step.lead):
        return SUBJECT
    previous = clause.steps[at - 1]
    if not previous.nouns or text_of(previous.nouns) in english.ANAPHORS | {"each other"}:
        # "With a cat on it" is complete, unless the cat goes on to do something.
        closed = (
            previous.nouns
            and previous.owner != SUBJECT
            and not (step.verb and not step.is_passive and not step.has_tense)
        )
        return clause.steps[previous.owner].owner if closed else previous.owner
    if step.is_relative:
        return SUBJECT if step.lead[-1].word == "who" and not is_person(previous.nouns) else at - 1
    if step.lead:
        return next((earlier.owner for earlier in clause.steps[at - 1 :: -1] if earlier.verb), SUBJECT)

    near, far = previous.nouns[0].head, clause.nouns(previous.owner)[0].head
    if text_of(step.nouns) in english.PRONOUNS and previous.holds:
        return at - 1
    if step.verb:
        odds = lexicon.doing(near, step.action), lexicon.doing(far, step.action)
        if step.is_passive:
            return at - 1 if odds[0] >= odds[1] or previous.verb else previous.owner
        far_is_person = is_person(clause.nouns(previous.owner))
        if (previous.is_passive and previous.relation == "by") or (is_person(previous.nouns) and not far_is_person):
            return at - 1
        if far_is_person and not is_person(previous.nouns) and is_place(previous.relation) and step.is_transitive:
            return previous.owner
        by_grammar = previous.holds and not far_is_person
        return at - 1 if (odds[0] >= odds[1] / 2 if by_grammar else odds[0] > 3 * odds[1]) else previous.owner
    if not step.nouns:
        return at - 1
    target = step.nouns[0].head
    following = text_of(clause.steps[at + 1].nouns) if at + 1 < len(clause.steps) else ""
    if step.relation == "full of" or (step.relation == "with" and following == "it"):
        return at - 1
    if previous.holds and is_place(step.relation):
        return at - 1 if not is_person(clause.nouns(previous.owner)) or target.endswith("ground") else previous.owner
    counts = lexicon.count(near, step.relation, target), lexicon.count(far, step.relation, target)
    return at - 1 if counts[0] > counts[1] else previous.owner


def count_lexicon(sentences: Sequence[Chunked]) -> Usage:
    """Count words, and then each sentence's first step, whose owner is never in doubt."""
    lexicon = Usage()
    for sentence in sentences:
        words = sentence.words
        for at in sentence.outside:
            lexicon.add("outside", words[at])
        for at in filter(None, sentence.names):
            if sentence.tokens[at][0].isupper():
                lexicon.add("name", words[at])
        for _, stop in sentence.spans:
            lexicon.add("head", words[stop - 1])
            lexicon.add("noun", english.lemma(words[stop - 1]))
    for sentence in sentences:
        clause = _cut(units_of(mended(sentence, lexicon)), lexicon)
        if clause is None:
            continue
        lexicon.add("opens", subject := clause.subject[0].head)
        for step in clause.steps[:1]:
            if step.verb:
                lexicon.add("does", subject, step.action)
                lexicon.add("does", subject, ANY)
            if step.is_passive and step.preposition:
                lexicon.add(step.action, "passive")
            if step.is_passive and step.relation == "by":
                lexicon.add(step.action, "by")
            if step.nouns and (link := step.relation or step.action):
                lexicon.add(subject, link, step.nouns[0].head)
        for step in clause.steps:
            if step.nouns and (link := step.relation or step.action):
                lexicon.add(ANY, link, step.nouns[0].head)
    return lexicon
