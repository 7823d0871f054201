"""Why a sentence gets no paraphrase, in the cases that every method shares."""

from collections.abc import Iterable
from numbers import Integral

from kugiri.errors import KugiriError
from kugiri.paraphrase.orders import Order
from kugiri.paraphrase.sentences import Chunked
from kugiri.paraphrase.settings import MAX_PHRASES


def no_new_order(sentence: Chunked, order: Order | None = None) -> str:
    """Empty if the sentence has a new order, and `order`, if given, is one."""
    count, phrases = len(sentence.spans), sentence.phrases
    if count < 2:
        return f"It has {'one' if count else 'no'} noun phrase, and a new order needs two."
    if count > MAX_PHRASES:
        return f"It has {count} noun phrases, and the limit is {MAX_PHRASES}. Split it."
    if len(set(phrases)) == 1:
        return "Its noun phrases are all the same, so no order is new."
    if order is not None and len(order) != count:
        numbered = ", ".join(f'{at} "{text}"' for at, text in enumerate(sentence.phrase_texts))
        return f"The order has {len(order)} numbers, and the sentence has {count} noun phrases: {numbered}."
    return "That is the sentence's own order." if order and tuple(phrases[at] for at in order) == phrases else ""


def checked_order(order: object) -> Order | None:
    if order is None:
        return None
    numbers = list(order) if isinstance(order, Iterable) else []
    if not numbers or not all(isinstance(at, Integral) for at in numbers) or sorted(numbers) != [*range(len(numbers))]:
        raise KugiriError(f"order cannot be {order!r:.60}. Give each phrase's number once, from 0, as in [2, 0, 1].")
    return tuple(map(int, numbers))
