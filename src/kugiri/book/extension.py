"""The book's Sphinx extension: its style of references, its search, and its links to the repository."""

import re
from typing import Any

from pybtex.plugin import register_plugin as register_formatting
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish
from sphinxcontrib.bibtex.plugin import register_plugin

from kugiri.book.references import ByAuthor, RoundBrackets, unaccented

JAPANESE = "[々ぁ-ヺー㐀-鿿]"


class SearchWithCompounds(SearchEnglish):
    """NP-MSSG is one term, and Östling is also found as Ostling. Japanese goes by its pairs of characters."""

    js_splitter_code = rf"""
        var splitQuery = query => query
            .replace(/{JAPANESE}+/g, run => ` ${{run.replace(/(?<=.).(?=.)/g, "$& $&")}} `)
            .match(/[\p{{L}}\p{{N}}_]+(?:-[\p{{L}}\p{{N}}_]+)*/gu) || [];
    """

    def word_filter(self, word: str) -> bool:
        return not word.isascii() or super().word_filter(word)  # Sphinx drops short words in kana

    def split(self, input: str) -> list[str]:
        words = super().split(input) + re.findall(r"\w+(?:-\w+)+", input)
        japanese = re.findall(JAPANESE, input) + re.findall(f"(?=({JAPANESE}{{2}}))", input)
        return words + japanese + [unaccented(word) for word in words if not word.isascii()]


def _link_to_the_notebook(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """A chapter's source is its notebook, and not a file of the book's folder."""
    if context.get("page_source_suffix") == ".ipynb" and app.config.html_theme_options.get("repository_url"):
        for button in (it for group in context["header_buttons"] for it in group.get("buttons", [])):
            if "url" in button:
                notebook = f"/notebooks/{page.removesuffix('_checks')}.py"
                button["url"] = button["url"].replace(f"/book/{page}.ipynb", notebook)


def setup(app: Sphinx) -> dict[str, bool]:
    register_formatting("pybtex.style.formatting", "kugiri", ByAuthor)
    register_plugin("sphinxcontrib.bibtex.style.referencing", "kugiri", RoundBrackets)
    app.add_search_language(SearchWithCompounds)
    app.connect("html-page-context", _link_to_the_notebook, priority=900)  # after the theme has made its buttons
    return {"parallel_read_safe": True}
