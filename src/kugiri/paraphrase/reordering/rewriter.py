"""`paraphrase`, for either language model: from what a user gives to the answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

from kugiri._core.progress import progress
from kugiri._core.text import composed
from kugiri._core.validation import as_list, validated
from kugiri.cache import NO_CACHE, Cache
from kugiri.paraphrase import refusals
from kugiri.paraphrase.candidates import Candidate, Paraphrases
from kugiri.paraphrase.orders import Order
from kugiri.paraphrase.phrases import Sentence, fault_in, find_phrases, text_of
from kugiri.paraphrase.reordering.confidence import PRETRAINED, TRAINED, confidence
from kugiri.paraphrase.reordering.evidence import Evidence, LanguageModel, drafted
from kugiri.paraphrase.reordering.thesaurus import Thesaurus, checked, with_synonyms
from kugiri.paraphrase.reordering.trained import TrainedModel, marked_like
from kugiri.paraphrase.sentences import Chunked
from kugiri.paraphrase.settings import RewriteSettings

ONLY_MOVES = ("fronted", "deferred", "moved", "exchanged", "apposed", "equated", "reported")
NEW_FORM_BONUS = 0.25  # of confidence: a new voice or link is worth more than a phrase that only moves
# A heading's or a list item's mark, the sentence, and footnotes' numbers or emoji.
_FRAMED = re.compile(
    r"((?:(?:[#>*+•–—-]+|\d+[.)]) )*)(.*?)((?: ?(?:\[\d+\]|[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f]))*)"
)


@dataclass(frozen=True)
class Rewriter:
    """What `Paraphraser.pretrained` gives."""

    model: LanguageModel
    threads: int
    cache: Cache = NO_CACHE

    @overload
    def paraphrase(self, sentences: Sentence, n: int = ..., **options: Any) -> Paraphrases: ...

    @overload
    def paraphrase(self, sentences: Iterable[Sentence], n: int = ..., **options: Any) -> list[Paraphrases]: ...

    def paraphrase(
        self,
        sentences: Sentence | Iterable[Sentence],
        n: int = 1,
        *,
        thesaurus: Thesaurus | None = None,
        order: Sequence[int] | None = None,
        **options: Any,
    ) -> Paraphrases | list[Paraphrases]:
        """The best `n` distinct paraphrases of one sentence, or of each of many. See `Paraphraser.paraphrase`."""
        from kugiri.paraphrase.generator.network import cpu_threads

        if isinstance(sentences, Sentence) or not isinstance(sentences, Iterable):
            return self.paraphrase([sentences], n, thesaurus=thesaurus, order=order, **options)[0]
        synonyms = checked(thesaurus)
        wanted = refusals.checked_order(order)
        settings = validated(RewriteSettings, {"n": n, **options})
        given = as_list(sentences)
        faults = list(map(fault_in, given))
        with cpu_threads(self.threads):
            return [
                Paraphrases(text_of(it), (), (), f"It {fault}")
                if fault
                else self._framed(it, settings, synonyms, wanted)
                for it, fault in zip(progress(given, label="paraphrasing", unit="sentence"), faults, strict=True)
            ]

    def _framed(
        self, given: Sentence, settings: RewriteSettings, thesaurus: Thesaurus, order: Order | None
    ) -> Paraphrases:
        """The search sees neither the marks around a sentence, nor a sentence all in capitals."""
        text = " ".join(composed(text_of(given)).split())
        lead, body, tail = _FRAMED.fullmatch(text).groups()  # type: ignore[union-attr]
        is_shouted = text.isupper()
        if isinstance(given, str) or (given.parse and (is_shouted or body != text)):
            (given,) = find_phrases([body.capitalize() if is_shouted else body])
        else:
            lead = tail = ""

        def cased(words: str) -> str:
            return words.upper() if is_shouted else words

        candidates, reason = self._candidates(given, settings, order)
        texts = (with_synonyms(given, it.text, thesaurus, self.model.accepts) for it in candidates)
        framed = [replace(it, text=lead + cased(new) + tail) for it, new in zip(candidates, texts, strict=True)]
        return Paraphrases(text, tuple(map(cased, given.phrase_texts)), tuple(framed), "" if framed else reason)

    def _candidates(
        self, sentence: Chunked, settings: RewriteSettings, order: Order | None
    ) -> tuple[list[Candidate], str]:
        """With the reason, should there be none."""
        reason = refusals.no_new_order(sentence, order)
        if reason and (order or len(sentence.spans) != 1):  # one phrase may still change its form, or pass a date
            return [], reason
        beam = min(settings.beam, settings.max_orders)
        found = self.cache.call(drafted, sentence, sentence.parse, self.model, beam, order)
        every = sorted((self._candidate(sentence, it) for it in found.drafts), key=lambda it: -it.score)
        sure = [it for it in every if (it.confidence or 0) >= settings.min_confidence]
        good = [it for it in sure if (it.roles or 0) >= settings.min_roles]
        if sure:
            reason = f"No rewrite keeps as many of its roles as min_roles ({settings.min_roles}) asks."
        elif every:
            reason = (
                f"The best rewrite may be stilted or wrong: it is under min_confidence ({settings.min_confidence})."
            )
        return good[: settings.n], reason or found.objection or "Its parts make no likely sentence in a new order."

    def _candidate(self, sentence: Chunked, draft: Evidence) -> Candidate:
        similarity = draft.roles
        chance = confidence(draft.features, TRAINED if isinstance(self.model, TrainedModel) else PRETRAINED)
        if isinstance(self.model, TrainedModel):
            given, written = self.model.models.ranker.embed([sentence.words, marked_like(sentence, draft.text).words])
            similarity = float(given @ written)
        score = chance + NEW_FORM_BONUS * (draft.rule not in ONLY_MOVES)
        return Candidate(
            draft.text, draft.order, score, similarity, draft.log_probability, draft.rule, draft.roles, chance
        )
