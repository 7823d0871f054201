"""The paraphraser that needs no training: plans from the parse, a pretrained model for their gaps, and a guard."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple, overload

from pydantic import BaseModel, ConfigDict, Field

from kugiri._core.pretrained import Pretrained
from kugiri._core.progress import progress
from kugiri._core.text import composed
from kugiri._core.validation import as_list, validated
from kugiri.cache import Cache
from kugiri.paraphrase import refusals
from kugiri.paraphrase.candidates import Candidate, Paraphrases
from kugiri.paraphrase.orders import Order
from kugiri.paraphrase.parsing import EnglishParse, parse, parser_version
from kugiri.paraphrase.phrases import Sentence, chunked, fault_in, text_of
from kugiri.paraphrase.rewriting.spelling import broken_mark
from kugiri.paraphrase.sentences import Chunked
from kugiri.paraphrase.steering.gap_words import in_order
from kugiri.paraphrase.steering.guard import Guard, Verdict, order_in
from kugiri.paraphrase.steering.objections import objection
from kugiri.paraphrase.steering.proposals import NEW_LINKS, proposals
from kugiri.paraphrase.steering.trees import Proposal, Tree

GENERATOR = "google/flan-t5-base"
PROMPT = "Paraphrase: {}"
MIN_CONFIDENCE = 0.65
NEW_LINK_BONUS = 0.25  # of confidence: a new voice or preposition is worth more than a phrase that only moves
SENTENCES_IN_A_STEP = 64
_NO_PLAN = "No new order suits the way its noun phrases are joined."
_NO_SAMPLE = "No sample holds every noun phrase in a new order."


class SteeringOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    n: int = Field(default=1, ge=1)
    min_confidence: float = Field(default=MIN_CONFIDENCE, ge=0, le=1)
    beam: int = Field(default=4, ge=1, le=32)


class Offer(NamedTuple):
    """A draft, on its way to the guard."""

    text: str
    order: Order
    rule: str


@dataclass(frozen=True)
class Steered:
    """What `Paraphraser.pretrained` gives."""

    generator: Pretrained
    prompt: str
    guard: Guard = field(repr=False)
    threads: int

    @overload
    def paraphrase(self, sentences: Sentence, n: int = ..., **options: Any) -> Paraphrases: ...

    @overload
    def paraphrase(self, sentences: Iterable[Sentence], n: int = ..., **options: Any) -> list[Paraphrases]: ...

    def paraphrase(
        self,
        sentences: Sentence | Iterable[Sentence],
        n: int = 1,
        *,
        order: Sequence[int] | None = None,
        **options: Any,
    ) -> Paraphrases | list[Paraphrases]:
        """The best `n` distinct paraphrases of one sentence, or of each of many.

        `order` gives the noun phrases' new order, counted from 0. `options` are `min_confidence` and `beam`.
        """
        if isinstance(sentences, Sentence) or not isinstance(sentences, Iterable):
            return self.paraphrase([sentences], n, order=order, **options)[0]
        chosen, wanted = validated(SteeringOptions, {"n": n, **options}), refusals.checked_order(order)
        steer = partial(self._steer, beam=chosen.beam, order=wanted)
        return self._answers(as_list(sentences), chosen, wanted, steer, _why_no_plan)

    def unsteered(self, sentences: Sequence[Sentence], seed: int, **options: Any) -> list[Paraphrases]:
        """The study's peer. The model answers freely, once for each plan that steering would try, and at least once."""
        chosen = validated(SteeringOptions, options)
        return self._answers(sentences, chosen, None, partial(self._sample, seed=seed), lambda _: _NO_SAMPLE)

    @property
    def _cache(self) -> Cache:
        return self.guard.cache

    def _answers(
        self,
        given: Sequence[Sentence],
        options: SteeringOptions,
        order: Order | None,
        draft: Callable[[list[Tree]], list[list[Offer]]],
        why_no_draft: Callable[[Tree], str],
    ) -> list[Paraphrases]:
        from kugiri.paraphrase.generator.network import cpu_threads

        answers = {at: refusals.for_fault(sentence) for at, sentence in enumerate(given) if fault_in(sentence)}
        fitting = [at for at in range(len(given)) if at not in answers]
        with cpu_threads(self.threads), progress(label="paraphrasing", total=len(fitting), unit="sentence") as bar:
            for start in range(0, len(fitting), SENTENCES_IN_A_STEP):
                part = fitting[start : start + SENTENCES_IN_A_STEP]
                trees = dict(zip(part, self._trees([given[at] for at in part]), strict=True))
                for at, tree in list(trees.items()):
                    if reason := refusals.no_new_order(tree.sentence, order):
                        answers[at] = Paraphrases("", trees.pop(at).sentence.phrase_texts, (), reason)
                tried = list(trees.values())
                offers = draft(tried)
                for at, own, answer in zip(trees, offers, self._guarded(tried, offers, options), strict=True):
                    answers[at] = answer if own else replace(answer, reason=why_no_draft(trees[at]))
                bar.update(len(part))
        return [_cased_as(_plain(sentence), answers[at]) for at, sentence in enumerate(given)]

    def _trees(self, given: Sequence[Sentence]) -> list[Tree]:
        # The parser takes a word in capitals for a name.
        texts = [text.lower() if text.isupper() else text for text in map(_plain, given)]
        parses = self._cache.each(parse, texts, parser_version(), step=SENTENCES_IN_A_STEP)
        return [Tree(_marked(sentence, found), found) for sentence, found in zip(given, parses, strict=True)]

    def _steer(self, trees: list[Tree], beam: int, order: Order | None) -> list[list[Offer]]:
        from kugiri.paraphrase.steering.search import fill

        planned = [_planned(tree, order) for tree in trees]
        prompts = [self.prompt.replace("{}", tree.sentence.text) for tree in trees]
        requests = [(prompt, each.plan) for prompt, own in zip(prompts, planned, strict=True) for each in own]
        texts = iter(self._cache.each(fill, requests, self.generator, self.guard.device, beam, step=len(requests)))
        return [
            [Offer(_finished(next(texts), tree.sentence), each.order, each.name) for each in own]
            for tree, own in zip(trees, planned, strict=True)
        ]

    def _sample(self, trees: list[Tree], seed: int) -> list[list[Offer]]:
        from kugiri.paraphrase.steering.sampling import sample

        requests = [
            (self.prompt.replace("{}", tree.sentence.text), max(len(_planned(tree, None)), 1), 2 * tree.size + 8)
            for tree in trees
        ]
        found = self._cache.each(sample, requests, self.generator, self.guard.device, seed, step=len(requests))
        orders = (
            [(text, order_in(text, tree.sentence.phrase_texts)) for text in texts]
            for tree, texts in zip(trees, found, strict=True)
        )
        return [[Offer(text, new, "") for text, new in own if new and list(new) != sorted(new)] for own in orders]

    def _guarded(self, trees: list[Tree], offers: list[list[Offer]], options: SteeringOptions) -> list[Paraphrases]:
        whole = [
            list({offer.text: offer for offer in own if _is_whole(tree.sentence.text, offer.text)}.values())
            for tree, own in zip(trees, offers, strict=True)
        ]
        pairs = [(tree.sentence.text, offer.text) for tree, own in zip(trees, whole, strict=True) for offer in own]
        verdicts, answers = iter(self.guard.verdicts(pairs, options.min_confidence)), []
        for tree, own in zip(trees, whole, strict=True):
            judged = [(offer, next(verdicts)) for offer in own]
            good = [_candidate(*pair) for pair in judged if pair[1].confidence >= options.min_confidence]
            best = sorted(good, key=lambda candidate: -candidate.score)[: options.n]
            reason = "" if best else _why_none([verdict for _, verdict in judged], options)
            answers.append(Paraphrases("", tree.sentence.phrase_texts, tuple(best), reason))
        return answers


