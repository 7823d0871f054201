"""The rules that a decoder may use on some sentences: the best few for each source side, and a few of its own."""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array, kernel
from kugiri.translation.hashing import ABSENT
from kugiri.translation.language_model.ngrams import LanguageModel, append, nothing, sentence_start
from kugiri.translation.rules.grammar import Grammar
from kugiri.translation.search.features import DROPPED_TAGS, GLUE, LANGUAGE_MODEL, RULES, UNKNOWN_WORDS, WORDS
from kugiri.translation.search.marks import GLUED, IN_PLACE, MOVED
from kugiri.translation.vocabulary import END, FIRST_GAP, SECOND_GAP, START, Rows, starts_of

# The decoders' own rules. Each is a group of one, so these number both the groups and the options.
# JOIN is Hiero's glue, and EXTEND adds a phrase in phrase-based search.
BEGIN, JOIN, EXTEND, FINISH, COPY, DROP = range(6)
BUILT_IN = 6
COPIED = -3  # on a target side: the source word itself
_BUILT_IN_TARGETS = Rows.of([[START], [FIRST_GAP, SECOND_GAP], [FIRST_GAP, SECOND_GAP], [FIRST_GAP, END], [COPIED], []])

# A target side is up to three pieces. Each is the fragment of some words, then the gap after them (0 for none).
LEFT, CLOSED, RIGHT, GAP = range(4)


class Options(NamedTuple):
    """Options come in groups that share a source side, best first."""

    first: Array  # (groups + 1,)
    rule: Array  # the number in the grammar, or ABSENT
    targets: Rows
    words: Array  # how many in the target
    pieces: Array  # (options, 3, 4)
    roles: Array  # (options, 2), of what fills the first and the second gap; see `marks`
    score: Array  # of all features but the language model
    language_model: Array  # of the pieces, each out of context


def choose_options(
    grammar: Grammar, model: LanguageModel, estimates: Array, sources: Array, weights: Array, limit: int
) -> Options:
    """`estimates` keeps each rule's language model score out of context, and holds 0 until that is first needed."""
    sizes = np.minimum(grammar.first_rule[sources + 1] - grammar.first_rule[sources], limit)
    first = starts_of(sizes)
    rules = np.empty(first[-1], np.int64)
    _choose(grammar, model, estimates, sources, weights, first, np.empty(len(rules)), rules)

    size = BUILT_IN + len(rules)
    options = Options(
        first=np.concatenate([np.arange(BUILT_IN), first + BUILT_IN]),
        rule=np.concatenate([np.full(BUILT_IN, ABSENT), rules]),
        targets=Rows.joined([_BUILT_IN_TARGETS, grammar.targets.take(rules)]),
        words=np.zeros(size, np.int8),
        pieces=np.zeros((size, 3, 4), np.int32),
        roles=np.full((size, 2), GLUED, np.int8),
        score=np.empty(size),
        language_model=np.zeros(size),
    )
    _cut_into_pieces(model, options)
    _weigh(grammar, sources, weights, options)
    options.score[:BUILT_IN] = option_features(grammar, options, np.arange(BUILT_IN), len(weights)) @ weights
    return options


def option_features(grammar: Grammar, options: Options, chosen: Array, size: int) -> Array:
    """A row for each chosen option, with the features that do not depend on where it is used."""
    features, learned = np.zeros((len(chosen), size)), chosen >= BUILT_IN
    features[learned, :LANGUAGE_MODEL] = grammar.scores[options.rule[chosen[learned]]]
    features[:, WORDS] = options.words[chosen]
    features[:, RULES] = learned | (chosen == JOIN) | (chosen == COPY)
    features[:, GLUE], features[:, UNKNOWN_WORDS] = chosen == JOIN, chosen == COPY
    features[:, DROPPED_TAGS] = chosen == DROP
    return features


@kernel
def _choose(
    grammar: Grammar,
    model: LanguageModel,
    estimates: Array,
    sources: Array,
    weights: Array,
    first: Array,
    scores: Array,
    out: Array,
) -> None:
    for group in range(sources.size):
        begin, stop = first[group], first[group + 1]
        filled = begin
        for rule in range(grammar.first_rule[sources[group]], grammar.first_rule[sources[group] + 1]):
            symbols = grammar.targets.values[grammar.targets.starts[rule] : grammar.targets.starts[rule + 1]]
            if estimates[rule] == 0:
                estimates[rule] = _estimate(model, symbols)
            score = weights[LANGUAGE_MODEL] * estimates[rule]
            for symbol in symbols:
                score += weights[WORDS] * (symbol >= 0)
            for feature in range(LANGUAGE_MODEL):
                score += weights[feature] * grammar.scores[rule, feature]
            place = filled
            while place > begin and scores[place - 1] < score:
                if place < stop:
                    scores[place], out[place] = scores[place - 1], out[place - 1]
                place -= 1
            if place < stop:
                scores[place], out[place] = score, rule
            filled = min(filled + 1, stop)


@kernel
def _estimate(model: LanguageModel, symbols: Array) -> float:
    fragment, total = nothing(), 0.0
    for symbol in symbols:
        if symbol < 0:
            fragment = nothing()
        else:
            fragment, score = append(model, fragment, np.int64(symbol))
            total += score
    return total


@kernel
def _cut_into_pieces(model: LanguageModel, options: Options) -> None:
    for option in range(options.rule.size):
        piece, fragment = 0, nothing()
        for k in range(options.targets.starts[option], options.targets.starts[option + 1]):
            symbol = np.int64(options.targets.values[k])
            if symbol in (FIRST_GAP, SECOND_GAP):
                options.pieces[option, piece, GAP] = symbol
                piece, fragment = piece + 1, nothing()
                continue
            if symbol == START:
                fragment = sentence_start(model)
            elif symbol != COPIED:
                fragment, score = append(model, fragment, symbol)
                options.language_model[option] += score
            options.words[option] += symbol != START and symbol != END
            row = options.pieces[option, piece]
            row[LEFT], row[CLOSED], row[RIGHT] = fragment


@kernel
def _weigh(grammar: Grammar, sources: Array, weights: Array, options: Options) -> None:
    """Give the learned options their scores and roles."""
    for group in range(sources.size):
        source = grammar.sources.values[
            grammar.sources.starts[sources[group]] : grammar.sources.starts[sources[group] + 1]
        ]
        for option in range(options.first[BUILT_IN + group], options.first[BUILT_IN + group + 1]):
            score = weights[WORDS] * options.words[option] + weights[RULES]
            for feature in range(LANGUAGE_MODEL):
                score += weights[feature] * grammar.scores[options.rule[option], feature]
            options.score[option] = score
            target = options.targets.values[options.targets.starts[option] : options.targets.starts[option + 1]]
            swapped = options.pieces[option, 0, GAP] == SECOND_GAP
            for gap in (FIRST_GAP, SECOND_GAP):
                leaves_an_edge = target[0] != source[0] == gap or target[-1] != source[-1] == gap
                reaches_an_edge = source[0] != target[0] == gap or source[-1] != target[-1] == gap
                options.roles[option, -1 - gap] = MOVED if swapped or (leaves_an_edge and reaches_an_edge) else IN_PLACE
