"""A translator as the files that Moses decodes with: the rules, the language model and `moses.ini`."""

import html
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from kugiri.errors import KugiriError
from kugiri.translation.japanese.tagging import Tag
from kugiri.translation.language_model.arpa import arpa_lines
from kugiri.translation.rules.grammar import Grammar
from kugiri.translation.rules.reordering import ORIENTATIONS
from kugiri.translation.rules.scoring import SCORES
from kugiri.translation.search.decoder import Decoder
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.vocabulary import FIRST_GAP, SECOND_GAP, unwritten, written

GAP = "[X][X]"
ESCAPES = str.maketrans({"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;"})
UNKNOWN_SCORE = -100  # what Moses' feature gives an unknown word
GLUE_RULES = [
    "<s> [X] ||| <s> [S] ||| 1 ||| ||| 0",
    "[X][S] </s> [X] ||| [X][S] </s> [S] ||| 1 ||| 0-0 ||| 0",
    f"[X][S] [X][X] [X] ||| [X][S] [X][X] [S] ||| {math.e} ||| 0-0 1-1 ||| 0",
]
NOT_IN_MOSES = ("free_tags", "blind_reordering", "soft_tags", "english_tags")


def escaped(token: str) -> str:
    """Moses reads some characters as markup, and has entities for them."""
    return written(token).translate(ESCAPES)


def unescaped(token: str) -> str:
    return unwritten(html.unescape(token))


def moses_files(
    decoder: Decoder, settings: TranslatorSettings, weights: Mapping[str, float], folder: Path
) -> dict[str, Iterable[str]]:
    """Each file's name and lines."""
    for name in NOT_IN_MOSES:
        if getattr(settings, name):
            raise KugiriError(f"Moses has nothing like {name}, so it cannot give these translations. Train without it.")
    if len(str(folder).split()) > 1:
        raise KugiriError(f"Moses cannot read a path with a space in it, such as {folder}. Choose another folder.")
    source_words, target_words = (
        list(map(escaped, side.tokens)) for side in (decoder.source_words, decoder.target_words)
    )
    hiero, tagged = settings.decoder == "hiero", bool(settings.tags) and settings.tags_are_tokens
    return {
        "rules": _rule_lines(decoder.grammar, source_words, target_words, hiero, tagged),
        **(
            {"glue": GLUE_RULES}
            if hiero
            else {"reordering": _reordering_lines(decoder.grammar, source_words, target_words)}
        ),
        "english.arpa": arpa_lines(decoder.model.ngrams, decoder.target_words, escaped),
        "moses.ini": _configuration(settings, weights, folder, tagged),
    }


def _sides(grammar: Grammar) -> Iterator[tuple[int, list[int], list[int]]]:
    for number in range(len(grammar.first_rule) - 1):
        source = grammar.sources.row(number).tolist()
        for rule in range(grammar.first_rule[number], grammar.first_rule[number + 1]):
            yield rule, source, grammar.targets.row(rule).tolist()


def _spelt(symbols: list[int], tokens: list[str]) -> str:
    return " ".join([tokens[symbol] if symbol >= 0 else GAP for symbol in symbols])


def _probabilities(logarithms: np.ndarray) -> str:
    return " ".join([f"{math.exp(value):.8g}" for value in logarithms.tolist()])


def _rule_lines(
    grammar: Grammar, source_words: list[str], target_words: list[str], hiero: bool, tagged: bool
) -> Iterator[str]:
    """With tags, a fifth score marks the rules that drop one. Moses would otherwise copy it into the English."""
    head, fifth = " [X]" * hiero, " 1" * tagged
    for rule, source, target in _sides(grammar):
        links = " ".join(
            [f"{source.index(gap)}-{target.index(gap)}" for gap in (FIRST_GAP, SECOND_GAP) if gap in source]
        )
        scores = _probabilities(grammar.scores[rule])
        sides = f"{_spelt(source, source_words)}{head} ||| {_spelt(target, target_words)}{head}"
        yield f"{sides} ||| {scores}{fifth} ||| {links}"
    for tag in Tag if tagged else ():
        yield f"{escaped(tag)}{head} |||{head} ||| 1 1 1 1 {math.e} |||"


def _reordering_lines(grammar: Grammar, source_words: list[str], target_words: list[str]) -> Iterator[str]:
    for rule, source, target in _sides(grammar):
        scores = _probabilities(grammar.orientations[rule])
        yield f"{_spelt(source, source_words)} ||| {_spelt(target, target_words)} ||| {scores}"


def _configuration(settings: TranslatorSettings, weights: Mapping[str, float], folder: Path, tagged: bool) -> list[str]:
    # Moses counts the dropping of a tag as a rule, and we do not.
    of_rules = [weights[name] for name in SCORES] + [weights["dropped tags"] - weights["rules"]] * tagged
    table = "PhraseDictionaryMemory input-factor=0 output-factor=0"
    features = {
        "UnknownWords": ("UnknownWordPenalty", [weights["unknown words"] / UNKNOWN_SCORE]),
        "Words": ("WordPenalty", [-weights["words"]]),
        "RuleCount": ("PhrasePenalty", [weights["rules"]]),
        "Rules": (
            f"{table} num-features={len(of_rules)} table-limit={settings.rule_limit} path={folder}/rules",
            of_rules,
        ),
        "English": (f"KENLM factor=0 path={folder}/english.arpa", [weights["language model"]]),
    }
    sections: dict[str, list[object]] = {"input-factors": [0]}
    if settings.decoder == "hiero":
        features["Glue"] = (f"{table} num-features=1 path={folder}/glue", [weights["glue"]])
        sections |= {"mapping": ["0 T 0", "1 T 1"], "search-algorithm": [3], "inputtype": [3], "non-terminals": ["X"]}
        sections |= {"max-chart-span": [settings.span, 1000], "cube-pruning-pop-limit": [settings.pop_limit]}
    else:
        turns = "LexicalReordering input-factor=0 output-factor=0 num-features=6 type=wbe-msd-bidirectional-fe-allff"
        features["Jumps"] = ("Distortion", [weights["distortion"]])
        features["Turns"] = (f"{turns} path={folder}/reordering", [weights[name] for name in ORIENTATIONS])
        sections |= {"mapping": ["0 T 0"], "stack": [settings.stack], "distortion-limit": [settings.distortion_limit]}
        sections |= {"max-phrase-length": [settings.max_words]}
    sections["feature"] = [f"{feature} name={name}" for name, (feature, _) in features.items()]
    sections["weight"] = [f"{name}= {' '.join(map(str, values))}" for name, (_, values) in features.items()]
    return [str(line) for name, lines in sections.items() for line in (f"[{name}]", *lines, "")]
