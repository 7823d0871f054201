"""What the search may write, whatever the language model: every draft is listed, and none is scored."""

from collections import Counter
from dataclasses import dataclass
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.data import SAMPLE
from kugiri.evaluation.paraphrases.omissions import content_of
from kugiri.paraphrase import Chunked, find_phrases
from kugiri.paraphrase.reordering import search
from kugiri.paraphrase.reordering.drafts import empty_drafts
from kugiri.paraphrase.reordering.objections import objection
from kugiri.paraphrase.reordering.thesaurus import with_synonyms
from kugiri.paraphrase.reordering.trees import Tree
from kugiri.studies.paraphrase.corpus import stored

EVERYDAY = (SAMPLE / "paraphrase/everyday.txt").read_text().splitlines()


def every_draft(sentence):
    waiting = list(empty_drafts(Tree(*find_phrases([sentence]))))
    for draft in waiting:
        waiting += [form for forms in draft.continuations() for form in forms]
    return [it for it in waiting if not it.waiting and it.spans != sorted(it.spans) and not objection(it)]


def texts(sentence):
    return {draft.text(whole=True): draft.rule for draft in every_draft(sentence)}


@pytest.mark.parametrize(
    ("sentence", "rule", "rewrite"),
    [
        ("A late frost ruined the apricot harvest.", "passive", "The apricot harvest was ruined by a late frost."),
        ("A charity has repaired McAdam's 3 swings!", "passive", "McAdam's 3 swings have been repaired by a charity!"),
        ("Polish workers cancelled the show.", "passive", "The show was cancelled by Polish workers."),
        ("The police may arrest him.", "passive", "He may be arrested by the police."),
        ("A jockey riding a horse", "passive", "A horse being ridden by a jockey"),
        ("In 1911, two sisters founded the library.", "passive", "In 1911, the library was founded by two sisters."),
        ("The library was founded by two sisters in 1911.", "active", "Two sisters founded the library in 1911."),
        ("The professor lent Daniel a rare atlas.", "recipient", "The professor lent a rare atlas to Daniel."),
        ("Tom gave the keys to Mary.", "recipient", "Tom gave Mary the keys."),
        ("Engineers said the tunnel was safe.", "source", "The tunnel was safe, according to engineers."),
        ("Engineers said the tunnel was safe.", "reported", "The tunnel was safe, engineers said."),
        ("Lima is the capital of Peru.", "equated", "The capital of Peru is Lima."),
        ("The captain of the team resigned.", "possessive", "The team's captain resigned."),
        ("We met the players' coach.", "possessive", "We met the coach of the players."),
        ("She has an engineering degree.", "unpacked", "She has a degree in engineering."),
        ("We bought figs and pears.", "exchanged", "We bought pears and figs."),
        ("The coach, Ann Lee, thanked the fans.", "apposed", "Ann Lee, the coach, thanked the fans."),
        ("She stayed at home because she was ill.", "fronted", "Because she was ill, she stayed at home."),
        ("I'm feeding the goat in the yard.", "fronted", "In the yard, I'm feeding the goat."),
        ("A girl lives with a goat in the U.S.", "fronted", "With a goat in the U.S., a girl lives."),
        ("iPhones replaced cameras in 2010.", "fronted", "In 2010, iPhones replaced cameras."),
        ("During the war, he served in the army.", "deferred", "He served in the army during the war."),
        ("In May, American troops left the U.S.", "deferred", "American troops left the U.S. in May."),
    ],
)
def test_each_kind_of_rewrite_can_be_written(english, sentence, rule, rewrite):
    assert texts(sentence).get(rewrite) == rule


@pytest.mark.parametrize(
    ("marked", "rewrite"),
    [
        ("[He] bought [the car].", "The car was bought by him."),
        ("[Two dogs] chase [her].", "She is chased by two dogs."),
        ("[A kite] is flown by [two boys].", "Two boys fly a kite."),
        ("[Ottoline] sleeps on [top] of [a van].", "On top of a van, Ottoline sleeps."),
        ("[A boy] and [a girl] are flying [a kite].", "A kite is being flown by a boy and a girl."),
    ],
)
def test_marked_phrases_need_no_parser(marked, rewrite):
    assert rewrite in texts(Chunked.from_marked(marked))


