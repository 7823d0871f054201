"""A map of senses: type a word, and see each of its senses among its nearest words."""

import json
from collections import defaultdict
from pathlib import Path

import pandas as pd
from markupsafe import escape

from kugiri._core.validation import check_names
from kugiri.display.markup import NO_MATHS, TINTS, Html

SCRIPT = Path(__file__).with_suffix(".js")


def word_map(rows: pd.DataFrame, first: str = "bank") -> Html:
    """The map, from the table `sense_map`. Where no script may run, it lists the senses of the `first` word."""
    words = defaultdict(list)
    for word, *sense in rows[["word", "tokens", "neighbours", "x", "y"]].itertuples(index=False):
        words[word].append(sense)
    check_names([first], words, "word on the map")
    tints = [TINTS[number % len(TINTS)] for number in range(rows.sense.max() + 1)]
    data = json.dumps({"words": words, "tints": tints}, separators=(",", ":")).replace("<", r"\u003c")
    senses = [f"{first}, near {neighbours}" for _, neighbours, _, _ in words[first]]
    listed = "".join(f"<li>{escape(sense)}</li>" for sense in senses)
    box = f'<input name="word" value="{escape(first)}" list="kugiri-words" autocomplete="off" autocapitalize="none">'
    markup = (
        f'<div class="kugiri-explorer kugiri-map {NO_MATHS}">'
        f'<label hidden>Type any of {len(words):,} words {box}</label><datalist id="kugiri-words"></datalist>'
        f'<p role="status"></p><div class="kugiri-drawing"><ol>{listed}</ol></div>'
        f'<script type="application/json">{data}</script></div><script>{SCRIPT.read_text(encoding="utf-8")}</script>'
    )
    return Html(markup, "\n".join(senses))
