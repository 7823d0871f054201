"""The experiment `ablations`: the paper's method and the improved one, each with one part changed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from kugiri.evaluation.records import Tables
from kugiri.paraphrase import Candidate, Chunked, Paraphraser, Paraphrases
from kugiri.studies.paraphrase import measure
from kugiri.studies.paraphrase.corpus import drawn, load_corpus
from kugiri.studies.paraphrase.experiments import Rows, extend
from kugiri.studies.paraphrase.judges import Judges
from kugiri.studies.paraphrase.measure import Outputs
from kugiri.studies.paraphrase.settings import BASELINES, Settings
from kugiri.studies.paraphrase.systems import Systems
from kugiri.studies.study import Run

THESAURUS = "thesaurus=on"
RERANKED = 30  # how many of Sent2Vec's best the check of roles chooses among


def ablations(run: Run[Settings]) -> Tables:
    corpus = load_corpus(run)
    judges = Judges(run.settings, run.cache, corpus.train)
    chosen = drawn(len(corpus.test.inputs), run.settings.ablation_size)
    inputs = corpus.test.subset(chosen)
    tables: Rows = defaultdict(list)
    verdicts = defaultdict(list)
    for seed in run.settings.seeds:
        systems = Systems(run, corpus, seed)
        for system in (name for name in run.settings.systems if name not in BASELINES):
            # Judged on all the test inputs as in `main`, so that the cache has them.
            whole = measure.assess(judges, corpus.test.sentences, systems.outputs(system, corpus.test.sentences))
            base = whole.iloc[chosen].reset_index(drop=True)
            variants = _of_paper(systems, chosen) if system == "paper" else _of_improved(systems, inputs.sentences)
            for variant, outputs in {"": base.output.tolist(), **variants}.items():
                shapes = base.output.tolist() if variant == THESAURUS else None
                found = measure.assess(judges, inputs.sentences, outputs, shapes=shapes, known=base)
                verdicts[system, variant].append(found)
                extend(tables, measure.score_rows(inputs, found, variant=variant, system=system, seed=seed))
    for (system, variant), found_by_seed in verdicts.items():
        bases = verdicts[system, ""]
        changed = np.mean([(a.output != b.output).mean() for a, b in zip(found_by_seed, bases, strict=True)])
        labels = {"system": system, "variant": variant, "inputs": len(chosen), "changed": changed}
        extend(tables, {"ablations": measure.differences(found_by_seed, bases)}, **labels)
    return tables


def _of_paper(systems: Systems, chosen: Sequence[int]) -> dict[str, Outputs]:
    test = systems.corpus.test.sentences
    sentences, answers = [test[at] for at in chosen], [systems.paper(test)[at] for at in chosen]
    random = np.random.default_rng(systems.seed)
    return {
        "ranking=random": _best(answers, lambda candidate: random.random()),
        "ranking=generator": _best(answers, lambda candidate: candidate.log_probability),
        "ranking=roles": [_by_roles(systems.model, s, answer) for s, answer in zip(sentences, answers, strict=True)],
        "beam=1": [answer.best for answer in systems.search(sentences, beam=1)],
    }


def _of_improved(systems: Systems, sentences: Sequence[Chunked]) -> dict[str, Outputs]:
    answers = systems.improved(sentences)
    return {
        "roles=off": _best(systems.improved(sentences, min_roles=0), lambda candidate: candidate.score),
        "ranking=sent2vec": _best(answers, lambda candidate: candidate.similarity),
        "place_first=off": [_first(c for c in answer.candidates if c.rule != "place first") for answer in answers],
        THESAURUS: [answer.best for answer in systems.improved(sentences, thesaurus=systems.thesaurus)],
    }


def _first(candidates: Iterable[Candidate]) -> str | None:
    return next((candidate.text for candidate in candidates), None)


def _best(answers: Iterable[Paraphrases], merit: Callable[[Candidate], float]) -> Outputs:
    return [max(answer.candidates, key=merit).text if answer.candidates else None for answer in answers]


def _by_roles(model: Paraphraser, sentence: Chunked, answer: Paraphrases) -> str | None:
    """The candidate that keeps the most roles. Sent2Vec breaks ties."""
    best = answer.candidates[:RERANKED]
    kept = model.roles_kept([sentence] * len(best), [_chunked(candidate, answer.phrases) for candidate in best])
    return best[int(np.argmax(kept))].text if best else None


def _chunked(candidate: Candidate, phrases: Sequence[str]) -> Chunked:
    """A candidate with its phrases marked. They are known, so it needs no parse."""
    rest, marked = re.sub(r"[\[\]]", " ", candidate.text), ""
    for at in candidate.order:
        if found := re.search(rf"(?<!\w){re.escape(phrases[at])}(?!\w)", rest, re.IGNORECASE):
            marked, rest = f"{marked}{rest[: found.start()]}[{found[0]}]", rest[found.end() :]
    return Chunked.from_marked(marked + rest)
