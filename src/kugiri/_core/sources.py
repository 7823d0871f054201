"""Where the notebooks and the book's pages lie: inside the package when installed, beside `src` in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
IN_CHECKOUT = not (PACKAGE / "sources").is_dir()
ROOT = PACKAGE.parents[1] if IN_CHECKOUT else PACKAGE / "sources"
NOTEBOOKS = ROOT / "notebooks"
BOOK = ROOT / "book"
PUBLISHED = BOOK / "published"
