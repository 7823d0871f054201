"""Downloading a data set of the catalogue."""

import logging
import tempfile
from pathlib import Path

import pooch
import requests

from kugiri._core.files import explained
from kugiri.data.catalogue import DataSet, intact
from kugiri.errors import KugiriError

TIMEOUT_SECONDS = 60


def fetch(data_set: DataSet) -> int:
    """Download the files that are missing or damaged, and count them. A file appears only when its hash is right."""
    wanted = data_set.missing() + data_set.damaged()
    if wanted and data_set.by_hand:
        raise KugiriError(f"{data_set.name} cannot be downloaded. {data_set.note} Put the file in {data_set.folder}.")
    pooch.get_logger().setLevel(logging.WARNING)
    download = pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=TIMEOUT_SECONDS)
    for file in wanted:
        target = data_set.folder / file.name
        with explained(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
                draft = Path(scratch) / target.name
                try:
                    download(file.url, str(draft), None)
                except requests.RequestException as error:
                    raise KugiriError(
                        f"The download of {file.url} failed ({type(error).__name__}). Check your network and run "
                        "again; the files that arrived whole are kept."
                    ) from error
                if not intact(file, draft):
                    raise KugiriError(
                        f"{file.url} does not have the hash in the catalogue, and was not kept. Run again; if it "
                        f"fails again, the source has changed, and you need another copy of {file.name}."
                    )
                draft.replace(target)
    return len(wanted)
