import pytest

import kugiri

HOSTILE = "<b>$x$ & 50% \\_"


@pytest.fixture(scope="session")
def own():
    """A small run with two added systems: one has a name full of markup, and the other that of ours on the page."""
    study = kugiri.study("sts", systems=["tf-idf"])
    study.add(HOSTILE, lambda train, seed: lambda pairs: [len(a) for a, _ in pairs])
    study.add("TF-IDF", lambda train, seed: lambda pairs: [len(set(a.split()) & set(b.split())) for a, b in pairs])
    return study.run()
