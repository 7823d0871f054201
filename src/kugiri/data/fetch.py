"""Downloading a data set of the catalogue."""

import logging
from pathlib import Path

import pooch
import requests

from kugiri._core.files import replacing
from kugiri.data.catalogue import DataSet, File, intact
from kugiri.errors import KugiriError

TIMEOUT_SECONDS = 60


def fetch(data_set: DataSet) -> tuple[int, list[str]]:
    """Download the files that are missing or damaged. Gives how many came, and what went wrong with the others."""
    wanted, fetched, faults = data_set.missing() + data_set.damaged(), 0, list[str]()
    if wanted and data_set.by_hand:
        return 0, [f"{data_set.name} cannot be downloaded. {data_set.note} Put it in {data_set.folder}."]
    for file in wanted:
        try:
            _download(file, data_set.folder / file.name)
            fetched += 1
        except _Unreachable as error:  # each further file would wait as long
            return fetched, [*faults, str(error)]
        except KugiriError as error:
            faults.append(str(error))
    return fetched, faults


class _Unreachable(KugiriError):
    """The server gave no answer."""


def _download(file: File, target: Path) -> None:
    """The file appears only when its hash is right."""
    pooch.get_logger().setLevel(logging.WARNING)
    download = pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=TIMEOUT_SECONDS)
    with replacing(target) as draft:
        try:
            download(file.url, str(draft), None)
        except requests.HTTPError as error:
            status = error.response.status_code
            cure = "Run again later" if status == 429 or status >= 500 else f"Put another copy at {target}"
            raise KugiriError(f"{file.url} answered {status} {error.response.reason}. {cure}.") from error
        except requests.RequestException as error:
            kind = _Unreachable if isinstance(error, requests.ConnectionError | requests.Timeout) else KugiriError
            raise kind(
                f"The download of {file.url} failed ({type(error).__name__}). Check your network and run again."
            ) from error
        if not intact(file, draft):
            raise KugiriError(
                f"{file.url} does not have the hash in the catalogue, and was not kept. Run again; if it "
                f"fails again, the source has changed, and you need another copy of {file.name}."
            )
