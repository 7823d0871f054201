"""Where the notebooks and the book's pages lie: inside the package when installed, beside `src` in a checkout."""

import shutil
from pathlib import Path

from kugiri._core.files import explained
from kugiri.errors import KugiriError

_PACKAGE = Path(__file__).parents[1]
IN_CHECKOUT = not (_PACKAGE / "book").is_dir()
ROOT = _PACKAGE.parents[1] if IN_CHECKOUT else _PACKAGE
NOTEBOOKS = ROOT / "notebooks"
BOOK = ROOT / "book"
PUBLISHED = BOOK / "published"


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy the notebooks out for editing. Nothing is copied if any of them is there already."""
    copies = {source: folder / source.name for source in sorted(NOTEBOOKS.glob("*.ipynb"))}
    if taken := next((copy for copy in copies.values() if copy.exists()), None):
        raise KugiriError(f"{taken} exists, and may hold your edits. Move it, or choose another folder.")
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for source, copy in copies.items():
            shutil.copyfile(source, copy)
    return list(copies.values())
