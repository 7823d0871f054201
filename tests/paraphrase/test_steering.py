"""The pretrained paraphraser, with small real models. They are downloaded once, and without them these tests skip."""

import json
import shutil
from http.client import IncompleteRead
from pathlib import Path

import numpy as np
import pytest
import torch
from click.testing import CliRunner

import kugiri
from kugiri._core.pretrained import Pretrained, load
from kugiri.cli import main
from kugiri.data import SAMPLE
from kugiri.errors import KugiriError
from kugiri.paraphrase import Chunked, Paraphraser
from kugiri.paraphrase.steering import downloads, guard
from kugiri.paraphrase.steering.plans import Gap, continued, entered, moves

pytest.importorskip("transformers", reason="needs the extra `judges`")
from kugiri.paraphrase.steering import search
from kugiri.paraphrase.steering.sampling import sample
from kugiri.paraphrase.steering.writer import Writer, load_generator

SMALL, CAUSAL = "google/flan-t5-small", "distilbert/distilgpt2"
FOX = "A fox dug a hole during the night."
PLAN = (("the pier",), Gap(("was", "were"), (("hit", "struck"),), ("by", "with"), most=1), ("a storm",), (".",))


@pytest.fixture(scope="module")
def small(english):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(guard, "FLUENCY_MODEL", CAUSAL)
        try:
            model = Paraphraser.pretrained(SMALL)
        except KugiriError as error:
            pytest.skip(str(error))
        yield model


def every_text(plan, place=None, text=""):
    place = place or entered(plan, 0)
    if place.at == len(plan):
        return [text]
    return [whole for word, on in moves(plan, place) for whole in every_text(plan, on, text + continued(text, word))]


def test_a_plan_allows_just_its_own_texts():
    joints = ["hit", "struck"]
    joints += [joint for verb in joints for be in ("was", "were") for joint in (f"{be} {verb}", f"{verb} {be}")]
    assert sorted(every_text(PLAN)) == sorted(f"The pier {j} {by} a storm." for j in joints for by in ("by", "with"))


@pytest.mark.parametrize("name", [SMALL, CAUSAL])
def test_the_batched_search_finds_what_scoring_every_text_finds(small, name, monkeypatch):
    monkeypatch.setattr(search, "LOOKAHEAD", 9)
    found = Pretrained.find(name)
    tokenizer, model = load_generator(found, "cpu")

    def log_probability(prompt, text):
        text = text.removesuffix(".")  # nothing is left to choose by then
        if model.config.is_encoder_decoder:
            labels = tokenizer(text, add_special_tokens=False, return_tensors="pt").input_ids
            return -model(**tokenizer(prompt, return_tensors="pt"), labels=labels).loss * labels.shape[1]
        ids = tokenizer(f"{prompt}\nAnswer: {text}", return_tensors="pt").input_ids
        return -model(ids, labels=ids).loss * (ids.shape[1] - 1)

    prompts = ["Paraphrase: A storm struck the pier.", "Say in other words that a storm hit the pier last night."]
    with torch.inference_mode():
        expected = [max(every_text(PLAN), key=lambda text: log_probability(prompt, text)) for prompt in prompts]
    assert search.fill([(prompt, PLAN) for prompt in prompts], found, "cpu", 32) == expected


@pytest.mark.parametrize("name", [SMALL, CAUSAL])
def test_padding_and_reordering_leave_a_rows_chances_alone(small, name):
    alone, among = (Writer(Pretrained.find(name), "cpu", prompts) for prompts in (["Hi"], ["A far longer one", "Hi"]))
    for rows in ([1, 0, 1], [2, 1]):
        alone.advance([0], [7])
        among.advance(rows, [7] * len(rows))
    assert np.allclose(alone.chances[0], among.chances[0], atol=1e-3)