def test_no_draft_drops_or_invents_a_content_word(english):
    sentences = [*EVERYDAY, *(sentence for scene in stored("test") for sentence in scene)]
    drafts = [draft for sentence in sentences for draft in every_draft(sentence) if draft.rule != "source"]
    assert len(drafts) > 100
    for draft in drafts:
        before, text = draft.tree.sentence.text, draft.text(whole=True)
        assert content_of(text) == content_of(before) and text[-1] == before[-1]
        assert sorted(draft.order) == list(range(len(draft.tree.sentence.spans)))


@pytest.mark.parametrize(
    "stretch",
    [
        "`goat`",
        "_small goat_",
        "**goat of Ann**",
        "<b>goat</b>",
        "'small goat'",
        '"goat of Ann"',
        "goat (of Ann)",
        "[goat](a.html)",
        "long-horned goat",
        "1,200-kilo goat",
    ],
)
def test_a_marked_stretch_comes_out_as_it_went_in(english, stretch):
    sentence = f"On Monday, a girl fed a {stretch} in the yard."
    found = texts(sentence)
    assert found or stretch[0] in "<[`*"  # the parser may make nothing of these
    for text in found:
        assert stretch in text
        assert Counter(filter(lambda it: not it.isalpha() and it not in " ,", text)) == Counter(
            filter(lambda it: not it.isalpha() and it not in " ,", sentence)
        )


@pytest.mark.parametrize(
    "sentence",
    [
        *(f"{word} children read two books." for word in ("Few", "Most", "No", "All", "Both", "Many", "Exactly three")),
        "Each child read two books.",
        "The dog will eat any bone.",
        "Ann did not leave the party because of the noise.",
        "The girl lost her hat.",
        "He was born in May and died in June.",
        "Ann stayed. The storm hit the town.",
        "Did the inspector sign the report?",
        "The cabin was built by the lake.",
        "A truck is parked by a hydrant.",
        "The man was killed by accident.",
        "The fossils come from a cave.",
        "The ticket costs ten dollars.",
        "Johnson and Smith resigned.",
        "The boy and the girl are seven and nine, respectively.",
        "It is a wine glass.",
    ],
)
def test_what_a_new_order_could_change_is_never_drafted(english, sentence):
    assert texts(sentence) == {}


def test_a_quoted_word_keeps_its_place_from_a_synonym(english):
    (sentence,) = find_phrases(['A kid painted a sign saying "buy a sofa today".'])
    replaced = with_synonyms(sentence, sentence.text, {"sofa": ["couch"], "kid": ["child"]}, lambda *_: True)
    assert replaced == 'A child painted a sign saying "buy a sofa today".'


@dataclass
class Arbitrary:
    """Each word costs what its hash and its neighbour's say."""

    floor = -float("inf")

    def log_probabilities(self, texts, read=True):
        pairs = [zip(["", *text.split()], text.split(), strict=False) for text in texts]
        return [-sum(crc32(str(pair).encode()) % 97 for pair in each) for each in pairs]


@pytest.mark.parametrize(
    "marked",
    [
        "[A fox] dug [a hole] under [the fence] during [the night].",
        "In [May], [a kite] was flown by [Ann] on [a hill].",
    ],
)
def test_a_wide_beam_finds_what_scoring_every_draft_finds(marked):
    sentence, scorer = Chunked.from_marked(marked), Arbitrary()
    drafts = every_draft(sentence)
    found = search.search(empty_drafts(Tree(sentence)), scorer, 100, lambda draft: True)
    assert {tuple(it.draft.spans) for it in found} == {tuple(draft.spans) for draft in drafts}
    assert found[0].log_probability == max(scorer.log_probabilities([draft.text() for draft in drafts]))
    assert len(search.search(empty_drafts(Tree(sentence)), scorer, 1, lambda draft: True)) == 1 < len(found)


PIECES = ["[a fox]", "[Ann]", "[her]", "[two dogs]", *"is was has chased sees said by of in and that , 's \" (".split()]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7))
def test_any_row_of_words_is_read_and_loses_no_phrase(pieces):
    sentence = Chunked.from_marked(" ".join(pieces))
    for draft in every_draft(sentence):
        assert sorted(draft.order) == list(range(len(sentence.spans))) and draft.text(whole=True)
