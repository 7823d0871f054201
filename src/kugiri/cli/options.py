"""The options and kinds of path that several commands share."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from kugiri._core.files import as_path


class HomePath(click.Path):
    """A shell leaves the ~ of `--out=~/run` as it is."""

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return super().convert(as_path(value), param, ctx)


FOLDER = HomePath(file_okay=False, path_type=Path)
FILE = HomePath(exists=True, dir_okay=False, path_type=Path)
FILE_OR_FOLDER = HomePath(exists=True, path_type=Path)
NEW_FILE = HomePath(dir_okay=False, writable=True, path_type=Path)

with_force = click.option("--force", is_flag=True, help="Replace what is in the way.")


def with_parameters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that set a notebook's parameters, as its one argument `parameters`."""

    @click.option("--profile", help="sample, quick or paper. The default is sample, or quick if you name data.")
    @click.option(
        "-p", "pairs", type=(str, str), multiple=True, metavar="NAME VALUE", help="Set a notebook's parameter."
    )
    @click.option("-y", "texts", multiple=True, metavar="YAML", help="Set parameters from YAML text.")
    @click.option("-f", "files", type=FILE, multiple=True, help="Set parameters from a YAML file.")
    @functools.wraps(command)
    def given(profile: str | None, pairs: Any, texts: Sequence[str], files: Sequence[Path], **others: Any) -> None:
        from kugiri._core.text import read_text, read_yaml

        parameters: dict[str, Any] = {}
        for where, text in [*((file, read_text(file)) for file in files), *(("-y", text) for text in texts)]:
            parameters |= read_yaml(text, where)
        command(parameters=parameters | dict(pairs) | ({"profile": profile} if profile else {}), **others)

    return given


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the option that sets a model's settings, as its one argument `settings`."""

    @click.option("-p", "named", type=(str, str), multiple=True, metavar="NAME VALUE", help="A setting in the manual.")
    @click.option("--encoding", default="utf-8", show_default=True, help="Of the input.")
    @functools.wraps(command)
    def given(named: Any, **others: Any) -> None:
        from kugiri._core.text import read_yaml

        values = {name: read_yaml(f"value: {text}", f"-p {name}")["value"] for name, text in named}
        if isinstance(values.get("tags"), str):
            values["tags"] = values["tags"].replace(",", " ").split()
        others["encoding"] = str(values.pop("encoding", others["encoding"]))  # messages call it a parameter
        command(settings=values, **others)

    return given