def test_a_seed_fixes_the_samples_whatever_else_is_in_the_batch(small):
    request = (f"Paraphrase: {FOX}", 3, 12)
    (first,), (_, again), (other,) = (
        sample(requests, small.generator, "cpu", seed)
        for requests, seed in (([request], 1), ([("Hello", 1, 3), request], 1), ([request], 2))
    )
    assert first == again != other and len(first) == 3


REWRITES = {
    "A late frost ruined the apricot harvest.": "The apricot harvest was ruined by a late frost.",
    "The library was founded by two sisters in 1911.": "Two sisters founded the library in 1911.",
    "Did the inspector sign the report?": "Was the report signed by the inspector?",
    "A charity has repaired McAdam's 3 swings!": "McAdam's 3 swings have been repaired by a charity!",
    "The professor lent Daniel a rare atlas.": "The professor lent a rare atlas to Daniel.",
    "Engineers said the tunnel was safe.": "The tunnel was safe, according to engineers.",
    "The attic has two small windows.": "There are two small windows in the attic.",
    "After the concert, the crowd walked to the station.": "The crowd walked to the station after the concert.",
    "Lima is the capital of Peru.": "The capital of Peru is Lima.",
    "Two boys flying a kite on a beach.": "A beach with two boys flying a kite.",
    "a tray with figs on it": "figs on a tray",
    "Tom gave the keys to Mary.": "Tom gave Mary the keys.",
    "The police arrested him.": "He was arrested by the police.",
    "She stayed at home because she was ill.": "Because she was ill, she stayed at home.",
    "During the war, he served in the army.": "He served in the army during the war.",
    "Profits fell because of weak demand.": "Weak demand caused profits to fall.",
    "The road was shut, so we took the train.": "We took the train because the road was shut.",
    "The strike led to a shortage.": "A shortage resulted from the strike.",
    "Paris is larger than Lyon.": "Lyon is not as large as Paris.",
    "The hall was full of smoke.": "Smoke filled the hall.",
    "The captain of the team resigned.": "The team's captain resigned.",
    "The coach, Ann Lee, thanked the fans.": "Ann Lee, the coach, thanked the fans.",
    "There is a cat under the table.": "Under the table there is a cat.",
    "A tower stands on a hill.": "On a hill stands a tower.",
    "Two boys are flying a kite on the beach.": "On the beach, two boys are flying a kite.",
    "A man flying a kite on a beach": "A man on a beach flying a kite",
    "A goat in a field eating hay": "A goat eating hay in a field",
    "A man sitting on a bench reading a book": "A man reading a book while sitting on a bench",
    "A STORM DESTROYED THE PIER.": "THE PIER WAS DESTROYED BY A STORM.",
}


def test_each_construction_gives_its_rewrite(small):
    answers = small.paraphrase(list(REWRITES), n=9, min_confidence=0)
    texts = {answer.sentence: [candidate.text for candidate in answer.candidates] for answer in answers}
    assert {given: found for given, found in texts.items() if REWRITES[given] not in found} == {}


@pytest.mark.parametrize(
    ("sentence", "never"),
    [
        ("The young man was at a loss.", "At a loss"),
        ("The children were in the garden.", "In the garden"),
        ("A cow stands in a field staring at the camera.", "In a field"),
        ("The teacher asked the boy a question.", "to the boy"),
        ("The mistake cost the firm a fortune.", "to the firm"),
        ("The trial took place in a hall.", "Place"),
        ("Tom married Mary.", "married by"),
        ("The troops will be withdrawn by the end of the year.", "The end"),
        ("They took a vote on the motion.", "On the motion"),
        ("A dog sniffing a pizza on a tray", "on a tray sniffing"),
        ("He was born in May and died in June.", "In May"),
        ("Ann did not leave the party because of the noise.", "Because"),
        ("The jury acquitted the clerk of the crime.", "jury of"),
        ("The city of Leeds grew.", "Leeds's"),
        ("The Times said that enabled the sale of the bank.", "Enabled"),
        ("In the U.S., a clerk signs the form.", ".."),
    ],
)
def test_a_rewrite_that_the_guard_would_miss_is_never_drafted(small, sentence, never):
    drafts = [candidate.text for candidate in small.paraphrase(sentence, n=9, min_confidence=0).candidates]
    assert [draft for draft in drafts if never in draft] == []


