"""The generated parts of a notebook's script: its parameters' defaults, and the works that it cites.

After editing a script, a default or a reference, run `python -m kugiri.book.scripts` in a clone.
"""

import re
import subprocess
import sys
from collections import defaultdict

from pybtex.database import parse_file

from kugiri._core.sources import BOOK, NOTEBOOKS
from kugiri.batch.notebooks import CITATION, PARAMETER
from kugiri.book.references import surnames, unlatexed
from kugiri.studies.registry import design

REFERENCES = '# %% [markdown] tags=["remove-cell"]\n# ## References\n#\n'
PARAMETERS_CELL = re.compile(r'(?s)(?<=tags=\["parameters", "hide-input"\]\n).*?(?=\n# %%)')
LONGEST_DEFAULT = 55  # characters: a longer list is all that the comment names


def generated(name: str, script: str) -> str:
    """A notebook's script with each parameter's default in its comment, and with the works that it cites at its end."""

    def with_default(line: re.Match[str]) -> str:
        by_value = defaultdict(list)
        for profile in design(name).profiles:
            text = repr(getattr(design(name).configure({"profile": profile}), line[1]))
            by_value["all" if len(text) > LONGEST_DEFAULT else text].append(profile)
        usual, *others = by_value if line[1] != "profile" else ["'sample'"]
        departures = "".join(f"; {' and '.join(by_value[text])} {text}" for text in others)
        return f"{line[1]} = {line[2]}{line[3] or '  #'} (default {usual}{departures})"

    script = PARAMETERS_CELL.sub(lambda cell: PARAMETER.sub(with_default, cell[0]), script)
    body = script.partition("\n" + REFERENCES)[0]
    works = sorted(map(_reference, {key for _, key in CITATION.findall(body)}))
    return f"{body}\n{REFERENCES}{''.join(works)}" if works else body


def _reference(key: str) -> str:
    (entry,) = (bib.entries[key] for bib in map(parse_file, sorted(BOOK.glob("bib/*.bib"))) if key in bib.entries)
    fields, names = entry.fields, surnames(entry)
    venue = fields.get("booktitle") or fields.get("journal") or fields.get("howpublished", "")
    authors = ", ".join(names[:4]) + (" et al." if len(names) > 4 else "")
    text = f"{authors} ({fields['year']}). {fields['title']}. *{venue}*."
    return "# - " + unlatexed(text).replace(" **.", "") + "\n"


if __name__ == "__main__":
    for path in NOTEBOOKS.glob("*.py"):
        path.write_text(generated(path.stem, path.read_text(encoding="utf-8")), encoding="utf-8")
        subprocess.run([sys.executable, "-m", "jupytext", "--quiet", "--update", "--to", "ipynb", path], check=True)
