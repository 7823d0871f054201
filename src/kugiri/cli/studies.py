"""The commands that run a study, or exchange its data with another program."""

from pathlib import Path
from typing import Any

import click

from kugiri.cli.options import FILE, FOLDER, with_force, with_parameters
from kugiri.errors import KugiriError


@click.command()
@click.argument("studies", metavar="[STUDY]...", nargs=-1)
@with_parameters
@click.option("--notebooks", type=FOLDER, help="Execute your copies of the notebooks, from this folder.")
@click.option("--out", type=FOLDER, default="out/run", show_default=True, help="For the records and the pages.")
@with_force
def run(studies: tuple[str, ...], parameters: dict[str, Any], notebooks: Path | None, out: Path, force: bool) -> None:
    """Execute the studies' notebooks, and render them.

    A STUDY is senses, sts, paraphrase, tagged_mt or speed. With none, the first four run.
    """
    from kugiri.book.build import run_and_render

    click.echo(run_and_render(studies, parameters, out, notebooks, force=force).absolute())


@click.command()
@click.argument("study")
@with_parameters
@click.option("--out", type=FOLDER, required=True)
@with_force
def items(study: str, parameters: dict[str, Any], out: Path, force: bool) -> None:
    """Write a study's training, development and test data, for another program to use."""
    from kugiri.cli.exchange import write_items

    click.echo("\n".join(map(str, write_items(study, parameters, out, force=force))))


@click.command()
@click.argument("study")
@click.argument("outputs", metavar="FILE...", type=FILE, nargs=-1, required=True)
@click.option("--against", metavar="SYSTEM", help="Compare with this system alone.")
@with_parameters
@click.option("--out", type=FOLDER, default="out/score", show_default=True, help="For the records.")
@click.option("--encoding", help="Of the FILEs, if it is not that of your data.")
@with_force
def score(
    study: str,
    outputs: tuple[Path, ...],
    against: str | None,
    parameters: dict[str, Any],
    out: Path,
    encoding: str | None,
    force: bool,
) -> None:
    """Score another program's outputs, and compare them with our systems.

    A FILE has a line for each test item, or the columns dataset, item and output. The system goes by its stem. At the
    paper profile, with no other parameter, the comparison is with the published systems, and nothing is trained.
    """
    from kugiri.cli import exchange

    scored = exchange.score(study, outputs, against, {"force": force, **parameters}, out, encoding)
    click.echo(exchange.report(scored, against))
    click.echo(f"\nThe records are in {(out / study).absolute()}.")
    scored.raise_faults()


@click.command()
@click.argument("study")
@click.option("--experiment", default="main", show_default=True)
@click.option("--system", help="This system alone.")
@click.option("--seed", type=int, help="This seed alone.")
@click.option("--records", default="published", metavar="DIR", help="Check a run's records instead of the book's.")
@click.option("-p", "paths", type=(str, str), multiple=True, metavar="NAME PATH", help="Where a file of that run lies.")
@click.option("--tolerance", type=click.FloatRange(0), default=0.005, show_default=True, help="Times 100 for BLEU.")
def reproduce(
    study: str, experiment: str, system: str | None, seed: int | None, records: str, paths: Any, tolerance: float
) -> None:
    """Compute published scores again, and fail where they differ by more than the tolerance."""
    from kugiri.cli import exchange

    report, agree = exchange.reproduce(study, records, dict(paths), experiment, system, seed, tolerance)
    click.echo(report)
    if not agree:
        raise KugiriError("Not reproduced. Compare your packages and processor with those in provenance.json.")


@click.command()
@click.argument("grid", metavar="GRID.yml", type=FILE)
@click.option("--workers", type=click.IntRange(1), help="Local workers. The default is one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="A running Dask scheduler to use instead.")
@click.option("--out", type=FOLDER, default="out/sweep", show_default=True)
@with_force
def sweep(grid: Path, workers: int | None, scheduler: str | None, out: Path, force: bool) -> None:
    """Run one study over a grid of settings."""
    if workers and scheduler:
        raise click.UsageError("Give --workers or --scheduler, not both.")
    from kugiri.batch import sweep as batch

    cells, computed = batch.sweep(grid, out, workers, scheduler, force=force)
    click.echo(f"{cells} cells, {computed} computed now.", err=True)
    click.echo((out / "metrics.csv").absolute())


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@with_force
def notebooks(folder: Path, force: bool) -> None:
    """Copy the notebooks out for editing."""
    from kugiri.batch.notebooks import copy_notebooks

    click.echo("\n".join(map(str, copy_notebooks(folder, force=force))))


@click.command()
@click.option("--out", type=FOLDER, default="out/book", show_default=True, help="The pages go in its folder html.")
@click.option("--pdf", is_flag=True, help="Also print the findings and the chapters as kugiri.pdf. It needs Chromium.")
@with_force
def book(out: Path, pdf: bool, force: bool) -> None:
    """Render the published records. It needs no data."""
    from kugiri.book.build import build_book
    from kugiri.book.pdf import PDF

    click.echo(build_book(out, pdf=pdf, force=force).absolute())
    if pdf:
        click.echo((out / PDF).absolute())


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@with_force
def publish(folder: Path, force: bool) -> None:
    """Put a paper run's experiments in book/published."""
    from kugiri.book import publish as publishing

    click.echo("\n".join(publishing.publish(folder, force=force)))
