"""What the paraphraser and its judges are told about English: closed word classes, and lemminflect's inflections."""

import re
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words(
    "about above across after against along alongside amid amidst among amongst around as at atop before behind below "
    "beneath beside between beyond by down during for from in inside into like near of off on onto out outside over "
    "past through throughout to toward towards under underneath up upon with within without"
)
# Their phrase mostly completes its verb, so that it cannot open a sentence.
COMPLETING = _words("about against as down into like of off onto out than to toward towards up")
PLACES = _words("above behind below beside by in inside near next on outside under")
TIMES = _words(
    "after before during since until when while ago time minute hour day week weekend month year decade century season "
    "period era morning afternoon evening night spring summer autumn winter today yesterday tomorrow monday tuesday "
    "wednesday thursday friday saturday sunday january february march april may june july august september october "
    "november december recently later earlier soon now afterwards"
)
REPORTING = _words("say report add write note explain argue claim predict warn insist")
NEVER_PASSIVE = _words("be have do get become cost weigh last measure total lack resemble mean equal fit suit")
# With these verbs, or before these nouns, "by" may mean "beside".
PLACING = _words(
    "park place put position locate situate seat sit stand set leave moor dock stop line gather pile stack"
)
LANDMARKS = _words(
    "lake river sea ocean water pond stream canal shore beach coast road roadside street curb track bridge gate fence "
    "wall door window fire fireplace pool tree table bed sink entrance side"
)
CONTAINERS = _words("bag barrel basket bin bottle bowl box bucket can case cup glass jar jug mug plate pot spoon tank")
# The tagger cannot tell these names from the common words, at a sentence's opening.
NAMES_TOO = _words("polish democratic republican conservative labour liberal socialist communist catholic orthodox")

BE = _words("am is are was were be being been 's ’s 're")
HAVE = _words("has have had having")
DO = _words("do does did")
MODALS = _words("can could will would may might must should")
RELATIVES = _words("that which who")
CONJUNCTIONS = _words(", and or & while whilst but then")
ARTICLES = _words("a an the")
ADVERBS = _words(
    "also just still all both very almost together alone away apart here there back high low outdoors indoors nearby "
    "next close home downhill uphill overhead so well right"
)
PARTICLES = _words("up out off down")
# What one of these covers can change when phrases change places.
SCOPED = _words(
    "no not n't n’t nt never nobody nothing none neither nor every everyone everybody everything only "
    "any anyone anybody anything each few most all both many exactly less fewer least"
)
CLOSED = PREPOSITIONS | BE | MODALS | RELATIVES | CONJUNCTIONS | ARTICLES | ADVERBS | SCOPED

OBJECT_CASE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
SUBJECT_CASE = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
PRONOUNS = _words("it you") | OBJECT_CASE.keys() | SUBJECT_CASE.keys()
POSSESSIVES = _words("his her its their")
# The words that may point back to an earlier phrase. Those of one set can stand for the same thing.
POINTERS = [
    _words("he him his himself"),
    _words("she her herself"),
    _words("they them their themselves"),
    _words("it its itself"),
    _words("another other others same both such"),
]

# The forms of an auxiliary that differ only in agreement.
_AGREEING = [("is", "are", "am"), ("was", "were"), ("has", "have"), ("does", "do")]
# Where lemminflect's first choice is not today's English.
_PARTICIPLES = {"ski": "skied", "light": "lit", "wake": "woken", "get": "got", "bear": "borne"}
_SINGULARS = {"people": "person", "leaves": "leaf", **{word: case.lower() for word, case in SUBJECT_CASE.items()}}


@lru_cache(2**17)
def _lemma(word: str, part_of_speech: str) -> str:
    """An unknown word is its own lemma unless it has an ending."""
    import lemminflect  # it loads spaCy, where that is installed, which drawing a chapter should not wait for

    endings = ("s", "ed", "ing") if part_of_speech == "VERB" else ("s", "men")
    guess = word.isalpha() and word.endswith(endings) and len(word) > 3
    return next(iter(lemminflect.getLemma(word, part_of_speech, lemmatize_oov=guess)), word) if word else word


@lru_cache(2**17)
def inflected(lemma: str, tag: str) -> str:
    """The form that has this tag of the Penn Treebank's.

    >>> [inflected("ride", tag) for tag in ("VBZ", "VBD", "VBG", "VBN")]
    ['rides', 'rode', 'riding', 'ridden']
    """
    import lemminflect

    if tag == "VBN" and lemma in _PARTICIPLES:
        return _PARTICIPLES[lemma]
    return next(iter(lemminflect.getInflection(lemma, tag) if lemma.isalpha() else ()), lemma)


def word_classes(word: str) -> set[str]:
    """What the dictionary lists it as, such as NOUN and VERB. It lacks names."""
    import lemminflect

    return set(lemminflect.getAllLemmas(word))


def agreeing(auxiliary: str) -> tuple[str, ...]:
    return next((forms for forms in _AGREEING if auxiliary in forms), (auxiliary,))


def base(verb: str) -> str:
    return _lemma(verb, "VERB")


def lemma(noun: str) -> str:
    """A noun in the singular, or a pronoun as a subject."""
    return _SINGULARS.get(noun) or _lemma(noun, "NOUN")


def stem(word: str) -> str:
    """One form for all of a noun's or a verb's."""
    return base(lemma(word))


def is_participle(word: str) -> bool:
    return word not in BE and word == inflected(base(word), "VBN")


def indefinite(word: str) -> str:
    return "an" if re.match(r"(?!uni|use|ute|eu|one)[aeiou]|hour|hones", word) else "a"
