"""The README's findings and its picture, which say what the front page says.

`kugiri publish` writes them. After editing their wording, run `python -m kugiri.book.readme` in a clone.
"""

import html
import re
from pathlib import Path
from textwrap import fill

from kugiri._core.files import replacing
from kugiri._core.sources import PUBLISHED, ROOT
from kugiri.book.overview import Book, claims_of, found, results_of
from kugiri.display.claims import STRIP_HEIGHT, STRIP_WIDTH
from kugiri.evaluation.records import PROVENANCE
from kugiri.studies.front import STORIES
from kugiri.studies.registry import STUDIES, design

PICTURE = "claims.svg"
COMPUTED = re.compile(r"(<!-- (\w+): written by kugiri publish -->\n).*?(<!-- end -->)", re.DOTALL)
WORDS_WIDTH, VERDICT_WIDTH, FIGURES_WIDTH = 500, 100, 250


def load(published: Path = PUBLISHED) -> Book:
    return {name: design(name).load(published / name) for name in STUDIES if (published / name / PROVENANCE).exists()}


def updated(readme: str, book: Book) -> str:
    parts = {
        "findings": "\n".join(
            f"### {story.topic}\n\n{story.paper} ({story.year}).\n\n"
            f"*What it claimed.* {story.claimed}\n\n*What we found.* {found(story, book)}\n"
            for story in STORIES
        ),
        "tools": "".join(
            f"- **[{tool.name}](book/{tool.manual}.md).** {tool.worth(*results_of(story, book)) or ''}\n"
            for story in STORIES
            for tool in [story.tool]
        ),
    }
    return COMPUTED.sub(lambda match: f"{match[1]}{_wrapped(parts[match[2]])}{match[3]}", readme)


def _wrapped(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(
        fill(it, 120, subsequent_indent="  " * it.startswith("- "), break_on_hyphens=False) for it in lines
    )


def picture(book: Book) -> str:
    """The front page's plot of the claims, as one SVG file."""
    rows, verdict_at = [], WORDS_WIDTH + STRIP_WIDTH + 12

    def text(x: float, words: str, *, bold: bool = False) -> str:
        return f'<text x="{x}" y="16" font-weight="{700 if bold else 400}">{html.escape(words)}</text>'

    rows.append(text(WORDS_WIDTH - 60, "● ours, with its 95% interval; × the paper's"))
    for story in STORIES:
        rows.append(text(8, story.topic, bold=True))
        for it in (it for name in story.studies for it in claims_of(name, book)):
            row = text(32 if it.part else 16, it.wording.words) + text(verdict_at, it.verdict, bold=not it.part)
            if it.has_effect:
                row += f'<g transform="translate({WORDS_WIDTH})">{it.strip()}</g>'
                row += text(verdict_at + VERDICT_WIDTH, it.figures(interval=False))
            rows.append(row)
    width, height = verdict_at + VERDICT_WIDTH + FIGURES_WIDTH, STRIP_HEIGHT * len(rows) + 8
    lines = "".join(f'<g transform="translate(0 {STRIP_HEIGHT * at})">{row}</g>\n' for at, row in enumerate(rows))
    look = 'font-family="Arial, Helvetica, sans-serif" font-size="14" color="#222" fill="#222"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" {look}>\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{lines}</svg>\n'
    )


def write(published: Path = PUBLISHED) -> None:
    """The README is rewritten only for the project's own records."""
    book = load(published)
    files = {published / PICTURE: picture(book)}
    if published == PUBLISHED:
        files[ROOT / "README.md"] = updated((ROOT / "README.md").read_text(encoding="utf-8"), book)
    for path, text in files.items():
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write()