def test_every_candidate_holds_each_phrase_in_its_order(small):
    answers = small.paraphrase((SAMPLE / "paraphrase/everyday.txt").read_text().splitlines(), n=9, min_confidence=0)
    assert sum(bool(answer.candidates) for answer in answers) > 15
    for answer in answers:
        assert bool(answer.candidates) != bool(answer.reason)
        for candidate in answer.candidates:
            phrases = [answer.phrases[at].lower() for at in candidate.order]
            if candidate.rule == "possessive":
                phrases = [phrase.removeprefix("the ") for phrase in phrases]
            places = [candidate.text.lower().index(phrase) for phrase in phrases]
            assert places == sorted(places) and len(places) == len(answer.phrases)
            assert list(candidate.order) != sorted(candidate.order) and 0 < candidate.confidence < 1


@pytest.mark.parametrize("order", [[2, 0, 1], [1, 0, 2], [2, 1, 0], [0, 2, 1]])
def test_the_user_chooses_the_order(small, order):
    answer = small.paraphrase(FOX, order=order, min_confidence=0)
    assert list(guard.order_in(answer.best, answer.phrases)) == list(answer.candidates[0].order) == order
    assert "during" in answer.best.lower() and any(verb in answer.best for verb in ("dug", "dig"))


def test_a_marked_sentence_keeps_its_own_phrases(small):
    answer = small.paraphrase(Chunked.from_marked("[A storm] destroyed [the roof of the barn]."), order=[1, 0])
    assert answer.best == "The roof of the barn was destroyed by a storm."


def test_the_confidence_filters(small):
    every = small.paraphrase(FOX, n=9, min_confidence=0).candidates
    least = max(candidate.confidence for candidate in every) - 1e-3
    assert len(small.paraphrase(FOX, n=9, min_confidence=least).candidates) == 1 < len(every)
    good, broken = small.guard.verdicts(
        [(FOX, "During the night, a fox dug a hole."), (FOX, "A hole dug a fox by.")], 0
    )
    assert good.confidence > 0.5 > broken.confidence


