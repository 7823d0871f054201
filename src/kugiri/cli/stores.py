"""The commands for the public data sets and for the cache."""

import click

from kugiri.errors import KugiriError


@click.command()
@click.option("--clear", is_flag=True, help="Delete every cached step.")
def cache(clear: bool) -> None:
    """Show the cache's size, or clear it."""
    from kugiri.cache import default_cache

    steps = default_cache()
    sizes = steps.sizes()
    for name, size in sizes.items():
        click.echo(f"{size / 1e6:10,.1f} MB  {name}")
    if clear:
        steps.clear()
    click.echo(f"{sum(sizes.values()) / 1e6:10,.1f} MB  {'cleared from' if clear else 'in'} {steps.folder}")


@click.group()
def data() -> None:
    """List, download and check the public data sets."""


@data.command("list")
def list_data() -> None:
    """Show the data sets, and which of them are there."""
    from kugiri.data.catalogue import catalogue, data_folder

    click.echo(f"In {data_folder()}:")
    for name, data_set in catalogue().items():
        click.echo(f"{name:20} {'missing' if data_set.missing() else 'present':8} {data_set.title}")


@data.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
def fetch(names: tuple[str, ...]) -> None:
    """Download data sets. With no name, all that the studies use."""
    from kugiri.data import fetch as downloads
    from kugiri.data.catalogue import choose

    faults: list[str] = []
    for data_set in sorted(choose(names), key=lambda data_set: data_set.by_hand):
        click.echo(f"{data_set.name}: {data_set.title}\n  Credit: {data_set.credit}\n  Licence: {data_set.licence}")
        fetched, failed = downloads.fetch(data_set)
        click.echo(f"  {fetched} of {len(data_set.files)} files downloaded to {data_set.folder}")
        faults += failed
    if faults:
        raise KugiriError("\n".join(["Some files did not come. Those that arrived whole are kept.", *faults]))


@data.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
def verify(names: tuple[str, ...]) -> None:
    """Check data sets' hashes. With no name, all that the studies use."""
    from kugiri.data.catalogue import choose

    faulty = []
    for data_set in choose(names):
        faults = {"missing": data_set.missing(), "damaged": data_set.damaged()}
        found = [f"{len(files)} {fault} (first: {files[0].name})" for fault, files in faults.items() if files]
        click.echo(f"{data_set.name:20} {', '.join(found) or 'ok'}")
        if found:
            faulty.append(data_set.name)
    if faulty:
        raise KugiriError(f"Some files are missing or damaged. Run: kugiri data fetch {' '.join(faulty)}")
