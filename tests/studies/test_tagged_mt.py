import numpy as np
import pandas as pd
import pytest
import sacrebleu

import kugiri
from kugiri import display
from kugiri.cache import NO_CACHE, Cache
from kugiri.data.parallel import SAMPLE_FOLDER, read_parallel
from kugiri.data.parallel_splits import all_keys, count_clauses, split_kyoto, split_tatoeba
from kugiri.errors import KugiriError
from kugiri.evaluation import ItemSet, Run
from kugiri.evaluation.overlap import ribes
from kugiri.studies.tagged_mt import STUDY, export_sheet, transformer
from kugiri.studies.tagged_mt.corpora import _drawn, read_corpus
from kugiri.studies.tagged_mt.examples import example_parses
from kugiri.studies.tagged_mt.settings import NEURAL
from kugiri.translation import Translator
from kugiri.translation.japanese import parsing
from tests.reports import report_of

WITHOUT_MOSES = [name for name in STUDY.experiments if name != "through_moses"]


def execute(folder, **parameters):
    return kugiri.study("tagged_mt", profile="sample", out_dir=folder, tuning_rounds=1, **parameters).run()


def corpus(**parameters):
    settings = STUDY.configure({"profile": "sample", "tokenized": True, "systems": "baseline", **parameters})
    return read_corpus(Run(settings, NO_CACHE), "", parsed=False)


def write(stem, pairs):
    for side, language in enumerate(("ja", "en")):
        stem.with_suffix(f".{language}").write_text("".join(f"{pair[side]}\n" for pair in pairs), encoding="utf-8")
    return str(stem)


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_ginza", "parser_version"):
            patch.setattr(parsing, name, lambda: pytest.fail("The sample must run without GiNZA."))
        return execute(tmp_path_factory.mktemp("run"), seeds=[1, 2], experiments=WITHOUT_MOSES)


def test_the_metrics_are_sacrebleus_on_the_outputs(records):
    for row in (
        records.rows("metrics", metric=["bleu", "chrf"]).query("~variant.str.startswith('tuning set')").itertuples()
    ):
        key = {"experiment": row.experiment, "split": row.split}
        outputs = list(
            records.rows("items/outputs", variant=row.variant, system=row.system, seed=row.seed, **key).output
        )
        references = [list(records.rows("items/inputs", **key).en)]
        metric = sacrebleu.BLEU(tokenize="none", force=True) if row.metric == "bleu" else sacrebleu.CHRF()
        assert row.value == pytest.approx(metric.corpus_score(outputs, references).score)
        assert row.low < row.value < row.high or row.system in NEURAL  # ten steps may score nothing
    assert set(records.metrics.system) > set(STUDY.systems)
    assert set(records.rows("metrics", experiment="proposals").split) == {"dev"}


def test_the_claims_follow_from_the_records(records):
    claims = records.claims.set_index("claim")
    assert list(claims.index[claims.verdict == "untested"]) == ["T2"]

    def lead(experiment, one, other, variant=""):
        rows = records.rows("metrics", experiment=experiment, variant=variant, metric="bleu")
        return rows[rows.system == one].value.mean() - rows[rows.system == other].value.mean()

    expected = {
        "T1": lead("main", "tagged", "baseline"),
        "T4": lead("span", "baseline", "tagged", "span=10") - lead("span", "baseline", "tagged", "span=14"),
        "T5": lead("tag_sets", "tagged", "NP alone"),
    }
    t6 = [lead("phrase_based", "tagged", "baseline", variant) for variant in ("", "distortion_limit=20")]
    assert list(claims.part["T6"]) == ["", "jumps of 6", "jumps of 20"]
    assert list(claims.effect["T6"])[1:] == pytest.approx(t6, abs=1e-5)
    assert set(records.rows("reasons", claim=["T1", "T6"]).reason) == {"tuning was still gaining when it stopped"}
    assert dict(claims.effect[list(expected)]) == pytest.approx(expected, abs=1e-5)
    for row in records.rows("gains", metric="bleu").itertuples():
        assert row.value == pytest.approx(lead(row.experiment, row.system, row.baseline, row.variant), abs=1e-5)
    dropped = records.rows("usage", experiment="controls").groupby("system").dropped_tags.mean()
    assert dropped["tagged"] < dropped["no charge"]
    usage = records.rows("usage", experiment="main", system="tagged")
    assert claims.effect["T3"] == pytest.approx(100 * (usage.ill_formed_rules / usage.rules).mean())
    assert not records.rows("usage", system="baseline").tags.any()


