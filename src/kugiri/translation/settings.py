"""The settings of a translation system."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

from kugiri._core.validation import validated

MAX_WORDS = 200  # in a sentence, on either side, tags apart
MAX_CHARACTERS = 2000  # checked first, so that a whole document on one line is refused before it is parsed
TUNING_SETTINGS = ("tuning_rounds", "patience", "n_best")
SEARCH_SETTINGS = ("span", "pop_limit", "rule_limit", "stack", "distortion_limit")  # these can change after training
Language = Annotated[str, StringConstraints(to_lower=True, pattern="^[A-Za-z]{2,3}$")]  # such as de


class ModelSettings(BaseModel):
    """The defaults are the paper's where its tables reveal them, and otherwise those of Moses."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    tags: list[Literal["NP", "VP"]] = []  # the kinds of phrase to tag in the Japanese
    tag_penalty: float = Field(default=100.0, ge=0)  # for a tag that no rule covers; an unknown word pays 100

    max_phrase: int = Field(default=10, ge=1, le=30)  # tokens on either side of an initial phrase
    max_words: int = Field(default=10, ge=1, le=30)  # source tokens in a rule without gaps
    max_symbols: int = Field(default=5, ge=2, le=10)  # source tokens and gaps in a rule with gaps
    max_gaps: int = Field(default=2, ge=0, le=2)
    min_gap: int = Field(default=2, ge=1, lt=2**31)  # source tokens that a gap replaces in extraction

    order: int = Field(default=5, ge=2, le=8)  # of the language model

    span: int = Field(default=10, ge=1, le=50)  # source tokens that one rule may cover in the decoder
    pop_limit: int = Field(default=100, ge=1, le=5000)  # items built for each span
    rule_limit: int = Field(default=20, ge=1, le=5000)  # translations tried for each source side
    stack: int = Field(default=200, ge=1, le=5000)  # phrase-based: hypotheses kept for each number of tokens covered
    distortion_limit: int = Field(default=6, ge=0, le=30)  # phrase-based: the longest jump, in tokens

    tuning_rounds: int = Field(default=8, ge=0)
    patience: int | None = Field(default=None, ge=1)  # tuning stops early, once so many rounds have left BLEU flat
    n_best: int = Field(default=100, ge=2, le=1000)  # translations of each sentence that a round of tuning adds


class TranslatorSettings(ModelSettings):
    """Those, and the languages and the choice among methods. The defaults are the paper's, but for `prune`."""

    source: Language = "ja"
    target: Language = "en"
    aligner: Literal["eflomal", "fast_align"] = "eflomal"
    decoder: Literal["hiero", "phrase-based"] = "hiero"
    prune: bool = True  # a large grammar loses the rules that are least likely to be used; see `rules.pruning`

    phrases: Literal["runs", "longest", "nested"] = "runs"  # which spans are phrases; the paper's are runs
    random_tags: bool = False  # move each sentence's phrases to random places
    free_tags: bool = False  # tags count against no limit of length
    blind_reordering: bool = False  # phrase-based: the model of which phrases swap does not see the tags
    matched_tags: bool = False  # drop the rules that hold a tag without its partner
    english_tags: bool = False  # carry the tags over to the English in training
    soft_tags: bool = False  # the phrases are features of the decoder, and no token is added
    preorder: bool = False  # the phrases are moved into English order before translation, and no token is added

    @property
    def tags_are_tokens(self) -> bool:
        return not (self.soft_tags or self.preorder)

    @property
    def reach(self) -> int:
        """The most source tokens that one rule may cover."""
        return self.span if self.decoder == "hiero" else self.max_words

    @field_validator("tags", mode="before")
    @classmethod
    def _one_tag_as_a_list(cls, tags: Any) -> Any:
        return [tags] if isinstance(tags, str) else tags

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.source != "ja" and (self.tags or self.preorder):
            raise ValueError('tags and preorder need a parse of Japanese. Leave them out, or set source="ja".')
        for name in ("random_tags", "free_tags", "blind_reordering", "matched_tags", "english_tags", "soft_tags"):
            if getattr(self, name) and not self.tags:
                raise ValueError(f'{name} does nothing without phrases. Set tags too, as in tags=["NP", "VP"].')
        if self.phrases != "runs" and not self.tags:
            raise ValueError(f'phrases="{self.phrases}" does nothing without tags. Set tags=["NP", "VP"] too.')
        for name in ("free_tags", "blind_reordering", "matched_tags", "english_tags"):
            if getattr(self, name) and not self.tags_are_tokens:
                raise ValueError(f"{name} is about tag tokens, and soft_tags and preorder add none. Set only one.")
        if self.soft_tags and self.preorder:
            raise ValueError("soft_tags and preorder are two uses of the phrases. Set only one.")
        if self.phrases == "nested" and self.tags_are_tokens:
            raise ValueError("Nested phrases cannot be written as tag tokens. Set preorder or soft_tags too.")
        if self.decoder == "phrase-based" and self.soft_tags:
            raise ValueError("The phrase-based decoder has no soft_tags. Use hiero.")
        if self.blind_reordering and (self.decoder == "hiero" or self.english_tags):
            raise ValueError('blind_reordering needs decoder="phrase-based", and no english_tags.')
        return self

    def but(self, **changes: Any) -> Self:
        """A checked copy with some settings changed."""
        return validated(type(self), {**self.model_dump(), **changes})
