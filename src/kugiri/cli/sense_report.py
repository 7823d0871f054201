"""The text, table and picture of `kugiri senses`."""

import codecs
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kugiri._core.files import replacing
from kugiri._core.storage import is_free
from kugiri._core.validation import check_names, check_range
from kugiri.cli.corpus import corpus_files, read_sentences
from kugiri.errors import KugiriError
from kugiri.senses import Sense, SenseModel

if TYPE_CHECKING:
    import pandas as pd

SIDE = 45  # columns of the terminal on either side of the word
PICTURES = (".png", ".svg", ".pdf")


def report(
    path: Path,
    word: str,
    *,
    merges: Sequence[tuple[int, int]],
    names: Sequence[tuple[int, str]],
    corpus: Path | None,
    lines: int,
    csv: Path | None,
    plot: Path | None,
    out: Path | None,
    encoding: str,
    force: bool,
) -> None:
    if bool(merges or names) != bool(out):
        raise KugiriError("--merge and --name go with --out, where the changed model is saved. Give both, or neither.")
    if plot:
        check_names([plot.suffix.lower()], PICTURES, "kind of picture")
    files = corpus_files(corpus) if corpus else []
    _check_outputs([file for file in (csv, plot) if file], out, path, files, force)

    model = SenseModel.load(path)
    _edit(model, word, merges, names)
    senses = model.senses(word)
    sentences, sources = read_sentences(files, encoding)
    uses = model.concordance(word, sentences) if corpus else None
    if csv:
        _write_csv(csv, senses, uses, sources)
    if plot:
        _draw(plot, word, senses, uses, len(sentences))
    if out:  # last, or a command that failed and was given again would merge twice
        model.save(out, examples=True, force=True)  # it has examples only if the first file had
    text = "\n".join(_describe(word, senses, uses, lines))
    click.echo(text.encode())  # UTF-8, as `label` writes


def _edit(model: SenseModel, word: str, merges: Sequence[tuple[int, int]], names: Sequence[tuple[int, str]]) -> None:
    for number, _ in names:
        model.rename(word, number, None)  # so that two senses can swap names
    for number, name in names:
        model.rename(word, number, name)
    current = [sense.number for sense in model.senses(word)]  # by the number that each sense had
    for pair in merges:
        for number in pair:
            check_range(f'A sense of "{word}"', number, 0, len(current) - 1)
        kept, gone = sorted(current[number] for number in pair)
        model.merge(word, kept, gone)
        current = [kept if number == gone else number - (number > gone) for number in current]


def _check_outputs(others: list[Path], out: Path | None, model: Path, corpus: list[Path], force: bool) -> None:
    """Before the work. Only --out may be the model, and nothing may be the corpus."""
    taken = {file.resolve() for file in corpus}
    for file in [*filter(None, [out]), *others]:
        if file.resolve() in taken or (file is not out and file.resolve() == model.resolve()):
            raise KugiriError(f"{file} is an input, or another output. Give this output another name.")
        if not (force or is_free(file)):
            raise KugiriError(f"{file} is there. Give another name, or add --force.")
        taken.add(file.resolve())


def _uses_of(sense: Sense, uses: "pd.DataFrame") -> "pd.DataFrame":
    return uses[uses.sense == (sense.name or sense.number)]


def _describe(word: str, senses: list[Sense], uses: "pd.DataFrame | None", most: int) -> list[str]:
    lines = []
    for sense in senses:
        name = f" ({sense.name})" if sense.name else ""
        lines.append(f"{word}#{sense.number}{name}: {sense.share:.0%}, {sense.tokens:,} tokens in training")
        lines.append(f"  neighbours: {', '.join(dict(sense.neighbours))}")
        if sense.collocates:
            lines.append(f"  collocates: {', '.join(sense.collocates)}")
        if uses is None:
            lines += [f"  example: {_printable(example)}" for example in sense.examples]
        else:
            own = _uses_of(sense, uses)
            lines += [f"  {len(own):,} of {len(uses):,} uses in the corpus", *_aligned(own, most)]
        lines.append("")
    if uses is not None and uses.sense.isna().any():
        own = uses[uses.sense.isna()]
        lines += [f"too little context: {len(own):,} of {len(uses):,} uses in the corpus", *_aligned(own, most), ""]
    return lines[:-1]


def _aligned(uses: "pd.DataFrame", most: int) -> list[str]:
    """The first uses, with the word in one column."""
    lines = []
    for left, word, right in uses[["left", "word", "right"]].head(most or len(uses)).to_numpy():
        before = _clipped(left[::-1])[::-1]
        lines.append(f"    {' ' * (SIDE - _width(before))}{before} [{word}] {_clipped(right)}")
    return lines


def _clipped(text: str) -> str:
    text = _printable(text[:SIDE])
    while _width(text) > SIDE:
        text = text[:-1]
    return text


def _printable(text: str) -> str:
    """A corpus's tabs and escape codes would move the terminal's cursor."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _write_csv(path: Path, senses: list[Sense], uses: "pd.DataFrame | None", sources: list[Path]) -> None:
    import pandas as pd

    from kugiri.data.spreadsheets import as_csv

    if uses is None:
        rows = [
            {
                "sense": sense.name or sense.number,
                "tokens": sense.tokens,
                "share": sense.share,
                "neighbours": ", ".join(dict(sense.neighbours)),
                "collocates": ", ".join(sense.collocates),
            }
            for sense in senses
        ]
        uses = pd.DataFrame(rows)
    else:
        uses = uses.assign(file=[sources[number].name for number in uses.index])
    table = uses.round(4).assign(sense=["" if sense is None else str(sense) for sense in uses.sense])
    with replacing(path) as draft:
        draft.write_bytes(codecs.BOM_UTF8 + as_csv(table))  # without the mark, Excel garbles Japanese


def _draw(path: Path, word: str, senses: list[Sense], uses: "pd.DataFrame | None", sentences: int) -> None:
    """Each sense's share and, with a corpus, where in it the sense occurs."""
    import matplotlib_fontja  # noqa: F401 - it sets a font that has Japanese
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    places = range(len(senses))
    colours = [f"C{place}" for place in places]
    labels = [f"{word}#{sense.name or sense.number}\n{', '.join(dict(sense.neighbours[:3]))}" for sense in senses]
    with rc_context({"text.parse_math": False}):  # a user's $ is no formula
        figure = Figure(figsize=(6 if uses is None else 10, 1.2 + 0.6 * len(senses)), layout="constrained")
        axes = figure.subplots(1, 1 if uses is None else 2, sharey=True, squeeze=False)[0]
        axes[0].barh(places, [100 * sense.share for sense in senses], color=colours, tick_label=labels)
        axes[0].set(xlabel="share of the word's tokens in training (%)", xlim=(0, 100))
        axes[0].invert_yaxis()
        if uses is not None:
            positions = [_uses_of(sense, uses).index.to_numpy() for sense in senses]
            axes[1].eventplot(positions, lineoffsets=places, linelengths=0.8, linewidths=0.6, colors=colours)
            axes[1].set(xlabel="sentence of the corpus", xlim=(0, sentences))
            axes[1].locator_params(axis="x", nbins=4, integer=True)
            axes[1].xaxis.set_major_formatter("{x:,.0f}")
        with replacing(path) as draft:
            figure.savefig(draft, format=path.suffix[1:].lower(), dpi=150)