def test_every_row_of_a_comparison_has_the_same_seeds(records):
    rows = records.rows("metrics", split="test")
    seeds = rows.groupby(["experiment", "variant", "system"]).seed.agg(frozenset)
    assert (seeds.groupby("experiment").nunique() == 1).all()
    assert seeds["span"].iloc[0] == seeds["controls"].iloc[0] == seeds["bookkeeping"].iloc[0] == {1, 2}


def test_the_share_of_unmatched_tags_has_its_control(records):
    usage = records.rows("usage", experiment="controls", system="random places")
    (share,) = records.rows("ill_formed", system="random places").value
    assert share == pytest.approx((usage.ill_formed_rules / usage.rules).mean())


def test_a_recorded_tree_is_the_one_that_the_translation_draws(records):
    (task,) = kugiri.study("tagged_mt").tasks()
    weights = records.rows("weights", experiment="main", system="tagged", seed=1)
    translator = Translator.train(task.corpus.train, tokenized=True, tags=["NP", "VP"])
    translator.weights = dict(zip(weights.feature, weights.weight, strict=True))
    ((best,),) = translator.n_best(example_parses()[:1], 1)
    assert best._repr_html_() == display.derivation(records.rows("example", system="tagged"))._repr_html_()


def test_a_networks_curve_ends_at_its_score(records):
    for row in records.rows("metrics", experiment="neural", metric="bleu", system=list(NEURAL)).itertuples():
        curve = records.rows("learning", system=row.system, seed=row.seed)
        assert curve.bleu.iloc[-1] == pytest.approx(row.value) and curve.cpu_minutes.is_monotonic_increasing


def test_the_transformer_learns_to_reverse_new_sentences():
    random = np.random.default_rng(0)
    words = [list(random.choice(list("abcdef"), random.integers(1, 5))) for _ in range(550)]
    recipe, english = transformer.NetworkRecipe(300, width=32, dropout=0, batch=32, rate=0.01), [w[::-1] for w in words]
    first, *_, last = transformer.train_transformer(words[50:], english[50:], words[:50], recipe, 1)["outputs"]
    right = [sum(found == " ".join(w) for found, w in zip(one, english, strict=False)) for one in (first, last)]
    assert right[0] < 25 and right[1] >= 45


def test_moses_decodes_our_two_models_only_where_it_is_named(moses_dir, tmp_path):
    with pytest.raises(KugiriError, match="Set moses_dir"):
        execute(tmp_path, experiments="through_moses")
    found = execute(tmp_path, experiments="through_moses", moses_dir=moses_dir, moses_test_size=12)
    assert list(found.rows("agreement").identical) == [1, 1]
    assert set(found.summary.scored) == {12} and moses_dir not in str(found.provenance)


