"""Small corpora for the tests, and a reader of exported rules."""

from hypothesis import strategies as st

from kugiri.translation import Translator


@st.composite
def aligned_pairs(draw, longest=6):
    source = draw(st.lists(st.sampled_from("あいう"), min_size=1, max_size=longest))
    target = draw(st.lists(st.sampled_from("abc"), min_size=1, max_size=longest))
    # At most one link from most words, or few spans would be phrases.
    places = draw(st.permutations(range(max(len(source), len(target)))))
    links = {
        (i, j) for i, j in enumerate(places) if i < len(source) and j < len(target) and draw(st.integers(0, 3)) < 3
    }
    links |= draw(st.sets(st.tuples(st.integers(0, len(source) - 1), st.integers(0, len(target) - 1)), max_size=1))
    return source, target, sorted(links)


def corpora(longest=6):
    """Each ends in a pair that is sure to give a rule."""
    return st.lists(aligned_pairs(longest), min_size=1, max_size=4).map(
        lambda pairs: [*pairs, (["あ"], ["a"], [(0, 0)])]
    )


def trained(corpus, **settings):
    pairs = [(" ".join(source), " ".join(target)) for source, target, _ in corpus]
    alignment = [" ".join(f"{i}-{j}" for i, j in links) for *_, links in corpus]
    return Translator.train(pairs, tokenized=True, alignment=alignment, **settings)


def exported_rules(translator, folder):
    translator.write_rules(folder / "rules", force=True)
    fields = [line.split(" ||| ") for line in (folder / "rules").read_text(encoding="utf-8").splitlines()]
    rules = {
        (tuple(f.split()), tuple(e.split())): [*map(float, scores.split()), float(n)] for f, e, scores, n in fields
    }
    assert len(rules) == len(fields) == translator.report.rules
    return rules
