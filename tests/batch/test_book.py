"""The published book, built with no data and opened in a real browser."""

import base64
import functools
import re
import shutil
import subprocess
import threading
import unicodedata
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlparse

import nbformat
import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup

from kugiri import display
from kugiri._core.sources import BOOK, PUBLISHED, ROOT
from kugiri.batch import notebooks
from kugiri.batch.execute import execute
from kugiri.book.build import build_book
from kugiri.book.origins import FROM_THE_PAPERS, sources_of_cells
from kugiri.book.pdf import PDF, chromium
from kugiri.book.render import where_the_source_is
from kugiri.errors import KugiriError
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
WIDTHS = {"desktop": 1280, "phone": 320}
LAYOUT = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def why_no_browser():
    try:
        chromium()
    except KugiriError as error:
        return str(error)
    return ""


def expect_in_view(locator):
    pytest.importorskip("playwright.sync_api").expect(locator).to_be_in_viewport(timeout=30_000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUGIRI_DATA", str(tmp_path_factory.mktemp("no-data")))
        patch.setenv("KUGIRI_REPOSITORY", "https://github.com/someone/fork")
        return build_book(tmp_path_factory.mktemp("book"), pdf=not why_no_browser()).parent


@pytest.fixture(scope="module")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(site):  # which must be printed first, since a thread has room for one Playwright
    if reason := why_no_browser():
        pytest.skip(reason)
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium())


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


def check_with_axe(page):
    """On a light desktop, and then on a dark phone."""
    assert inaccessible(page) == []
    page.set_viewport_size({"width": WIDTHS["phone"], "height": 800})
    page.emulate_media(color_scheme="dark")
    page.add_style_tag(content="* { transition: none !important }")
    page.wait_for_function("document.documentElement.dataset.theme == 'dark'")
    assert inaccessible(page, "color-contrast", "scrollable-region-focusable", "link-name", "button-name") == []


def test_an_empty_search_says_what_to_do(visit):
    page = visit("search.html?q=+")
    assert "Type a word" in page.inner_text("#search-results")
    check_with_axe(visit("search.html"))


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
    page.locator("article td").first.evaluate("cell => cell.innerHTML = '<span class=pre>min_<br>count</span>'")
    page.evaluate("document.querySelectorAll('.kugiri-cue').forEach(cue => cue.remove())")
    kinds = {fault.partition(":")[0] for fault in page.evaluate(LAYOUT, True)}
    assert kinds >= {"a formula is cut", "no cue to scroll", "a table is cut", "a result is hidden", "a name is broken"}
    assert kinds >= {"type too small", "a legend on the axes", "a label is cut", "not a vector figure"}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_works_at_both_widths(visit, site, address, name):
    page = typeset(visit(f"{name}.html"))
    check_with_axe(page)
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
    cells = (
        visit(f"{name}.html").locator(".cell:not(.tag_own-run, .tag_diagram):has(.kugiri-figure, table.kugiri)").all()
    )
    assert len(cells) > 3
    for cell in cells:
        origin = cell.locator(".kugiri-origin").text_content()
        assert re.search(r"kugiri (reproduce|run) \w+ .*experiments? \w+|Records: published.toml\.", origin)


def test_a_finding_leads_to_the_files_that_have_its_numbers(visit, site):
    cell = visit("sts.html").locator(".cell", has_text="It beats plain word vectors")
    links = cell.locator(".kugiri-origin p a").evaluate_all("links => links.map(it => it.getAttribute('href'))")
    assert links == [f"records/sts/{file}" for file in ("gains.csv", "provenance.json", "summary.csv")]
    assert re.findall(r"--experiment (\w+)", " ".join(cell.locator("li").all_text_contents())) == ["large"]
    gains = pd.read_csv(site / links[0]).query(
        "experiment == 'large' and system == 'improved' and baseline == 'plain-vectors' and split == 'test'"
    )
    (gain,) = gains[gains.metric == "pearson"].itertuples()
    assert gain.text.startswith(f"'{gain.value:+.3f} [")
    assert f"by {gain.text[1:]}" in " ".join(cell.inner_text().split())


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


def test_the_links_lead_to_the_repository_that_the_workflow_names(site):
    steps = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text())["jobs"]["deploy"]["steps"]
    (step,) = (step for step in steps if "kugiri book --pdf" in step.get("run", ""))
    assert step["env"] == {"KUGIRI_REPOSITORY": "${{ github.server_url }}/${{ github.repository }}"}
    files = "sts_checks.html", "manual/install.html", "_sources/sts.ipynb"
    checks, manual, download = ((site / name).read_text(encoding="utf-8") for name in files)
    linked = re.findall(r"https://github.com/someone/fork/blob/\w+/([\w/.-]+)", checks + manual + download)
    expected = {"notebooks/sts.py", "book/manual/install.md", "book/manual/own-system.md"}
    assert expected <= set(linked) and all((ROOT / it).is_file() for it in linked)
    assert f"/tree/{design('sts').load('published').provenance['main']['commit']}/" in checks
    assert "git clone https://github.com/someone/fork" in manual and "executablebooks/jupyter-book" not in checks


