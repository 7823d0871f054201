from kugiri.display.outputs import direction, listed
from kugiri.evaluation import Results
from kugiri.studies.embeddings.chapter import has_collapsed
from kugiri.studies.embeddings.settings import LEARNED
from kugiri.studies.front import tags
from kugiri.studies.registry import design
from kugiri.studies.sts.chapter import improved_by_set
from kugiri.studies.tagged_mt.chapter import by_corpus
from kugiri.studies.tagged_mt.experiments import was_cut_short


def test_each_corpus_is_worded_by_where_its_interval_lies():
    ends = {"sample": (-3, -1), "kyoto-long": (-1, 2), "tatoeba-simple": (-2, -1)}
    rows = [{"dataset": d, "metric": "bleu", "value": (a + b) / 2, "low": a, "high": b} for d, (a, b) in ends.items()]
    assert by_corpus(Results("tagged_mt"), rows, "help", "harm", "tie") == (
        "harm on the sample (−2.00) and simple sentences (−1.50), and tie on long sentences (+0.50)"
    )


def test_under_thirty_items_no_system_is_ahead():
    assert [direction({"low": 1, "high": 2, "scored": size}, "ahead", "behind", "") for size in (29, 30)] == [
        "",
        "ahead",
    ]


def test_names_are_listed_as_in_a_sentence():
    assert [listed(list("abc"[:length])) for length in range(4)] == ["", "a", "a and b", "a, b and c"]


def test_no_published_comparison_of_tools_rests_on_a_collapsed_baseline():
    words, sentences = (design(name).load("published") for name in ("senses", "sts"))
    (peer,) = (system for system in words.provenance["wsi"]["systems"] if system["name"] == "relearned-1")
    assert peer["settings"].items() >= LEARNED.items()
    assert has_collapsed(sentences, "large") and "re-learned" not in improved_by_set(sentences).alt
    sentences.tables["collapse"] = sentences.collapse.assign(one_way=0.1)
    assert "re-learned once" in improved_by_set(sentences).alt


def test_the_front_page_gives_the_loss_at_every_limit_on_jumps():
    results = design("tagged_mt").load("published")
    losses = results.rows("claims", claim="T6").effect.dropna()
    assert len(losses) == 2 and all(f"{-loss:.2f}" in tags.found(results) for loss in losses)


def test_a_tuning_is_cut_short_only_if_it_still_gains_in_its_last_round():
    assert was_cut_short([10, 11, 12, 13], rounds=3, patience=2)
    assert not was_cut_short([10, 13, 13, 13], rounds=3, patience=2)
    assert not was_cut_short([10, 11, 12], rounds=3, patience=2)
