"""Drawing a notebook's report in this process, which is much quicker than in a kernel."""

import ast

import matplotlib as mpl

from kugiri._core.sources import NOTEBOOKS
from kugiri.batch import notebooks


def report_of(study, records, **parameters):
    """All that the report shows of stored records, as HTML and Markdown."""
    notebook = notebooks.as_report(notebooks.read(NOTEBOOKS / f"{study}.ipynb"), own_data=False)
    namespace, shown = {}, []
    for cell in notebook.cells:
        tags = notebooks.tags_of(cell)
        if cell.cell_type != "code" or {"live", "own-run"} & set(tags):
            continue
        statements = ast.parse(cell.source).body
        last = statements.pop() if isinstance(statements[-1], ast.Expr) else None
        with mpl.rc_context():
            exec(compile(ast.Module(statements, []), "cell", "exec"), namespace)
            output = last and eval(ast.unparse(last), namespace)
        if "parameters" in tags:
            namespace |= {"records": str(records), **parameters}
        if output is not None:
            shown.append(output._repr_html_() if hasattr(output, "_repr_html_") else str(output))
    return "\n".join(shown)
