"""The list of references: sorted by author, and labelled as the text cites them."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pybtex.database import Entry
from pybtex.richtext import HRef, Tag, Text
from pybtex.style import FormattedEntry
from pybtex.style.formatting.unsrt import Style
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle


def unlatexed(text: str) -> str:
    return str(Text.from_latex(text).render_as("text"))


def unaccented(text: str) -> str:
    return "".join(it for it in unicodedata.normalize("NFKD", text) if not unicodedata.combining(it))


def surnames(entry: Entry) -> list[str]:
    return [unlatexed(" ".join(it.prelast_names + it.last_names)) for it in entry.persons["author"]]


def label(entry: Entry) -> str:
    """As in "Konaka et al., 2017"."""
    names = surnames(entry)
    return f"{' and '.join(names) if len(names) < 3 else f'{names[0]} et al.'}, {entry.fields['year']}"


class ByAuthor(Style):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.sort, self.format_labels = self._sorted, self._labels

    @staticmethod
    def _sorted(entries: Iterable[Entry]) -> list[Entry]:
        return sorted(entries, key=lambda entry: unaccented(label(entry)).lower())

    @staticmethod
    def _labels(entries: Iterable[Entry]) -> Iterator[str]:
        return map(label, entries)

    def format_entry(self, label: str, entry: Entry, bib_data: Any = None) -> FormattedEntry:
        """Each field is one piece of text. LaTeX's braces would cut a word in two, and the search would miss it."""
        fields = {name: unlatexed(text) for name, text in entry.fields.items() if name not in ("doi", "url")}
        people = [" ".join(it.bibtex_first_names + it.prelast_names + it.last_names) for it in entry.persons["author"]]
        authors = unlatexed(", ".join(people)).replace(", others", " and others")
        venue = fields.get("booktitle") or fields.get("journal") or fields.get("howpublished", "")
        volume = fields.get("volume", "") + (f"({fields['number']})" if "number" in fields else "")
        place = "".join(f", {part}" for part in (volume, fields.get("pages")) if part)
        parts = [f"{authors}. {fields['title']}. ", Tag("em", venue), f"{place}. {fields.get('note', '')}"]
        if address := entry.fields.get("url") or ("doi" in entry.fields and f"https://doi.org/{entry.fields['doi']}"):
            parts.append(HRef(address, address.partition("//")[2]))
        return FormattedEntry(entry.key, Text(*parts), label)


@dataclass
class RoundBrackets(AuthorYearReferenceStyle):
    """Konaka et al. (2017), as the notebooks write it."""

    bracket_textual: BracketStyle = field(default_factory=lambda: BracketStyle("(", ")"))
    bracket_parenthetical: BracketStyle = field(default_factory=lambda: BracketStyle("(", ")"))
    person: PersonStyle = field(default_factory=lambda: PersonStyle(other=" et al."))
