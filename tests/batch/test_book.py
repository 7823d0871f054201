"""The published book, built with no data and opened in a real browser."""

import base64
import functools
import re
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlparse

import nbformat
import pandas as pd
import pytest
import yaml

from kugiri import display
from kugiri._core.sources import BOOK, NOTEBOOKS, PUBLISHED, ROOT
from kugiri.batch import notebooks
from kugiri.batch.execute import execute
from kugiri.batch.run import Chapter
from kugiri.book.build import build_book
from kugiri.book.render import render
from kugiri.evaluation.names import NAMES, WORDINGS, labels_of
from kugiri.studies.registry import BENCHMARKS, STUDIES, design

CONTENTS = yaml.safe_load((BOOK / "_toc.yml").read_text())
CHAPTERS = [chapter for part in CONTENTS["parts"] for chapter in part["chapters"]]
PAGES = [
    "index",
    *STUDIES,
    *(f"{name}_checks" for name in STUDIES),
    *BENCHMARKS,
    *(entry["file"] for chapter in CHAPTERS for entry in [chapter, *chapter.get("sections", [])]),
]
WIDTHS = {"desktop": 1280, "phone": 390}
LAYOUT = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUGIRI_DATA", str(tmp_path_factory.mktemp("no-data")))
        patch.delenv("GITHUB_REPOSITORY", raising=False)
        return build_book(tmp_path_factory.mktemp("book")).parent


@pytest.fixture(scope="module")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, address):
    """Opens a page. Any console error, failed request, or request to another host fails the test."""
    faults, contexts = [], []

    def refuse(route):
        faults.append(f"another host: {route.request.url}")
        route.abort()

    def opened(name, width=WIDTHS["desktop"], **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.route(lambda url: not url.startswith(address), refuse)
        page.on("console", lambda message: message.type == "error" and faults.append((message.text, message.location)))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"{address}/{name}")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


def test_the_front_page_has_each_claim_in_words_with_its_verdict(visit):
    rows = visit("index.html").locator("tr:has(.kugiri-claim)").all_inner_texts()
    claims = [design(name).load("published").rows("claims", part="") for name in STUDIES]
    expected = [row for rows in claims for row in zip(rows.claim, rows.verdict, strict=True)]
    assert len(rows) == len(expected) >= 16
    for row, (claim, verdict) in zip(rows, expected, strict=True):
        assert WORDINGS[claim].words in row and verdict in row


@pytest.mark.parametrize("name", STUDIES)
def test_a_page_shows_the_parameters_of_its_results(visit, name):
    shown = visit(f"{name}.html").locator(".tag_parameters pre").text_content()
    assert "profile = 'paper'" in shown and "encoding = 'utf-8'" in shown
    assert ("fitted = True" in shown) == (name in ("senses", "sts"))  # where their verdicts are judged


def test_a_downloaded_notebook_redraws_its_own_page(site, tmp_path):
    def shown(path):
        cells = [
            cell for cell in nbformat.read(path, 4).cells if "injected-parameters" not in cell.metadata.get("tags", [])
        ]
        outputs = [output.data for cell in cells for output in cell.get("outputs", []) if "data" in output]
        return re.sub(r"T_\w+", "", str(outputs))  # pandas gives each table a random id

    execute(notebooks.read(site / "_sources/sts.ipynb"), tmp_path / "again.ipynb", {}, quiet=True)
    assert shown(tmp_path / "again.ipynb") == shown(site / "_sources/sts.ipynb")
    assert (
        "A sample run" not in (text := (tmp_path / "again.ipynb").read_text(encoding="utf-8")) and "{cite" not in text
    )


def typeset(page):
    if maths := page.locator(".math").count():
        page.wait_for_function(f"document.querySelectorAll('.math mjx-container').length == {maths}")
        assert page.locator("mjx-merror").count() == 0
    return page


def inaccessible(page, *rules):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    options = {"resultTypes": ["violations"], "preload": False} | ({"runOnly": list(rules)} if rules else {})
    found = axe.run(page, options=options).response["violations"]
    return [(rule["id"], len(rule["nodes"]), [node["html"][:90] for node in rule["nodes"][:3]]) for rule in found]


