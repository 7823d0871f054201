"""The front page's words and the README, against the records."""

import re

import pandas as pd
import pytest

from kugiri._core.sources import PUBLISHED, ROOT
from kugiri.book import overview, readme
from kugiri.evaluation import Results
from kugiri.studies.front import STORIES, tags

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_readme_and_its_picture_are_those_of_the_published_records():
    book = readme.load()
    assert readme.COMPUTED.subn("", README)[1] == 2
    assert readme.updated(README, book) == README, "Run: python -m kugiri.book.readme"
    assert readme.picture(book) == (PUBLISHED / readme.PICTURE).read_text(encoding="utf-8")


def test_each_result_in_the_readme_is_a_figure_of_the_records():
    """By the files alone, with none of the code that words them."""
    tables = [pd.read_csv(path) for name in ("claims", "summary", "gains") for path in PUBLISHED.glob(f"*/{name}.csv")]
    values = pd.concat([table[column] for table in tables for column in table.filter(regex="^value$|effect$")]).abs()
    known = {format(value, form) for value in values for form in (".2f", ".3f", ".0%")}
    results = " ".join("".join(match[0] for match in readme.COMPUTED.finditer(README)).split())
    figures = re.findall(r"\d+\.\d+|\d+%", results)
    assert len(figures) > 8 and set(figures) <= known
    claim = pd.read_csv(PUBLISHED / "sts/claims.csv").set_index("claim").loc["S5"]
    assert f"by {claim.effect:+.3f}, where the paper has {claim.paper_effect:+.3f}".replace("-", "−") in results
    # No result stands outside those parts, where nothing would check it.
    prose = re.sub(r"(?s)```.*?```", "", readme.COMPUTED.sub("", README))
    assert not re.findall(r"\b0\.\d+|\d%", prose)


def test_a_book_without_records_finds_nothing():
    for story in STORIES:
        assert overview.found(story, {}) == "This run did not test it."
        assert story.tool.worth(*overview.results_of(story, {})) is None


def claims(harms, helps):
    rows = [("T1", "", "inconclusive", None, None), ("T6", "", *helps, 1.2)]
    rows += [("T1", f"tatoeba-{name}", *harm, 0.7) for name, harm in zip(("simple", "complex"), harms, strict=True)]
    frame = pd.DataFrame(rows, columns=["claim", "part", "verdict", "effect", "paper_effect"])
    return Results("tagged_mt", {"claims": frame.assign(low=frame.effect - 0.1, high=frame.effect + 0.1)})


@pytest.mark.parametrize(
    ("harms", "helps", "outcome", "figures"),
    [
        (
            [("reproduced", 0.5), ("reproduced", 1)],
            ("reproduced", 0.9),
            "The harm holds on all 2 corpora. The help holds.",
            ["−1.00", "−0.70", "+0.90", "+1.20"],
        ),
        (
            [("contradicted", -0.3), ("inconclusive", -0.05)],
            ("contradicted", -2),
            "The harm is not settled on complex sentences, and does not hold on simple sentences. The help does not "
            "hold.",
            ["+0.05", "−0.70", "−2.00", "+1.20"],
        ),
    ],
)
def test_the_words_on_tags_follow_the_verdicts(harms, helps, outcome, figures):
    found = tags.found(claims(harms, helps))
    assert found.startswith(f"**{outcome}**") and re.findall(r"[−+][\d.]+\d", found) == figures
