"""Labelling, fitting and the similarities, against the paper's equations in NumPy and SciPy."""

from itertools import permutations

import numpy as np
import pytest
from scipy.stats import norm

from kugiri._core.words import Mention
from kugiri.senses import SenseModel
from kugiri.senses.reading import matched_share, spelling_likeness
from kugiri.senses.relearning import divergences

SIZE, WINDOW, FLOOR = 6, 2, 0.3
pytestmark = pytest.mark.filterwarnings("ignore:.*λ")


def unit(vector):
    return vector / np.linalg.norm(vector)


class Slow:
    """Algorithm 1, over lists of sentences."""

    def __init__(self, lexicon):
        self.index, self.offsets = lexicon.vocabulary.index, lexicon.embedding.offsets
        self.global_, self.senses, self.centres = (array[:, :SIZE].astype(float) for array in lexicon.embedding[1:])

    def rows(self, word):
        return range(self.offsets[self.index[word]], self.offsets[self.index[word] + 1])

    def context(self, vectors, place):
        return np.mean([v for other, v in enumerate(vectors) if 0 < abs(other - place) <= WINDOW], axis=0)

    def cosines(self, sentence, place):
        context = self.context([self.global_[self.index[word]] for word in sentence], place)
        return np.array([unit(context) @ self.centres[row] for row in self.rows(sentence[place])])

    def by_centres(self, sentence):
        return [self.rows(word)[np.argmax(self.cosines(sentence, place))] for place, word in enumerate(sentence)]

    def fit(self, labelled):
        found = {}
        for labels in labelled:
            for place, label in enumerate(labels):
                found.setdefault(label, []).append(self.context(self.senses[labels], place))
        pooled = sum(len(c) * np.var(c, axis=0).mean() for c in found.values()) / sum(map(len, found.values()))
        self.fitted = {s: (np.mean(c, 0), np.sqrt(np.maximum(np.var(c, 0), FLOOR * pooled))) for s, c in found.items()}

    def densities(self, sentence, labels, place):
        context, rows = self.context(self.senses[labels], place), self.rows(sentence[place])
        return np.array([norm.pdf(context, *self.fitted[row]).prod() if row in self.fitted else 0 for row in rows])

    def again(self, sentence, labels):
        return [self.rows(w)[np.argmax(self.densities(sentence, labels, place))] for place, w in enumerate(sentence)]


@pytest.fixture(scope="module")
def corpus(two_topics):
    return two_topics[:120]


@pytest.fixture(scope="module")
def stages(corpus):
    found = []
    settings = {"dimensions": SIZE, "window": WINDOW, "variance_floor": FLOOR, "max_senses": 3, "min_count": 1}
    settings |= {"method": "paper", "epochs": 1, "learning_rate": 0.005}  # vectors still far apart, so labels move
    SenseModel.train(corpus, iterations=3, subsample=0, on_iteration=lambda *stage: found.append(stage), **settings)
    return found


def test_every_iteration_labels_the_corpus_as_algorithm_1_does(corpus, stages):
    slow = Slow(stages[0][0].lexicon)
    labelled = [slow.by_centres(sentence) for sentence in corpus]
    firsts = np.array([slow.rows(word)[0] for sentence in corpus for word in sentence])
    for _, choices in stages:
        np.testing.assert_array_equal(firsts + choices, np.concatenate(labelled))
        slow.fit(labelled)
        labelled = [slow.again(sentence, labels) for sentence, labels in zip(corpus, labelled, strict=True)]
    assert (stages[0][1] != stages[1][1]).any()


@pytest.mark.parametrize("iteration", [0, 1])
def test_the_similarities_are_equations_3_4_and_6(corpus, stages, iteration):
    model = stages[iteration][0]
    slow = Slow(model.lexicon)
    slow.fit([slow.by_centres(sentence) for sentence in corpus])
    sentences = ["river boat bank mud fish".split(), "loan cash debt bank clerk".split()]
    first = [slow.by_centres(sentence) for sentence in sentences]
    if iteration:
        weights = [slow.densities(s, labels, 2) for s, labels in zip(sentences, first, strict=True)]
        chosen = [slow.again(s, labels) for s, labels in zip(sentences, first, strict=True)]
    else:
        weights, chosen = [1 / (1 - slow.cosines(sentence, 2)) for sentence in sentences], first
    raw = sum(
        p * q * unit(slow.senses[i]) @ unit(slow.senses[j])
        for p, i in zip(weights[0], slow.rows("bank"), strict=True)
        for q, j in zip(weights[1], slow.rows("debt"), strict=True)
    )
    pair = "bank", sentences[0], "debt", sentences[1]
    assert model.word_similarity(*pair) == pytest.approx(raw / weights[0].sum() / weights[1].sum(), abs=1e-4)
    local = unit(slow.senses[chosen[0][2]]) @ unit(slow.senses[chosen[1][2]])
    assert model.word_similarity(*pair, measure="local_sim") == pytest.approx(local, abs=1e-5)
    left, right = (unit(slow.senses[labels].sum(axis=0)) for labels in chosen)
    assert model.sentence_similarity(*sentences) == pytest.approx(left @ right, abs=1e-5)
    if iteration:
        fields = {**vars(model.lexicon), "settings": model.lexicon.settings.model_copy(update={"normalised": False})}
        found = type(model.lexicon)(**fields).compare_words([tuple(Mention(s, 2) for s in sentences)])["avg_sim_c"]
        assert found[0] == pytest.approx(np.sign(raw) * np.log1p(abs(raw)), rel=1e-3)


def test_divergence_is_the_integral_that_defines_it(stages):
    old, new = stages[1][0].lexicon.gaussians, stages[2][0].lexicon.gaussians
    found = divergences(new, old, SIZE)
    sense, expected = int(np.nanargmax(found)), 0.0
    for d in range(SIZE):
        p, q = (norm(float(g.mean[sense, d]), float(g.precision[sense, d]) ** -0.5) for g in (new, old))
        x = np.linspace(*p.interval(1 - 1e-12), 4001)
        expected += np.trapezoid(p.pdf(x) * (p.logpdf(x) - q.logpdf(x)), x)
    assert found[sense] == pytest.approx(expected, rel=1e-3)
    assert expected > 0.01


def test_matching_is_the_best_of_all_matchings():
    generator = np.random.default_rng(0)
    likeness, left, right = generator.uniform(-1, 1, (3, 5)), generator.random(3), generator.random(5)
    best = max(
        sum(max(likeness[i, j], 0) * (left[i] + right[j]) for i, j in enumerate(order))
        for order in permutations(range(5), 3)
    )
    assert matched_share(likeness, left, right) == pytest.approx(best / (left.sum() + right.sum()))


def test_spelling_counts_shared_grams():
    # <ca cat at> <cat cat> against <ca cat ats ts> <cat cats ats>
    assert spelling_likeness(["cat"], ["cats", "cat", "dog"])[0] == pytest.approx([3 / 35**0.5, 1, 0])
