"""What the training sentences say about words: which are verbs, who does what, and what is found where."""

from dataclasses import dataclass, field

from kugiri.paraphrase import english

ANY = "*"


@dataclass
class Usage:
    """Counts, each under a few words with spaces between. A noun is its lemma, and a verb its -ing form.

    outside WORD, head WORD     how often it stands outside the noun phrases, and at the end of one
    name WORD                   how often it is a name with a capital, away from the start
    noun NOUN, opens NOUN       how often it heads a phrase, and the sentence's first
    does NOUN VERB              the first phrase with the verb that follows it
    NOUN LINK NOUN              the first two phrases, with the preposition or transitive verb between them
    VERB by, VERB passive       a past participle before "by", and before any preposition

    "does NOUN *" is the total over verbs, and "* LINK NOUN" counts a link anywhere in the sentence.
    """

    counts: dict[str, int] = field(default_factory=dict)

    def count(self, *words: str) -> int:
        return self.counts.get(" ".join(words), 0)

    def add(self, *words: str) -> None:
        key = " ".join(words)
        self.counts[key] = self.counts.get(key, 0) + 1

    def nouns(self, min_count: int) -> list[str]:
        """The commonest first."""
        found = {key[5:]: n for key, n in self.counts.items() if key.startswith("noun ") and n >= min_count}
        return sorted(found, key=lambda noun: -found[noun])

    def is_verb(self, word: str) -> bool:
        """Whether a word outside the noun phrases is a verb. An unknown one is, if it has a verb's ending."""
        if word in english.CLOSED or not word.isalpha():
            return False
        if english.is_ing(word) or english.is_past(word) or self.count("outside", english.ing(word)):
            return True
        return word.endswith("s") and not self.count("head", word)

    def mostly_verb(self, word: str) -> bool:
        return self.is_verb(word) and self.count("outside", word) > 2 * self.count("head", word)

    def mostly_noun(self, word: str) -> bool:
        could_be_verb = self.count("outside", english.ing(word)) > self.count("head", word) / 20
        is_open = word not in english.CLOSED and not could_be_verb
        return is_open and self.count("head", word) > self.count("outside", word)

    def seldom_name(self, word: str) -> bool:
        return self.count("head", word) > 10 * self.count("name", word)

    def doing(self, noun: str, verb: str) -> float:
        """How likely the noun is to be followed by the verb."""
        return self.count("does", noun, verb) / (self.count("does", noun, ANY) + 5)

    def opening(self, noun: str) -> float:
        """How likely a phrase with this noun is to come first. An unknown noun gets a tenth."""
        return (self.count("opens", noun) + 0.5) / (self.count("noun", noun) + 5)

    def is_worn(self, noun: str) -> bool:
        return 10 * self.count(ANY, "wearing", noun) > self.count(ANY, "in", noun) + self.count(ANY, "on", noun)

    def takes_agent(self, verb: str) -> bool:
        """Whether "by" after the participle names who did it ("pulled by"), and not a place ("parked by")."""
        return verb not in english.POSTURES and 4 * self.count(verb, "by") >= self.count(verb, "passive")

    def holding_prepositions(self, noun: str) -> list[str]:
        """Whether things are said to be "in" this noun or "on" it. Neither, if it is seldom a place."""
        counts = {preposition: self.count(ANY, preposition, noun) for preposition in ("in", "on")}
        return [name for name, count in counts.items() if count > self.count("noun", noun) / 5]
