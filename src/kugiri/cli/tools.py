"""The commands that train and use the three methods."""

from pathlib import Path
from typing import Any

import click

from kugiri.cli.lines import read_batches, write_replies
from kugiri.cli.options import FILE, FILE_OR_FOLDER, NEW_FILE, HomePath, with_force, with_settings
from kugiri.errors import KugiriError


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--json", "as_json", is_flag=True, help="Write JSON lines, with the candidates or the reason for none.")
@click.option("-n", type=int, help="The most candidates for a sentence in JSON. The default is 1.")
@click.option("--order", metavar="2,0,1", help="The new order of the noun phrases, counted from 0.")
@click.option("--min-confidence", type=float, help="From 0 to 1. A rewrite under it is held back.")
@click.option("--model", help="A causal model's name on the Hugging Face hub, its folder, or a saved Paraphraser.")
@click.option("--encoding", default="utf-8", show_default=True)
@click.option("--device", default="cpu", show_default=True)
@click.option("--threads", type=int, default=1, show_default=True)
def paraphrase(file: Path | None, encoding: str, device: str, threads: int, **options: Any) -> None:
    """Paraphrase English, a sentence to a line, from FILE or standard input.

    It writes a line for each, which is empty where there is no good paraphrase. The first use downloads 730 MB.
    """
    from kugiri.cli.filters import paraphrasing

    answer, answered = paraphrasing(machine={"device": device, "threads": threads}, **options)
    write_replies(([line] for batch in read_batches(file, encoding) for line in batch), encoding, answer)
    if not answered:
        raise KugiriError("The input is empty. Give a file, or pipe in a sentence to a line.")
    hint = "" if all(answered) or options["as_json"] else " --json gives the reason for the others."
    click.echo(f"Paraphrased {sum(answered):,} of {len(answered):,}.{hint}", err=True)


@click.group()
def train() -> None:
    """Train a model on your own text, and save it."""


@train.command("translator")
@click.argument("pairs", type=HomePath(path_type=Path))
@click.option("--out", type=NEW_FILE, metavar="MODEL", required=True)
@click.option("--source", default="ja", show_default=True, help="The code of the language to translate from.")
@click.option("--target", default="en", show_default=True, help="The code of the language to translate into.")
@click.option("--dev", type=HomePath(path_type=Path), help="Pairs to tune on. Otherwise up to 500 are held out.")
@click.option("--tokenized", is_flag=True, help="Spaces already mark the words of both sides.")
@click.option("--seed", default=1, show_default=True)
@with_force
@with_settings
def train_translator(pairs: Path, dev: Path | None, out: Path, **options: Any) -> None:
    """Learn to translate from sentences and their translations.

    PAIRS is a table whose columns are named for the two languages, such as ja and en, or the stem of two files, such as
    pairs.ja and pairs.en.
    """
    from kugiri.cli import training

    training.train_translator(pairs, dev, out, **options)


@train.command("senses")
@click.argument("corpus", type=FILE_OR_FOLDER)
@click.option("--out", type=NEW_FILE, metavar="MODEL", required=True)
@click.option("--language", default="en", show_default=True, help="With ja, raw Japanese is cut into words.")
@click.option("--examples", is_flag=True, help="Keep sentences of the corpus in the model, as examples of each sense.")
@click.option("--seed", default=1, show_default=True)
@with_force
@with_settings
def train_senses(corpus: Path, out: Path, **options: Any) -> None:
    """Learn the senses of words from running text: a file, or a folder of .txt files.

    For the paper's method, add -p method paper.
    """
    from kugiri.cli import training

    training.train_senses(corpus, out, **options)


@click.command()
@click.argument("model", type=FILE)
@click.argument("file", type=FILE, required=False)
@click.option("--tokenized", is_flag=True, help="Spaces already mark the words.")
@click.option("--words", is_flag=True, help="Write the words with spaces between them, and add no capitals.")
@click.option("-n", type=click.IntRange(1, 1000), help="Write so many translations, best first, each after its score.")
@click.option("--explain", is_flag=True, help="Write each translation's features and rules under it.")
@with_settings
def translate(model: Path, file: Path | None, encoding: str, settings: dict[str, Any], **options: Any) -> None:
    """Translate, a sentence to a line, from FILE or standard input.

    It writes a line for each. One that cannot be translated gives an empty line, a message, and exit status 1. With
    -n or --explain, it writes several for each, and then an empty one.
    """
    from kugiri.cli.filters import translating
    from kugiri.translation import Translator

    write_replies(read_batches(file, encoding), encoding, translating(Translator.load(model), settings, **options))


@click.command()
@click.argument("model", type=FILE)
@click.argument("file", type=FILE, required=False)
@click.option("--json", "as_json", is_flag=True, help="Write JSON lines, with each word's place and probabilities.")
@click.option("--encoding", default="utf-8", show_default=True, help="Of the input.")
def label(model: Path, file: Path | None, encoding: str, as_json: bool) -> None:
    """Label the senses of words, a sentence to a line, from FILE or standard input.

    It writes each line again, with the sense after every word that has several, as in bank#1. A word with
    too little context gets none.
    """
    from kugiri.cli.filters import labelling
    from kugiri.senses import SenseModel

    write_replies(read_batches(file, encoding), encoding, labelling(SenseModel.load(model), as_json=as_json))
