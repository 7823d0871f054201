"""What is known of a finished draft, as the numbers that its confidence is computed from."""

from kugiri.paraphrase import english
from kugiri.paraphrase.reordering.drafts import Draft


def features(draft: Draft, given_input: float, added_loss: float, roles: float) -> dict[str, float]:
    """`given_input` is its log probability in the search, and `added_loss` how much less probable it is by itself."""
    tree = draft.tree
    spans = draft.spans
    adjuncts = [part.spans[0] for part in draft.layout.adjuncts]
    displaced = [span for span, former in zip(spans, sorted(spans), strict=True) if span in adjuncts and span != former]
    has_pronoun = any(tree.text(span).lower() in english.PRONOUNS for span in spans)
    has_name = "NNP" in tree.tags[slice(*draft.layout.span)]
    return {
        "bias": 1,
        "surprise": -given_input,
        "added_loss": max(added_loss, 0),
        "length": tree.size / 10,
        "role_lost": roles < 1,
        "pronoun_moved": has_pronoun and draft.rule in ("passive", "active", "recipient"),
        "time_moved": any(map(tree.is_a_time, displaced)),
        "place_opens": draft.rule == "fronted" and tree.words[spans[1][0]] in english.PLACES,
        "has_pointer": any(
            pointers.intersection(tree.words[slice(*draft.layout.span)]) for pointers in english.POINTERS
        ),
        "name_relinked": has_name and draft.rule in ("possessive", "unpacked"),
        draft.rule: 1,
    }
