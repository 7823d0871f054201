"""Edits to a saved model that leave its archive whole, so that only a check of the contents can notice them."""

import json

import numpy as np
from hypothesis import strategies as st

ODD_VALUES = [None, True, -1, 0, 1, 2, 7, 0.5, 10**30, 1e308, float("nan"), "", "x", [], {}, [None]]
ARRAY_EDITS = {
    "shorter": lambda a: a[:-1],
    "longer": lambda a: np.concatenate([a, a[-1:]]),
    "empty": lambda a: a[:0],
    "narrower": lambda a: a[..., :-1],
    "flat": lambda a: a.ravel(),
    "reversed": lambda a: a[::-1],
    "by columns": np.asfortranarray,
    "scaled": lambda a: a * 1000,
    "negated": lambda a: -a,
    "zeroed": np.zeros_like,
    "doubles": lambda a: a.astype(float),
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder()),
    "text": lambda a: a.astype(str),
}


def edited(path, edit):
    """A copy of the file, after `edit(meta, arrays)`."""
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(arrays.pop("header").tobytes())
    edit(header["meta"], arrays)
    text = json.dumps({**header, "arrays": [*arrays]})
    np.savez(copy := path.with_name("edited.npz"), header=np.frombuffer(text.encode(), np.uint8), **arrays)
    return copy


def any_edit(data):
    """One change to one array, or to one value anywhere in the header."""

    def pick(options):
        return data.draw(st.sampled_from(list(options)))

    def edit(meta, arrays):
        name, how = pick(arrays), pick(["meta", "meta", "cell", "cell", "whole", "gone"])
        if how == "gone":
            del arrays[name]
        elif how == "whole":
            arrays[name] = ARRAY_EDITS[pick(ARRAY_EDITS)](arrays[name])
        elif how == "cell" and (array := arrays[name]).size:
            at = data.draw(st.integers(0, array.size - 1))
            odd = [np.nan, np.inf, -np.inf, 3e38, -1e14] if array.dtype.kind == "f" else [2**31 - 1, -3, -2]
            array.flat[at] = pick([*odd, -1, 0, array.flat[at] + 1, array.flat[at] - 1])
        else:
            holder, key = meta, pick(meta)
            while holder[key] and isinstance(holder[key], dict | list) and pick([True, True, True, False]):
                holder = holder[key]
                key = pick(holder if isinstance(holder, dict) else range(len(holder)))
            if pick([False, False, True]):
                del holder[key]
            else:
                holder[key] = pick(ODD_VALUES)

    return edit