def test_one_seed_gives_the_same_records_from_an_empty_cache(records, tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_CACHE", str(tmp_path / "cache"))
    again = execute(tmp_path, seeds=2, experiments="main", systems="tagged", threads=1)
    for name in ("metrics", "weights", "items/outputs"):
        first = records.rows(name, experiment="main", seed=2, system="tagged").reset_index(drop=True)
        pd.testing.assert_frame_equal(again[name], first, check_dtype=False)
    assert "the paper: patent" in report_of("tagged_mt", tmp_path)


def test_the_report_is_drawn_from_what_is_published(records, tmp_path):
    published = records.select(WITHOUT_MOSES, items=False)
    published.save(tmp_path / "tagged_mt")
    assert "jumps of 20" in report_of("tagged_mt", tmp_path)
    assert "jumps of 20" not in report_of("tagged_mt", tmp_path, experiments="moses")
    text = " ".join(frame.to_csv() for frame in published.tables.values()).replace(" ", "").lower()
    assert not [pair for pair in read_parallel(SAMPLE_FOLDER / "test.tsv") if pair[1].replace(" ", "").lower() in text]


def filled_sheet(records, folder, answer):
    """`answer` is given the letter of the baseline's output."""
    records.save(folder / "first")
    export_sheet(folder / "first", folder / "sheet.csv")
    sheet = pd.read_csv(folder / "sheet.csv", keep_default_na=False)
    outputs = records.rows("items/outputs", experiment="main", seed=1).pivot(index="item", columns="system").output
    differing = outputs[outputs.baseline != outputs.tagged]
    pairs = set(zip(differing.baseline, differing.tagged, strict=True))
    letters = ["A" if pair in pairs else "B" for pair in zip(sheet.A, sheet.B, strict=True)]
    assert list(sheet.columns) == ["id", "japanese", "reference", "A", "B", "better"]
    assert len(sheet) == len(differing)
    assert set(letters) == {"A", "B"}
    sheet.assign(better=list(map(answer, letters)))[::-1].to_csv(folder / "sheet.csv", sep=";", index=False)
    return len(sheet)


@pytest.mark.parametrize(
    ("answer", "column", "verdict"),
    [
        (str.lower, "baseline_better", "contradicted"),
        ({"A": "Ｂ", "B": "A"}.get, "tagged_better", "contradicted"),
        (lambda _: " Same", "no_difference", "reproduced"),
    ],
)
def test_a_blind_sheet_comes_back_as_the_verdict_on_t2(records, tmp_path, monkeypatch, answer, column, verdict):
    monkeypatch.setattr("kugiri.evaluation.claims.MIN_ITEMS", 5)
    rows = filled_sheet(records, tmp_path, answer)
    found = execute(tmp_path, experiments="main", sheet=str(tmp_path / "sheet.csv"), encoding="cp932")
    assert list(found.readings[column]) == [rows]
    assert list(found.rows("claims", claim="T2").verdict) == [verdict]
    assert str(tmp_path) not in str(found.provenance)


@pytest.mark.parametrize(("answer", "message"), [("C", 'line 2: better is "C"'), ("", "holds no answer")])
def test_a_slip_on_the_sheet_is_named(records, tmp_path, answer, message):
    filled_sheet(records, tmp_path, lambda _: answer)
    with pytest.raises(KugiriError, match=message):
        execute(tmp_path, sheet=str(tmp_path / "sheet.csv"))
    with pytest.raises(KugiriError, match="Add it"):
        execute(tmp_path, sheet=str(tmp_path / "sheet.csv"), experiments="span")
    with pytest.raises(KugiriError, match="exists"):
        export_sheet(tmp_path / "first", tmp_path / "sheet.csv")


def test_a_users_files_with_their_alignment(tmp_path):
    pairs = [(f"名{i % 5} が 動{i % 7} 。", f"n{i % 5} does v{i % 7} .") for i in range(35)]
    (tmp_path / "links").write_text("\n" + "0-0 1-1 2-2 3-3\n" * 32)
    own = {
        "train": write(tmp_path / "mine", [("空", ""), *pairs[3:]]),
        "test": write(tmp_path / "<b>$held$", [pairs[0], ("", "nothing"), pairs[1], pairs[3]]),
        "alignment": str(tmp_path / "links"),
    }
    found = execute(tmp_path, tokenized=True, systems="baseline", **own)
    assert list(found.provenance) == ["main", "phrase_based"]
    assert list(found.rows("items/outputs", experiment="main").output) == [pairs[0][1], "", pairs[1][1], pairs[3][1]]
    assert set(found.metrics.dataset) == {"<b>$held$"}
    assert found.training[["train", "skipped", "dev", "overlap"]].values.tolist() == [[28, 1, 3, 0]] * 3
    assert "<b>$" not in report_of("tagged_mt", tmp_path)
    assert set(found.claims.verdict) == {"untested"} and "n1 does v1" in repr(display.own_outputs(found))


def test_held_out_pairs_share_no_sentence_and_keep_their_links(tmp_path):
    pairs = [("語 " * (i % 4) + f"文{i}", f"Sentence {i // 3}" + " ." * (i % 2)) for i in range(90)]
    (tmp_path / "links").write_text("".join(f"{i % 4}-1\n" for i in range(90)))
    found = corpus(train=write(tmp_path / "mine", pairs), alignment=str(tmp_path / "links"))
    train, dev, test = ({english.split()[1] for _, english in split} for split in (found.train, found.dev, found.test))
    assert (len(found.dev), len(found.test)) == (9, 9)
    assert not (train & dev or train & test or dev & test)
    assert found.alignment == [f"{len(japanese.split()) - 1}-1" for japanese, _ in found.train]


@pytest.mark.parametrize(
    ("pairs", "parameters", "message"),
    [
        ([("猫", "cat")] * 5, {}, "too few different pairs"),
        ([("猫", "cat")] * 50, {}, "too few different pairs"),
        ([("猫", "cat"), ("犬 " * 201, "dog")], {}, "mine, line 2: the Japanese has 201 words"),
        ([("猫", ""), ("", "dog")], {}, "no pair with both"),
        ([("猫", "cat")], {"dev": "scws"}, "dev cannot be scws"),
    ],
)
def test_bad_data_names_the_cause(tmp_path, pairs, parameters, message):
    with pytest.raises(KugiriError, match=message):
        corpus(train=write(tmp_path / "mine", pairs), **parameters)


def test_ribes_sees_order_and_survives_an_empty_output():
    assert [ribes(output, "a b c d") for output in ("a b c d", "c d a b", "")] == pytest.approx([1, 2 / 6, 0])
    assert ribes("a b d e f", "a b c d e f") == pytest.approx(np.exp(1 - 6 / 5) ** 0.1)
    (task,) = kugiri.study("tagged_mt").tasks()
    items = ItemSet("", "test", ["猫", "犬"], ["a", ""])
    assert all(
        np.isfinite(s.replicates).all()
        for s in task.score({items: task.judge(items, pd.DataFrame({"output": ["", "a"]}))})
    )


def test_the_provenance_says_what_each_system_really_had(records):
    known = records.provenance["moses"]
    assert [known["settings"][name] for name in ("span", "max_words", "train")] == [20, 5, "sample"]
    assert not {"corpora", "train_size"} & known["settings"].keys()
    had = {(system["name"], system["variant"]): system["settings"] for system in known["systems"]}
    assert [had["hiero", ""][name] for name in ("span", "pop_limit", "pop_limit in tuning")] == [20, 1000, 100]
    assert [had["phrase-based", ""][name] for name in ("aligner", "max_phrase")] == ["fast_align", 7]
    assert "tok:none" in known["signatures"]["bleu"] and sacrebleu.__version__ in known["signatures"]["chrf"]


@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        ("猫の写真。", 0),
        ("赤い花が早く咲いていなかった。", 1),
        ("彼は静かな町の医者ではない。", 1),
        ("窓を閉めなければならない。", 1),
        ("母が作ったパンはおいしかった。", 2),
        ("雨が降ったので、店へ行って、傘を買った。", 3),
    ],
)
def test_clauses(sentence, clauses):
    tokenizer = pytest.importorskip("sudachipy", reason="needs GiNZA").Dictionary().create()
    assert count_clauses((word.surface(), word.part_of_speech()) for word in tokenizer.tokenize(sentence)) == clauses