@pytest.mark.parametrize("name", [*PAGES, "search"])
def test_axe_finds_nothing_on_a_light_desktop_or_a_dark_phone(visit, name):
    assert inaccessible(typeset(visit(f"{name}.html"))) == []
    phone = typeset(visit(f"{name}.html", WIDTHS["phone"], color_scheme="dark"))
    assert inaccessible(phone, "color-contrast", "scrollable-region-focusable", "link-name", "button-name") == []


def test_each_kind_of_fault_in_a_layout_is_caught(visit):
    page, (chart, axes) = typeset(visit("senses.html")), display.subplots(alt="")
    axes.imshow([[0, 1]])
    axes.legend(axes.plot([0, 1]), ["a line"], loc="center")
    axes.set_xlabel("long " * 40)
    svg = base64.b64decode(re.search('base64,(.*?)"', chart._repr_html_())[1])
    page.route("**/figures/*", lambda route: route.fulfill(body=svg))
    page.add_style_tag(
        content="""article table { min-width: 2000px }
        img.kugiri-figure { width: 100px !important; min-width: 0 !important } div.math { width: 50px }"""
    )
    page.evaluate("document.querySelectorAll('.kugiri-cue').forEach(cue => cue.remove())")
    kinds = {fault.partition(":")[0] for fault in page.evaluate(LAYOUT, True)}
    assert kinds >= {"a formula is cut", "no cue to scroll", "a table is cut", "a result is hidden"}
    assert kinds >= {"type too small", "a legend on the axes", "a label is cut", "not a vector figure"}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_works_at_both_widths(visit, site, address, name):
    page = typeset(visit(f"{name}.html"))
    if name.removesuffix("_checks") in [*STUDIES, "index", "together"]:
        keys = {*NAMES[""]["dataset"], *(key for study in STUDIES for key in NAMES[study]["system"])}
        names = " ".join(name for study in STUDIES for name in labels_of(study).values())
        page.add_style_tag(content="pre, code, .tag_own-run { visibility: hidden }")
        text = page.inner_text("article")
        assert not [key for key in keys if re.search("[-_]", key) and key not in names and key in text]
        assert not re.findall(r"(?i)\bour targets?\b|\bwe aimed\b", text)
    for link in set(page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")):
        if link.startswith(address):
            target, anchor = site / unquote(urlparse(link).path[1:]), urldefrag(link).fragment
            assert target.is_file(), link
            assert not anchor or f'id="{unquote(anchor)}"' in target.read_text(encoding="utf-8"), link
    assert page.eval_on_selector_all("article img", "images => images.every(i => i.alt && i.naturalWidth)")
    assert not [
        word
        for word in ("Warning:", "{cite", "%|", "/tmp/", "/home/", "Traceback")
        if word in page.inner_text("article")
    ]
    for screen, width in WIDTHS.items():
        page.set_viewport_size({"width": width, "height": 800})
        faults = page.evaluate(LAYOUT, screen == "desktop")
        assert faults == [], screen


@pytest.mark.parametrize("name", [name for name in PAGES if name.removesuffix("_checks") in STUDIES])
def test_each_figure_and_table_leads_to_its_records_and_its_command(visit, name):
    cells = visit(f"{name}.html").locator(".cell:not(.tag_own-run):has(.kugiri-figure, table.kugiri)").all()
    papers_own = [cell for cell in cells if "Tables 7 and 8" in cell.text_content()]
    assert len(cells) > 3
    for cell in (cell for cell in cells if cell not in papers_own):
        assert re.search(
            r"kugiri (reproduce|run) \w+ .*experiments? \w+", cell.locator(".kugiri-origin").text_content()
        )


def test_a_finding_leads_to_the_files_that_have_its_numbers(visit, site):
    cell = visit("sts.html").locator(".cell", has_text="It beats plain word vectors")
    links = cell.locator(".kugiri-origin a").evaluate_all("links => links.map(it => it.getAttribute('href'))")
    assert links == [f"records/sts/{file}" for file in ("gains.csv", "provenance.json", "summary.csv")]
    assert re.findall(r"--experiment (\w+)", " ".join(cell.locator("li").all_text_contents())) == ["large"]
    gains = pd.read_csv(site / links[0]).query(
        "experiment == 'large' and system == 'plain-vectors' and baseline == 'improved' and split == 'test'"
    )
    assert f"by {-gains.value[gains.metric == 'pearson'].item():+.3f}" in " ".join(cell.inner_text().split())


def test_the_readme_gives_the_front_pages_findings(visit):
    front = " ".join(visit("index.html").inner_text("article").replace("’", "'").split())
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    findings = readme.partition("## Findings")[2].partition("```")[0]
    prose = re.sub(r"\]\(.*?\)", "", findings)
    outcomes = re.findall(r"\*\*([^*\[]+)\*\*", prose.partition("## What you can use")[0])
    figures = re.findall(r"\d+\.\d+|\d+%|\d+(?= of )", prose)
    assert len(outcomes) == 3 and len(figures) > 6
    assert [text for text in [*outcomes, *figures] if text not in front] == []


def test_a_figure_enlarges(visit):
    page = visit("senses.html", WIDTHS["phone"])
    page.locator(".kugiri-enlarge").first.click()
    assert page.locator("dialog[open] img").bounding_box()["width"] > 1.8 * WIDTHS["phone"]
    page.keyboard.press("Escape")
    assert not page.locator("dialog[open]").count()


def test_on_github_the_links_lead_to_that_repository(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", "someone/fork")
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://github.com")
    chapter = Chapter(tmp_path_factory.mktemp("executed") / "sts.ipynb", PUBLISHED / "sts", {"records": "published"})
    execute(notebooks.read(NOTEBOOKS / "sts.ipynb"), chapter.executed, chapter.parameters, quiet=True)
    front = chapter.executed.with_name("index.ipynb")
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# Front")]), front)
    others = Chapter(front, PUBLISHED / "sts", {})  # the manual links to every chapter
    render(dict.fromkeys(STUDIES + BENCHMARKS, others) | {"sts": chapter}, tmp_path, front)
    files = "sts_checks.html", "manual/install.html", "_sources/sts.ipynb"
    checks, manual, download = ((tmp_path / name).read_text(encoding="utf-8") for name in files)
    linked = re.findall(r"https://github.com/someone/fork/blob/\w+/([\w/.-]+)", checks + manual + download)
    expected = {"notebooks/sts.py", "book/manual/install.md", "book/manual/own-system.md"}
    assert expected <= set(linked) and all((ROOT / it).is_file() for it in linked)
    assert f"/tree/{design('sts').load('published').provenance['main']['commit']}/" in checks
    assert "git clone https://github.com/someone/fork" in manual and "executablebooks/jupyter-book" not in checks


def test_the_references_are_sorted_and_labelled_as_they_are_cited(visit):
    labels = [text.strip("[]") for text in visit("references.html").locator(".citation .label").all_text_contents()]
    assert labels == sorted(labels, key=lambda label: label.lower().replace("ö", "o"))
    assert {"Östling and Tiedemann, 2016", "Parekh et al., 2021", "Unidentified authors, 2012"} <= set(labels)
    cited = visit("senses.html").locator("article a[href^='references.html']").all_text_contents()
    assert {text for text in cited if not text.isdigit()} <= set(labels) and "Neelakantan et al., 2014" in cited


def test_the_reference_has_the_docstrings_and_no_private_name(visit):
    text = visit("manual/reference.html").inner_text("article")
    assert "Each word’s sense." in text and "tag_phrases" in text and "lexicon" not in text


def test_japanese_is_drawn_with_its_own_glyphs(visit):
    page = visit("index.html")
    assert "区切り" in page.inner_text("article")
    draw = """character => {
        const canvas = document.createElement('canvas'), pen = canvas.getContext('2d');
        pen.font = '30px ' + getComputedStyle(document.body).fontFamily;
        pen.fillText(character, 5, 40);
        return canvas.toDataURL();
    }"""
    if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", ":lang=ja"]):
        pytest.skip("needs a Japanese font")
    assert page.evaluate(draw, "区") != page.evaluate(draw, "切")  # two missing glyphs would be the same box


@pytest.mark.parametrize(
    ("query", "first"),
    [("NP-MSSG", "senses"), ("bunsetsu", "tagged_mt"), ("Östling", ""), ("ostling", ""), ("Kneser-Ney", "")],
)
def test_search_leads_with_the_chapter_and_lists_only_pages_with_the_term(visit, site, query, first):
    page = visit(f"search.html?q={query}")
    page.wait_for_selector(".search-summary:has-text('finished')")
    links = page.eval_on_selector_all("#search-results li > a", "links => links.map(it => it.getAttribute('href'))")
    assert links and (not first or links[0].startswith(f"{first}.html"))
    for link in links:
        text = re.sub("<.*?>", "", (site / urldefrag(link).url).read_text(encoding="utf-8"))
        assert query.lower().replace("ö", "o") in text.lower().replace("ö", "o"), link


@pytest.mark.parametrize("name", STUDIES)
def test_an_explorer_switches_survives_back_and_shows_one_example_without_javascript(visit, address, name):
    page, still = visit(f"{name}.html"), visit(f"{name}.html", java_script_enabled=False)
    assert (
        still.locator(".kugiri-panel[open]:visible").count() == page.locator(".kugiri-explorer select:visible").count()
    )
    explorer = page.locator(".kugiri-explorer:has(> .kugiri-panel ~ .kugiri-panel)").first
    explorer.locator("select").first.select_option(index=1)
    for _ in range(2):
        assert [it.evaluate("fold => fold.open") for it in explorer.locator("> .kugiri-panel").all()[:2]] == [
            False,
            True,
        ]
        assert explorer.locator("select").first.evaluate("menu => menu.selectedIndex") == 1
        page.goto(f"{address}/data.html")
        page.go_back()


def test_an_order_of_phrases_gives_its_recorded_sentence(visit):
    row = design("paraphrase").load("published").orders.iloc[7]
    page = visit("paraphrase.html")
    page.get_by_label("A sentence").select_option(re.sub(r"[][]", "", row.input))
    page.locator(".kugiri-panel[open] select").select_option(row.order)
    assert row.likeliest in page.locator(".kugiri-panel[open] .kugiri-panel[open]").text_content()


def test_the_map_shows_a_typed_word_and_says_when_it_is_unknown(visit, address):
    senses = design("senses").load("published").rows("sense_map", word="spring")
    page = visit("senses.html", WIDTHS["phone"])
    box, labels = page.locator(".kugiri-map input"), page.locator(".kugiri-map svg text")
    for unknown in ("<b>zzz", "constructor"):
        box.fill(unknown)
        assert f"“{unknown}” is not one of" in page.inner_text(".kugiri-map [role=status]") and not labels.count()
    box.fill(" Spring")
    page.goto(f"{address}/data.html")
    page.go_back()
    assert labels.all_text_contents()[len(senses) :] == " ".join(senses.neighbours).split()
    boxes = [it.bounding_box() for it in page.locator(".kugiri-map svg rect").all()]
    assert not any(
        all(
            a[at] < b[at] + b[size] - 2 and b[at] < a[at] + a[size] - 2
            for at, size in (("x", "width"), ("y", "height"))
        )
        for a, b in combinations(boxes, 2)
    )
    box.focus()
    neighbour = (button := page.locator(".kugiri-map button").first).inner_text()
    button.click()
    assert box.input_value() == neighbour and labels.first.text_content().startswith(neighbour)
    page.go_back()
    assert box.input_value() == " Spring" and labels.first.text_content().startswith("spring")
    box.fill("springy")
    assert "Try “spring”." in page.inner_text(".kugiri-map [role=status]")