def _planned(tree: Tree, order: Order | None) -> list[Proposal]:
    if order is None:
        return [each for each in proposals(tree) if not objection(tree, each)]
    return [each for each in proposals(tree) if each.order == order] or list(filter(None, [in_order(tree, order)]))


def _plain(sentence: Sentence) -> str:
    return " ".join(composed(text_of(sentence)).split())


def _marked(given: Sentence, parsed: EnglishParse) -> Chunked:
    """The parse's tokens, with a user's own phrases if there are any."""
    if isinstance(given, str):
        return chunked(parsed)
    own, theirs = ([0, *accumulate(len(token.strip()) for token in it.tokens)] for it in (given, parsed))
    spans = [tuple(theirs.index(own[at]) for at in span if own[at] in theirs) for span in given.spans]
    return chunked(parsed._replace(chunks=tuple(span for span in spans if len(span) == 2)))


def _finished(text: str, sentence: Chunked) -> str:
    """Without the commas that a move has stranded, and opened and closed as the input is."""
    text = re.sub(r",\s*(?=[,.?!…]+(\s|$))", "", text).lstrip(", ")
    text = re.sub(r"(?<=\w\.)\.$", "", text)  # an abbreviation's stop closes the sentence too
    text = text if sentence.ending else text.removesuffix(".")
    if sentence.text[0].islower() and text.split()[0].lower() in f" {sentence.text} there according":
        return text[0].lower() + text[1:]
    return text


def _is_whole(given: str, text: str) -> bool:
    return text.lower() != given.lower() and not broken_mark(given, text)


def _candidate(offer: Offer, verdict: Verdict) -> Candidate:
    score = verdict.confidence + NEW_LINK_BONUS * (offer.rule in NEW_LINKS)
    return Candidate(
        offer.text,
        offer.order,
        score,
        verdict.entailment,
        verdict.log_probability,
        offer.rule,
        None,
        verdict.confidence,
    )


def _why_no_plan(tree: Tree) -> str:
    return next(filter(None, (objection(tree, each) for each in proposals(tree))), _NO_PLAN)


def _why_none(verdicts: Sequence[Verdict], options: SteeringOptions) -> str:
    if not verdicts:
        return "A rewrite would cut a quotation, an aside or a marked stretch."
    best = max(verdicts, key=lambda verdict: verdict.confidence)
    fault = "reads badly" if math.isnan(best.entailment) or best.entailment > 0.9 else "may change the meaning"
    return f"The best rewrite {fault}: its confidence is under min_confidence ({options.min_confidence})."


def _cased_as(text: str, answer: Paraphrases) -> Paraphrases:
    if not text.isupper():
        return replace(answer, sentence=answer.sentence or text)
    candidates = tuple(replace(candidate, text=candidate.text.upper()) for candidate in answer.candidates)
    return Paraphrases(text, tuple(phrase.upper() for phrase in answer.phrases), candidates, answer.reason)
