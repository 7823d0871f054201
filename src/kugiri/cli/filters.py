"""What `translate`, `label` and `paraphrase` answer to a line."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache, partial
from textwrap import indent
from typing import TYPE_CHECKING, Any

from kugiri._core.files import as_path
from kugiri._core.validation import check_names, validated
from kugiri._core.words import lacks_spaces, written_ends
from kugiri.cli.lines import Answerer, Reply, refusal

if TYPE_CHECKING:
    from kugiri.paraphrase import Paraphrases
    from kugiri.senses import Label, SenseModel
    from kugiri.translation import Translation, Translator

LONGEST_LABELLED = 100_000  # characters
UNSPLIT = "has no spaces between its words, so they are unknown. Split it, or train with --language ja."
CANDIDATE_FIELDS = ("text", "confidence", "order", "rule")


def translating(
    translator: "Translator", options: dict[str, Any], *, tokenized: bool, words: bool, n: int | None, explain: bool
) -> Answerer:
    from kugiri.translation.sentences import BadSentence
    from kugiri.translation.settings import SEARCH_SETTINGS

    def reply(found: Sequence["Translation"]) -> Reply:
        if not found[0].source:
            return Reply("")
        texts = [it.text for it in found] if words else translator.readable(it.text for it in found)
        if n:
            texts = [f"{it.score:.3f}\t{text}" for it, text in zip(found, texts, strict=True)]
        if explain:
            texts = [f"{text}\n{indent(it.explain(), '    ')}" for it, text in zip(found, texts, strict=True)]
        unknown = ", ".join(dict.fromkeys(found[0].unknown))
        remark = f"has unknown words, left as they are: {unknown}" if unknown else ""
        return Reply("\n".join([*texts, ""] if n or explain else texts), remark)

    def answer(lines: Sequence[str]) -> list[Reply]:
        try:
            return list(map(reply, translator.n_best(lines, n or 1, tokenized=tokenized, **options)))
        except BadSentence as error:
            if len(lines) == 1:
                return [refusal(error.fault)]
            middle = len(lines) // 2
            return [*answer(lines[:middle]), *answer(lines[middle:])]

    check_names(options, [*SEARCH_SETTINGS, "threads"], "setting of the search")
    translator.n_best([], 1, tokenized=tokenized, **options)  # a wrong option is named before any input is waited for
    return answer


def labelling(model: "SenseModel", *, as_json: bool) -> Answerer:
    wanted = None if as_json else model.ambiguous_words()

    def reply(line: str, labels: Sequence["Label"]) -> Reply:
        if len(line) > LONGEST_LABELLED:
            return refusal(f"has {len(line):,} characters, and the limit is {LONGEST_LABELLED:,}. Split it.")
        is_unsplit = model.language != "ja" and not line.isascii() and lacks_spaces([line])
        remark = UNSPLIT if is_unsplit else ""
        if as_json:
            return Reply(json.dumps({"text": line, "words": list(map(vars, labels))}, ensure_ascii=False), remark)
        return Reply(with_senses(line, labels, model.language), remark)

    def answer(lines: Sequence[str]) -> list[Reply]:
        readable = [line if len(line) <= LONGEST_LABELLED else "" for line in lines]
        return list(map(reply, lines, model.label_many(readable, only=wanted)))

    return answer


def with_senses(line: str, labels: Sequence["Label"], language: str = "en") -> str:
    """The line with the sense after each word that has several. No mark goes inside a written word or an address."""
    labels = [label for label in labels if label.sense is not None and len(label.probabilities) > 1]
    if not labels:
        return line
    pieces = []
    done = 0
    for label, end in zip(labels, written_ends(line, [(it.start, it.end) for it in labels], language), strict=True):
        if end is not None and end > done:
            # Japanese has no space to end the mark, and a name or a digit would run into the next word.
            pieces.append(f"{line[done:end]}#{label.name or label.sense}{' ' if language == 'ja' else ''}")
            done = end
    return "".join(pieces) + line[done:]


def paraphrasing(
    model: str | None, order: str | None, machine: dict[str, Any], *, as_json: bool, **options: Any
) -> tuple[Answerer, list[bool]]:
    """With a list that notes, for each sentence, whether it was answered. A `model` that is a file is a saved one.

    The options are checked before any model is downloaded.
    """
    from kugiri.paraphrase import Paraphraser, Paraphrases
    from kugiri.paraphrase.refusals import checked_order
    from kugiri.paraphrase.reordering.prompted import GENERATOR
    from kugiri.paraphrase.settings import RewriteSettings

    words = None if order is None else order.strip("[]").replace(",", " ").split()
    wanted = checked_order(words and [int(word) if word.isdecimal() else word for word in words])
    given = {name: value for name, value in options.items() if value is not None}
    validated(RewriteSettings, given)
    name = model or GENERATOR
    is_saved = as_path(name).is_file() or name.endswith(".npz")
    opened: Any = cache(partial(Paraphraser.load if is_saved else Paraphraser.pretrained, name, **machine))
    answered: list[bool] = []

    def reply(line: str) -> Reply:
        found = Paraphrases("", (), (), "It is empty.")
        if line.strip():
            found = opened().paraphrase(line, order=wanted, **given)
            answered.append(bool(found.best))
        return _paraphrase_reply(line, found, as_json)

    return lambda lines: list(map(reply, lines)), answered


def _paraphrase_reply(line: str, found: "Paraphrases", as_json: bool) -> Reply:
    from kugiri.paraphrase.phrases import fault_in

    text = found.best or ""
    if as_json:
        candidates = [{name: getattr(each, name) for name in CANDIDATE_FIELDS} for each in found.candidates]
        text = json.dumps(asdict(found) | {"candidates": candidates}, ensure_ascii=False)
    fault = fault_in(line)
    return Reply(text, fault, failed=bool(fault))
