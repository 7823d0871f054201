"""Word alignment in both directions, joined by grow-diag-final-and.

The models are Thot's eflomal (Östling and Tiedemann 2016) and fast_align (Dyer, Chahuneau and Smith 2013).
Where Thot has no wheel, NLTK's IBM Model 2 stands in for both.
"""

from collections.abc import Sequence
from importlib import metadata, util
from typing import Any

from threadpoolctl import threadpool_limits

from kugiri._core.progress import progress

Links = list[tuple[int, int]]  # source position, target position
Sentences = Sequence[Sequence[str]]

EM_ITERATIONS = 5  # as in the program fast_align
NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


def aligner_version() -> str:
    package = "sil-thot" if util.find_spec("thot") else "nltk"
    return f"{package} {metadata.version(package)}"


def align(source: Sentences, target: Sentences, aligner: str, seed: int, version: str) -> list[Links]:
    """Align sentences, none of them empty. `version` comes from `aligner_version`."""
    source, target = _as_numerals(source), _as_numerals(target)
    if version.startswith("nltk"):
        forward, backward = _ibm_2(source, target), _ibm_2(target, source)
    else:
        forward = _one_way(source, target, aligner, seed, "Aligning forwards")
        backward = _one_way(target, source, aligner, seed, "Aligning backwards")
    return [grow_diag_final_and(one, [(i, j) for j, i in other]) for one, other in zip(forward, backward, strict=True)]


def _as_numerals(sentences: Sentences) -> Sentences:
    # Thot reserves some spellings, such as NULL.
    numerals: dict[str, str] = {}
    return [[numerals.setdefault(word, str(len(numerals))) for word in sentence] for sentence in sentences]


def _one_way(source: Sentences, target: Sentences, aligner: str, seed: int, label: str) -> list[Links]:
    from thot.alignment import EflomalAlignmentModel, FastAlignModel

    model: Any = EflomalAlignmentModel() if aligner == "eflomal" else FastAlignModel()
    if aligner == "eflomal":
        model.seed, model.deterministic = seed, True
    model.emit_training_alignments = True
    for pair in zip(source, target, strict=True):
        model.add_sentence_pair(*pair)
    # On several threads, fast_align would add its counts in a different order each time.
    with threadpool_limits(None if aligner == "eflomal" else 1):
        model.start_training()
        for _ in progress(range(model.scheduled_iterations if aligner == "eflomal" else EM_ITERATIONS), label=label):
            model.train()
        model.end_training()
    matrices = (model.get_training_alignment(n)[1].to_numpy() for n in range(len(source)))
    return [[(int(i), int(j)) for i, j in zip(*matrix.nonzero(), strict=True)] for matrix in matrices]


def _ibm_2(source: Sentences, target: Sentences) -> list[Links]:
    from nltk.translate import AlignedSent, IBMModel2

    pairs = [AlignedSent(list(words), list(given)) for given, words in zip(source, target, strict=True)]
    IBMModel2(pairs, EM_ITERATIONS)
    return [[(i, j) for j, i in pair.alignment if i is not None] for pair in pairs]


def grow_diag_final_and(forward: Links, backward: Links) -> Links:
    """Koehn et al. (2005): start from the links that both directions give, and add from those that either gives."""
    links = set(forward) & set(backward)
    candidates = (set(forward) | set(backward)) - links
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def add(i: int, j: int) -> None:
        links.add((i, j))
        sources.add(i)
        targets.add(j)

    size = -1
    while size < len(links):
        size = len(links)
        for i, j in sorted(links):
            for near in [(i + down, j + across) for down, across in NEIGHBOURS]:
                if near in candidates and not (near[0] in sources and near[1] in targets):
                    add(*near)
    for i, j in [*sorted(forward), *sorted(backward)]:
        if i not in sources and j not in targets:
            add(i, j)
    return sorted(links)
