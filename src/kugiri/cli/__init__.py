"""The command line. Each command imports what it needs when it runs, so that `--help` answers at once."""

from typing import Any

import click

from kugiri.cli import senses, stores, studies, tools
from kugiri.errors import KugiriError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KugiriError as error:
            raise click.ClickException(str(error)) from error


COMMANDS = [
    studies.book,
    studies.items,
    studies.notebooks,
    studies.publish,
    studies.reproduce,
    studies.run,
    studies.score,
    studies.sweep,
    senses.senses,
    tools.label,
    tools.paraphrase,
    tools.train,
    tools.translate,
    stores.cache,
    stores.data,
]


@click.group(cls=Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kugiri")
def main() -> None:
    """Three Japanese NLP papers, rebuilt and tested.

    KUGIRI_DATA names the data folder, and KUGIRI_CACHE the cache.
    """
