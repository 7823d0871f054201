"""The built site as one PDF, which Chromium prints: the findings, the chapters, their checks and the references."""

import io
import shutil
import tempfile
from datetime import date
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from jinja2 import Template

from kugiri.book.origins import repository
from kugiri.book.pages import CHECKS
from kugiri.errors import KugiriError
from kugiri.studies.registry import BENCHMARKS, STUDIES

PDF = "kugiri.pdf"
TEMPLATE = Path(__file__).with_name("pdf.html")
BROWSERS = "chromium", "chromium-browser", "google-chrome"
CHAPTERS = ["index", *STUDIES, "together"]
APPENDICES = [*(name + CHECKS for name in STUDIES), *BENCHMARKS, "data"]
# What only a reader at a screen can use. Of a menu, the panel that it opens with stays.
LEFT_OUT = (
    "#exercises, .headerlink, .tag_parameters, .kugiri-records, .kugiri-pdf, details.hide > summary, .toctree-wrapper"
)


def chromium() -> str:
    """Its path, if all is there that printing needs."""
    if not (find_spec("playwright") and find_spec("pypdf")):
        raise KugiriError('The PDF needs the extra `pdf`. In a clone, run: pip install ".[pdf]"')
    for path in filter(None, map(shutil.which, BROWSERS)):
        return path
    raise KugiriError(f"The PDF needs one of {', '.join(BROWSERS)} on the PATH. Install one, and a Japanese font.")


def printed(site: Path) -> bytes:
    """Chromium cannot say on which page a heading falls, so a first print tells that for the contents of the second."""
    from playwright.sync_api import sync_playwright
    from pypdf import PdfReader

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        document = Path(scratch) / "kugiri.html"
        document.write_text(_one_page(site.absolute()), encoding="utf-8")
        page = driver.chromium.launch(executable_path=chromium()).new_page()
        page.goto(document.as_uri(), timeout=0)
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => null)")
        draft = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))
        places = {
            name.lstrip("/"): draft.get_destination_page_number(it) for name, it in draft.named_destinations.items()
        }
        number = "(links, places) => links.forEach(link => link.dataset.page = places[link.hash.slice(1)] + 1)"
        page.eval_on_selector_all("nav a", number, places)
        return page.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)


def _one_page(site: Path) -> str:
    numbers = {name: str(number) for number, name in enumerate(CHAPTERS, 1)}
    numbers |= {name: chr(letter) for letter, name in enumerate(APPENDICES, ord("A"))}
    numbers["references"] = ""
    articles = {name: _article(site, name) for name in numbers}
    ids = {it["id"] for article in articles.values() for it in article.select("[id]")} | {*articles}
    contents = []
    for name, article in articles.items():
        for link in article.select("a[href]:not([href*='://'])"):
            page, _, anchor = str(link["href"]).partition("#")
            link["href"] = "#" + (target := f"{page.removesuffix('.html') or name}--{anchor}".removesuffix("--"))
            if target not in ids:  # the manual, say
                link.unwrap()
        for place, heading in enumerate(article.select("h1, h2")):
            number = f"{numbers[name]}.{place}" if place else numbers[name]
            heading.insert(0, f"{number}\N{EN SPACE}" if number else "")
            heading["id"] = f"{name}--heading-{place}"
            contents.append(heading)
    return Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True).render(
        static=(site / "_static").as_uri(),
        version=version("kugiri"),
        today=date.today(),
        repository=repository(),
        contents=contents,
        articles=articles,
    )


def _article(site: Path, name: str) -> Tag:
    """A page's text, with its name before every id."""
    page = BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser")
    (article,) = page.select("article")
    for element in article.select(f"{LEFT_OUT}, .kugiri-panel:not([open])"):
        element.extract()
    for fold in article.select("details.hide"):
        fold.name = "div"
    for origin in article.select(".kugiri-origin"):
        files = [link.text for link in origin.select("a[href^='records/']:not([href$='.json'])")]
        origin.replace_with(page.new_tag("p", attrs={"class": "files"}, string=", ".join(files)))
    for element in article.select("[id]"):
        element["id"] = f"{name}--{element['id']}"
    for image in article.select("img[src^='figures/']"):
        image["src"] = (site / str(image["src"])).as_uri()
    return article
