"""From a sentence to its finished drafts, each with what is known of it. This is the costly step, and is cached."""

from typing import NamedTuple

from kugiri.paraphrase.orders import Order
from kugiri.paraphrase.parsing import EnglishParse
from kugiri.paraphrase.phrases import find_phrases
from kugiri.paraphrase.reordering.drafts import Draft, empty_drafts
from kugiri.paraphrase.reordering.features import features
from kugiri.paraphrase.reordering.objections import objection
from kugiri.paraphrase.reordering.prompted import PromptedModel
from kugiri.paraphrase.reordering.search import search
from kugiri.paraphrase.reordering.trained import TrainedModel, marked_like
from kugiri.paraphrase.reordering.trees import Tree
from kugiri.paraphrase.sentences import Chunked

LanguageModel = PromptedModel | TrainedModel


class Evidence(NamedTuple):
    text: str
    order: Order
    rule: str
    log_probability: float  # of the text by itself
    roles: float  # the share of the input's that it keeps, when it is parsed anew
    features: dict[str, float]  # what its confidence is computed from


class Drafted(NamedTuple):
    drafts: list[Evidence]
    objection: str  # to a draft that was not tried


def drafted(
    sentence: Chunked, parse: EnglishParse | None, model: LanguageModel, beam: int, order: Order | None
) -> Drafted:
    """A sentence comes with its parse, since that is no part of a `Chunked`'s key in the cache."""
    tree = Tree(sentence)
    objections = []

    def allows(draft: Draft) -> bool:
        if order is not None:  # whoever names the order has judged it
            return draft.can_have(order)
        objections.append(objection(draft))
        return not objections[-1]

    found = search(empty_drafts(tree), model.scorer(sentence), beam, allows)
    finalists = {it.draft.text(whole=True): it for it in reversed(found[:beam])}
    finalists.pop(sentence.text, None)
    drafts = []
    if finalists:
        given, *scores = model.log_probabilities(sentence, [sentence.text, *finalists])
        parsed = find_phrases(finalists) if parse else [marked_like(sentence, text) for text in finalists]
        for (text, (seeing, draft)), alone, rewrite in zip(finalists.items(), scores, parsed, strict=True):
            roles = tree.roles_kept(Tree(rewrite))
            drafts.append(
                Evidence(text, draft.order, draft.rule, alone, roles, features(draft, seeing, given - alone, roles))
            )
    return Drafted(drafts[::-1], next(filter(None, objections), ""))
