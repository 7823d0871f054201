"""The improved method: rewrite the input from its own words, check the roles, and let the generator choose."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from kugiri.paraphrase.candidates import Candidate
from kugiri.paraphrase.generator.network import Network
from kugiri.paraphrase.generator.vocabulary import Actions
from kugiri.paraphrase.orders import Order
from kugiri.paraphrase.rewriting.clauses import read
from kugiri.paraphrase.rewriting.lexicon import Usage
from kugiri.paraphrase.rewriting.rewrites import RESTRUCTURINGS, rewrites
from kugiri.paraphrase.rewriting.roles import Fact, agreement, facts
from kugiri.paraphrase.rewriting.thesaurus import Thesaurus, replaced
from kugiri.paraphrase.rewriting.units import NEW, Units, as_chunked, mended, units_of, written
from kugiri.paraphrase.sent2vec import Sent2Vec
from kugiri.paraphrase.sentences import Chunked

# Chosen on development captions. The score's unit is the generator's nats for each action.
OPENING_WEIGHT = 0.5
# Captions seldom use the passive, so the generator alone would pass it over.
BONUSES = {**dict.fromkeys(RESTRUCTURINGS, 2.0), "passive": 3.0}


@dataclass(frozen=True)
class Rewriter:
    network: Network
    vocabulary: Actions
    ranker: Sent2Vec
    lexicon: Usage

    def roles_kept(self, given: Chunked, offered: Chunked) -> float:
        return agreement(*(self._facts(units_of(mended(sentence, self.lexicon))) for sentence in (given, offered)))

    def rewrite(self, sentence: Chunked, max_orders: int, thesaurus: Thesaurus) -> list[Candidate]:
        """The distinct rewrites of a mended sentence: first by the roles that they keep, and then by score."""
        units = units_of(sentence)
        clause = read(units, self.lexicon)
        if clause is None:
            return []
        offers: dict[tuple[str, ...], tuple[str, Units]] = {}
        orders: set[Order] = set()
        for rule, offer in rewrites(clause, self.lexicon):
            order = _order(offer)
            is_new = [sentence.phrases[at] for at in order] != [sentence.phrases[at] for at in sorted(order)]
            if is_new and (order in orders or len(orders) < max_orders):
                orders.add(order)
                offers.setdefault(as_chunked(offer).words, (rule, offer))
        if not offers:
            return []

        given = facts(clause, self.lexicon)
        similarities = self.ranker.embed(offers) @ self.ranker.embed([sentence.words])[0]
        losses = self._losses([offer for _, offer in offers.values()])
        candidates = []
        for (rule, offer), similarity, loss in zip(offers.values(), similarities.tolist(), losses, strict=True):
            roles = agreement(given, self._facts(offer))
            text = written(sentence, [replaced(unit, sentence, thesaurus, self.ranker) for unit in offer])
            score = self._score(rule, offer, loss)
            candidates.append(Candidate(text, _order(offer), score, similarity, -sum(loss), rule, roles))
        return sorted(candidates, key=lambda candidate: (-(candidate.roles or 0), -candidate.score))

    def _score(self, rule: str, offer: Units, losses: Sequence[float]) -> float:
        """The generator judges the joining words. It is given the order, so the counts judge which noun comes first."""
        score = -sum(losses) / len(losses) + BONUSES.get(rule, 0)
        clause = read(offer, self.lexicon)
        return score + OPENING_WEIGHT * math.log(self.lexicon.opening(clause.subject[0].head if clause else ""))

    def _facts(self, units: Units) -> set[Fact]:
        clause = read(units, self.lexicon)
        return facts(clause, self.lexicon) if clause else set()

    @torch.no_grad()
    def _losses(self, offers: Sequence[Units]) -> list[list[float]]:
        examples = [self.vocabulary.example(as_chunked(offer)) for offer in offers]
        return [part.tolist() for part in self.network.losses(examples).split([len(e.actions) for e in examples])]


def _order(units: Units) -> Order:
    return tuple(unit.phrase for unit in units if unit.phrase is not None and unit.phrase != NEW)
