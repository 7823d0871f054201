import os

import pytest
from hypothesis import settings

from kugiri.data.catalogue import catalogue, locate

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# Two workers take the files in this order. The first ones compile the kernels, each worker its own; then come the long
# ones, so that both workers end together.
FIRST = (
    "translation/test_translator",
    "senses/",
    "paraphrase/",
    "evaluation/",
    "translation/",
    "batch/",
    "test_manual",
    "studies/",
)


def pytest_collection_modifyitems(items):
    def turn(item):
        return next((at for at, start in enumerate(FIRST) if item.nodeid.startswith(f"tests/{start}")), len(FIRST))

    items.sort(key=turn)


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """No test reads or fills the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUGIRI_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    """`real_data("scws")` is that data set's folder, or skips the test."""

    def folder(name):
        if catalogue()[name].missing():
            pytest.skip(f"needs the data set {name}: set KUGIRI_DATA")
        return locate(name)

    return folder


@pytest.fixture(scope="session")
def moses_dir():
    folder = os.environ.get("KUGIRI_MOSES")
    if not folder:
        pytest.skip("needs Moses' programs: set KUGIRI_MOSES to their folder")
    return folder
