"""The published book, built with no data and opened in a real browser."""

import functools
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urldefrag, urlparse

import nbformat
import pytest
import yaml

from kugiri._core.sources import BOOK
from kugiri.batch.execute import execute
from kugiri.batch.run import build_book
from kugiri.studies.registry import BENCHMARKS, STUDIES, design

CONTENTS = yaml.safe_load((BOOK / "_toc.yml").read_text())
CHAPTERS = [chapter for part in CONTENTS["parts"] for chapter in part["chapters"]]
PAGES = [
    "index",
    *STUDIES,
    *BENCHMARKS,
    *(entry["file"] for chapter in CHAPTERS for entry in [chapter, *chapter.get("sections", [])]),
]
WIDTHS = {"desktop": 1280, "phone": 375}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUGIRI_DATA", str(tmp_path_factory.mktemp("no-data")))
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


def test_the_front_page_has_all_sixteen_claims(site):
    claims = [(claim, name) for name in STUDIES for claim in design(name).claims]
    front = (site / "index.html").read_text(encoding="utf-8")
    assert len(claims) == 16
    assert all(f'href="{name}.html"><span class="doc">{claim}<' in front for claim, name in claims)


def test_a_downloaded_notebook_redraws_its_own_page(site, tmp_path):
    def shown(path):
        cells = [
            cell for cell in nbformat.read(path, 4).cells if "injected-parameters" not in cell.metadata.get("tags", [])
        ]
        return [[output.get("data") for output in cell.get("outputs", []) if "data" in output] for cell in cells]

    execute(site / "_sources/sts.ipynb", tmp_path / "again.ipynb", {}, quiet=True)
    assert shown(tmp_path / "again.ipynb") == shown(site / "_sources/sts.ipynb")
    assert (
        "A sample run" not in (text := (tmp_path / "again.ipynb").read_text(encoding="utf-8")) and "{cite" not in text
    )


@pytest.mark.parametrize("name", PAGES)
def test_a_page_works_at_both_widths(visit, site, address, name):
    page = visit(f"{name}.html")
    if maths := page.locator(".math").count():
        page.wait_for_function(f"document.querySelectorAll('.math mjx-container').length == {maths}")
        assert page.locator("mjx-merror").count() == 0
    for width in WIDTHS.values():
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function(f"document.documentElement.scrollWidth <= {width}", timeout=10_000)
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


def test_search_finds_a_chapter(visit):
    page = visit("search.html?q=bunsetsu")
    page.wait_for_selector("#search-results a[href^='tagged_mt.html']")


@pytest.mark.parametrize("name", STUDIES)
def test_the_explorers_switch_and_show_one_example_without_javascript(visit, name):
    page, still = visit(f"{name}.html"), visit(f"{name}.html", java_script_enabled=False)
    explorers = page.locator(".kugiri-explorer").all()
    assert explorers and still.locator(".kugiri-panel:visible").count() == len(explorers)
    choices = [explorer for explorer in explorers if explorer.locator(".kugiri-panel").count() > 1]
    assert choices
    for explorer in choices:
        explorer.locator("select").select_option(index=1)
        assert [panel.is_visible() for panel in explorer.locator(".kugiri-panel").all()[:2]] == [False, True]
