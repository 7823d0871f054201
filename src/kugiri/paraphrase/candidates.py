"""What a paraphraser gives back."""

from dataclasses import dataclass

from kugiri.paraphrase.orders import Order


@dataclass(frozen=True, slots=True)
class Candidate:
    """One paraphrase, with the order of its phrases and what it is ranked by."""

    text: str
    order: Order  # the input's phrases, counted from 0, as they now stand
    score: float  # what it is ranked by: higher is better
    similarity: float  # to the input: the Sent2Vec cosine or, from a pretrained model, the same as `roles`
    log_probability: float  # in nats, under the language model
    rule: str = ""  # what has changed, such as "passive"; empty for the paper's method
    roles: float | None = None  # the share of the input's roles that it keeps; None for the paper's method
    confidence: float | None = None  # the chance that it is a good paraphrase; None for the paper's method


@dataclass(frozen=True)
class Paraphrases:
    """One sentence's paraphrases, the best first. Where there are none, `reason` says why."""

    sentence: str
    phrases: tuple[str, ...]  # what a candidate's `order` counts
    candidates: tuple[Candidate, ...]
    reason: str = ""

    @property
    def best(self) -> str | None:
        return self.candidates[0].text if self.candidates else None
