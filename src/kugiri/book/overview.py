"""The parts of the front page and the data page that are computed from records."""

from collections.abc import Collection, Mapping

from kugiri.book.origins import Origins, folded
from kugiri.data.catalogue import catalogue
from kugiri.display.chapters import sample_inputs
from kugiri.display.claims import Finding, claim_rows_html, claims_html, findings
from kugiri.evaluation import Results
from kugiri.studies.front import STORIES
from kugiri.studies.front.story import Story, paragraph
from kugiri.studies.registry import STUDIES, design

Book = Mapping[str, Results]


def fragments(book: Book, origins: Origins, published: Collection[str]) -> dict[str, str]:
    """Markdown for the pages to include, by name."""
    clone = f"git clone {origins.address} kugiri && cd kugiri\n" * bool(origins.address)
    return {
        "papers": "".join(_paper(story, book) for story in STORIES),
        "claims": _raw(_claims(book) + _origin(book, origins, published)),
        "tools": "".join(_tool(story, book) for story in STORIES),
        "make": f"```text\n{clone}make book\n```\n",
        "data_sets": _data_sets(),
    }


def _raw(markup: str) -> str:
    return f"```{{raw}} html\n{markup}\n```\n\n"


def results_of(story: Story, book: Book) -> list[Results]:
    return [book.get(name, Results(name)) for name in story.studies]


def found(story: Story, book: Book) -> str:
    """Records with 1,000 resamples are older than the conditions for judging a claim."""
    chapters = results_of(story, book)
    older = any(
        results.provenance[row["experiment"]]["resamples"] == 1000
        for results in chapters
        for row in results.rows("claims").to_dict("records")
        if row["verdict"] != "untested"
    )
    note = "These verdicts rest on 1,000 resamples, and their premises were not checked." * older
    return paragraph(story.found(*chapters), note) or "This run did not test it."


def claims_of(name: str, book: Book) -> list[Finding]:
    return findings(book.get(name, Results(name)), design(name).claims)


def _paper(story: Story, book: Book) -> str:
    links = ", or ".join(f"{{doc}}`{words} <{name}>`" for name, words in story.studies.items())
    return (
        f"## {story.topic}\n\n{story.paper} ({{cite:year}}`{story.reference}`).\n\n{_raw(story.picture)}"
        f"*What it claimed.* {story.claimed}\n\n"
        f":::{{container}} kugiri-found\n*What we found.* {found(story, book)}\n\n{links}.\n:::\n\n"
    )


def _claims(book: Book) -> str:
    rows = []
    for story in STORIES:
        rows.append(f'<tr class="kugiri-topic"><th colspan="3" scope="colgroup">{story.topic}</th></tr>')
        for name in story.studies:
            rows += claim_rows_html(claims_of(name, book), brief=True, page=f"{name}.html")
    return claims_html("".join(rows), "Each claim is drawn on its own scale, since their units differ.")


def _origin(book: Book, origins: Origins, published: Collection[str]) -> str:
    parts = [origins.drawn_by(Finding.strip, "Finding.strip")]
    for name in filter(book.__contains__, STUDIES):
        judged = book[name].claims.experiment[book[name].claims.verdict != "untested"].unique()
        parts.append(origins.records(book[name], ["claims"], list(judged), published=name in published))
    return folded(*parts)


def _tool(story: Story, book: Book) -> str:
    tool = story.tool
    worth = tool.worth(*results_of(story, book)) or ""
    return f"**{{doc}}`{tool.name} <{tool.manual}>`.** {worth}\n\n```{tool.language}\n{tool.command}\n```\n\n"


def announcement(book: Book) -> str:
    """What every page says at its top, unless all the records are of the paper profile on the public data."""
    known = [(name, known) for name, results in book.items() for known in results.provenance.values()]
    notes = {
        "On your data": [name for name, run in known if run["own_data"]],
        "Partly on the sample, so the figures support no conclusion": [
            name for name, run in known if run["own_data"] and sample_inputs(book[name])
        ],
        "A sample run, whose figures show the machinery and support no conclusion": [
            name for name, run in known if run["profile"] == "sample" and not run["own_data"]
        ],
        "From a quick run, and so provisional": [name for name, run in known if run["profile"] == "quick"],
    }
    return " ".join(f"{note}: {', '.join(dict.fromkeys(names))}." for note, names in notes.items() if names)


def absent_chapter(name: str) -> str:
    return f"# {name} (not run)\n\nThis book has no records of `{name}`. To make them:\n\n    kugiri run {name}\n"


def _data_sets() -> str:
    return "".join(
        f"- **`{name}`**: {entry.title}. {entry.note}\n  - Credit: {entry.credit}.\n  - Licence: {entry.licence}.\n"
        for name, entry in catalogue().items()
    )