def test_a_downloaded_page_has_its_text_and_a_book_with_no_address_says_so(site, monkeypatch):
    for page, text in {"index.ipynb": "What we found", "data.md": "Licence:", "manual/install.md": "git clone"}.items():
        assert text in (site / "_sources" / page).read_text(encoding="utf-8")
    monkeypatch.delenv("KUGIRI_REPOSITORY", raising=False)
    assert "no address" in where_the_source_is()


def test_the_pdf_has_the_findings_in_text_and_contents_that_lead_to_their_pages(visit, site):
    front = visit("index.html")
    assert (site / front.get_attribute(".kugiri-pdf a", "href")).read_bytes() == (site.parent / PDF).read_bytes()
    document = pytest.importorskip("pypdf").PdfReader(site.parent / PDF)
    lines = [page.extract_text().splitlines() for page in document.pages]

    def squeezed(*texts):
        return "".join(unicodedata.normalize("NFKC", "".join(texts)).split())

    pages = [squeezed(*own) for own in lines]
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    assert squeezed(citation["title"]) in pages[0] and f"Version{citation['version']}," in pages[0]
    for finding in front.locator(".tag_finding strong").all_inner_texts():
        assert squeezed(finding) in pages[0]
    entries = re.findall(r"(?m)^([\dA-Z][.\d]*\s.+?|References) ?(\d+)$", "\n".join(lines[1]))
    assert len(entries) > 20
    for heading, number in entries:
        assert squeezed(heading) in pages[int(number) - 1] and pages[int(number) - 1].startswith(number)
    text = "".join(pages)
    assert "文脈の再学習" in text and "Neelakantanetal.,2014" in pages[-1] + pages[-2] + pages[-3]
    assert not re.findall(r"Codeandrecords|Showthecode|Solution|\\frac", text)
    assert not [page.page_number for page in document.pages if len(page.images)]  # every figure is a vector


def test_every_published_file_has_a_link_and_every_result_leads_to_files(site):
    pages = [BeautifulSoup(path.read_bytes(), "html.parser") for path in site.glob("*.html")]
    linked = {link["href"] for page in pages for link in page.select("a[href^='records/']")}
    assert {f"records/{path.relative_to(PUBLISHED).as_posix()}" for path in PUBLISHED.glob("*/*")} <= linked
    results = ".cell:not(.tag_live, .tag_own-run, .tag_parameters, :has(.kugiri-origin, .kugiri-idea))"
    unlinked = [cell.text.strip() for page in pages for cell in page.select(results)]
    assert [text[:80] for text in unlinked if re.search(r"\d", text) and "Its effect:" not in text] == []


def test_a_cell_rests_on_the_records_behind_its_variables():
    cells = {
        "gain = published.gain()\nSYSTEMS = list('ab')": [["sts", "gains", ["large"]]],
        "def words():\n    return f'{gain}'": [],
        "say(words(), PAPER)": [],
        "gain = SYSTEMS\nsay(gain)": [],
    }
    code = [nbformat.v4.new_code_cell(source, metadata={"records": reads}) for source, reads in cells.items()]
    *_, inherited, unrelated = sources_of_cells("sts", nbformat.v4.new_notebook(cells=code))
    assert inherited == {("sts", "gains", "large"), FROM_THE_PAPERS} and not unrelated


def test_each_claim_leads_to_its_own_place(visit):
    page = visit("index.html")
    links = page.locator(".kugiri-claim a")
    anchors = [urldefrag(link.get_attribute("href")).fragment for link in links.all()]
    assert anchors == [claim for name in STUDIES for claim in design(name).claims]
    links.nth(anchors.index("S2")).click()
    expect_in_view(typeset(page).locator("h3", has_text="The swing"))


def test_on_a_phone_the_contents_close_over_the_chosen_section(visit):
    page = visit("senses.html", WIDTHS["phone"])
    page.locator("button.secondary-toggle").click()
    page.locator("dialog[open] a", has_text="Exercises").click()
    expect_in_view(page.locator("h2", has_text="Exercises"))
    assert not page.locator("dialog[open]").count()


@pytest.mark.parametrize(
    ("query", "name"), [("silhouette", "senses_checks"), ("文脈", "references"), ("並び替え", "index")]
)
def test_a_search_hit_leads_to_its_words(visit, query, name):
    page = visit(f"search.html?q={query}")
    page.locator(f"#search-results a[href*='{name}.html']").click()
    expect_in_view(page.locator("article .highlighted:visible", has_text=query).first)


def test_a_menu_keeps_its_choice_when_the_one_around_it_changes_and_none_has_one_option(visit):
    page = visit("tagged_mt.html")
    menus = page.locator(".kugiri-explorer:has(.kugiri-explorer)").first.locator("select:visible")
    (chosen,) = menus.nth(1).select_option(index=1)
    menus.first.select_option(index=1)
    for _ in range(2):
        assert menus.nth(1).input_value() == chosen
        page.reload()
    assert "<details" not in display.menu("The word", {"bank": "a lender"})._repr_html_()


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
    assert links and (not first or f"/{first}.html" in links[0])
    for link in links:
        text = re.sub("<.*?>", "", (site / urlparse(link).path.lstrip("/")).read_text(encoding="utf-8"))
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
    sentence = page.locator("#try-an-order .kugiri-panel[open]:has(select)")
    sentence.locator("select").select_option(row.order)
    assert row.likeliest in sentence.locator(".kugiri-panel[open]").text_content()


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