@pytest.mark.parametrize(
    ("sentence", "options", "reason"),
    [
        ("", {}, "no noun phrase"),
        ("?!", {}, "no noun phrase"),
        ("word " * 200, {}, "over 500 characters"),
        ("I like strong coffee.", {}, 'the pronoun "I"'),
        ("Every child read two books.", {}, 'It has "every"'),
        ("The girl lost her hat.", {}, '"her hat" ahead of "The girl"'),
        ("The crew did not repair the roof.", {}, "No new order suits"),
        ("After the storm, we left the town. Ann stayed.", {}, "one sentence at a time"),
        (FOX, {"min_confidence": 1}, "under min_confidence"),
        (FOX, {"order": [1, 0]}, '3 noun phrases: 0 "A fox", 1 "a hole"'),
        (FOX, {"order": [0, 1, 2]}, "own order"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_with_nothing_good_it_gives_none_and_says_why(small, sentence, options, reason):
    answer = small.paraphrase(sentence, **options)
    assert answer.best is None and reason in answer.reason


@pytest.mark.parametrize(
    "options", [{"order": [1, 1]}, {"order": "10"}, {"order": 3}, {"n": 0}, {"min_confidence": 2}, {"min_roles": 1}]
)
def test_a_bad_option_is_named(small, options):
    with pytest.raises(KugiriError, match=next(iter(options))):
        small.paraphrase(FOX, **options)


@pytest.mark.parametrize("options", [{"model": None}, {"prompt": "Rewrite"}, {"cache": "folder"}, {"threads": 0}])
def test_a_bad_argument_is_refused_before_any_download(options):
    with pytest.raises(KugiriError, match=f"{next(iter(options))} cannot be"):
        Paraphraser.pretrained(**options)


def test_a_download_is_announced_before_it_starts(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(Pretrained, "find", lambda name: capsys.readouterr().err)
    said, _ = downloads.announced(["google/flan-t5-base", str(tmp_path)])
    assert said == f"About to download google/flan-t5-base (990 MB) from the Hugging Face hub into {tmp_path}.\n"


def command(*arguments, text=None):
    return CliRunner().invoke(main, ["paraphrase", *arguments], input=text)


def test_the_command_writes_a_line_for_each_line(small, tmp_path):
    text = "\ufeffA storm destroyed the pier.\r\n\r\nHello.\r\n"
    (tmp_path / "in.txt").write_bytes(text.encode("utf-16-le"))
    piped = command("--model", SMALL, text=text.encode())
    assert piped.stdout == "The pier was destroyed by a storm.\n\n\n" and "Paraphrased 1 of 2" in piped.stderr
    done = command(str(tmp_path / "in.txt"), "--model", SMALL, "--encoding", "utf-16-le", "--json", "--order", "1,0")
    first, _, last = map(json.loads, done.stdout.splitlines())
    assert first["candidates"][0]["order"] == [1, 0] and first["phrases"] == ["A storm", "the pier"]
    assert last["candidates"] == [] and "noun phrase" in last["reason"]


def test_the_command_takes_a_saved_model(english):
    text = b"caf\xe9\nHe bought the car.\n" + b"word " * 200
    done = command("--model", str(Path(__file__).with_name("format_1.npz")), text=text)
    assert done.stdout == "\nThe car was bought by him.\n\n"
    assert done.exit_code == 1 and "Line 1 is not utf-8" in done.stderr and "Line 3 is over 500" in done.stderr


@pytest.mark.parametrize("damage", ["cut weights", "no tokenizer"])
def test_a_damaged_folder_is_named(small, tmp_path, damage):
    from huggingface_hub import hf_hub_download

    tokenizer, _ = load_generator(small.generator, "cpu")
    shutil.copy(hf_hub_download(SMALL, "config.json"), tmp_path)
    weights = Path(hf_hub_download(SMALL, "model.safetensors"))
    if damage == "cut weights":
        tokenizer.save_pretrained(tmp_path)
        with weights.open("rb") as file:
            (tmp_path / weights.name).write_bytes(file.read(100_000))
    else:
        (tmp_path / weights.name).symlink_to(weights)
    with pytest.raises(KugiriError, match=r"could not be loaded .* Copy the folder again"):
        load_generator(Pretrained(str(tmp_path), damage), "cpu")


def test_a_download_that_breaks_off_is_named(monkeypatch):
    def break_off(*_, **__):
        raise IncompleteRead(b"", 990)

    monkeypatch.setattr("transformers.AutoModelForCausalLM.from_pretrained", break_off)
    with pytest.raises(KugiriError, match=r"990 more expected.*network and run again"):
        load("AutoModelForCausalLM", Pretrained("some/model", "main"), "cpu")


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ([], " \n", "is empty"),
        ([], b"caf\xe9", "--encoding"),
        ([], FOX.encode("utf-16-le"), "--encoding"),
        (["--model", __file__, "--min-confidence", "0.5"], FOX, "gives no confidence"),
        (["--order", "a,b"], FOX, "order cannot be"),
    ],
)
def test_the_command_names_a_fault(arguments, text, message):
    done = command(*arguments, text=text)
    assert done.exit_code == 1 and message in done.stderr


def test_the_study_scores_both_systems(small):
    parameters = {"generator": SMALL, "test_size": 6, "dev_inputs": 0, "min_confidence": 0.2}
    results = kugiri.study("paraphrase", experiments="main", systems=["steered", "unsteered"], **parameters).run()
    answered = (results.rows("items/outputs", system="steered").output != "").sum()
    assert 6 * results.score("steered", metric="answered").value == pytest.approx(answered) and answered > 0
    assert SMALL in results.provenance["main"]["system_models"]
    assert len(results.rows("examples", system="steered"))