def test_tatoebas_sets_share_no_sentence(real_data):
    pytest.importorskip("sudachipy", reason="needs GiNZA")
    sets = split_tatoeba(real_data("tatoeba_jpn") / "SENTENCES", "simple", [500, 2000, 5000], "")
    assert [len(pairs) for pairs in sets] == [500, 2000, 5000]
    for side in (0, 1):
        dev, test, train = ({pair[side] for pair in pairs} for pairs in sets)
        assert not (train & dev or train & test or dev & test)
    assert all_keys(sets[1]).isdisjoint(all_keys(sets[2]))


def test_kyotos_sets_are_long_and_share_no_sentence(real_data):
    dev, test, train = split_kyoto(list(real_data("kyoto_wiki").glob("*.tar.xz")), [100, 200, 3000])
    assert [len(dev), len(test), len(train)] == [100, 200, 3000]
    assert all(20 <= len(english.split()) <= 40 for _, english in [*dev, *test, *train])
    assert all_keys(test).isdisjoint(all_keys([*dev, *train]))


def test_a_small_run_keeps_clear_of_the_full_test_set(real_data, tmp_path):
    real_data("kyoto_wiki")
    small, full = (Run(STUDY.configure({"profile": name}), Cache(tmp_path)) for name in ("quick", "paper"))
    small.settings = small.settings.model_copy(update={"test_size": 100})
    test = all_keys(_drawn(full, "long", "test").pairs)
    assert all_keys(_drawn(small, "long", "test").pairs) < test
    assert test.isdisjoint(all_keys([*_drawn(small, "long", "choice").pairs, *_drawn(small, "long", "train").pairs]))
