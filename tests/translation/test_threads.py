from threading import get_ident

from kugiri.translation.threads import in_order


def test_one_thread_means_the_callers_own():
    assert set(in_order(lambda _: get_ident(), range(9), 1)) == {get_ident()}
