"""`kugiri senses`: what a word's senses are, where a corpus has them, and a user's changes to them."""

from pathlib import Path
from typing import Any

import click

from kugiri.cli.options import FILE, FILE_OR_FOLDER, NEW_FILE, with_force


@click.command()
@click.argument("model", type=FILE)
@click.argument("word")
@click.option("--corpus", type=FILE_OR_FOLDER, metavar="FILE", help="Add a concordance of this text, by sense.")
@click.option("--lines", type=click.IntRange(0), default=5, show_default=True, help="Printed for each sense; 0 is all.")
@click.option("--csv", type=NEW_FILE, metavar="OUT", help="Write the whole concordance, or with no corpus the senses.")
@click.option("--plot", type=NEW_FILE, metavar="OUT", help="Draw the senses, as .png, .svg or .pdf.")
@click.option("--merge", "merges", type=(int, int), multiple=True, metavar="SENSE SENSE", help="Make two senses one.")
@click.option("--name", "names", type=(int, str), multiple=True, metavar="SENSE NAME", help="Name a sense.")
@click.option("--out", type=NEW_FILE, metavar="MODEL", help="Where to save the model after --merge or --name.")
@click.option("--encoding", default="utf-8", show_default=True, help="Of the corpus.")
@with_force
def senses(model: Path, word: str, **options: Any) -> None:
    """Show a word's senses: each one's share, neighbours and typical collocates.

    --merge and --name may be repeated. They take the numbers that the senses have before any is applied.
    """
    from kugiri.cli import sense_report

    sense_report.report(model, word, **options)
