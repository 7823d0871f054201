"""Sugiura et al. on the front page."""

from kugiri.display.outputs import in_unit, marked
from kugiri.evaluation import Results
from kugiri.studies.front.story import OUTCOMES, Story, Tool, outcomes, paragraph, picture
from kugiri.studies.paraphrase.steering import overall

_MAN, _AIR, _TRICK = (marked(phrase, tint) for tint, phrase in enumerate(["a man", "mid air", "a skateboard trick"]))
IDEA = {
    "Find the noun phrases": f"{_MAN} is in {_AIR} doing {_TRICK}",
    "Put them in a new order": f"{_TRICK} … {_MAN} … {_AIR}",
    "Let a language model join them": f"{_TRICK} performed by {_MAN} in {_AIR}",
}
STRUCTURES = {"a moved prepositional phrase": "for a moved phrase", "a change of voice": "for active and passive"}


def found(results: Results) -> str | None:
    verdicts = {(row["claim"], row["part"]): row["verdict"] for row in results.rows("claims").to_dict("records")}
    if "paper" not in (means := overall(results, "main")).index:
        return None
    fluency, warning = (OUTCOMES[verdicts.get((claim, ""), "untested")] for claim in ("P1", "P3"))
    structures = [(case, verdicts["P2", part]) for part, case in STRUCTURES.items() if ("P2", part) in verdicts]
    warning = "so does the warning" if fluency == warning == OUTCOMES["reproduced"] else f"the warning {warning}"
    useful, (good, read) = in_unit("share", means.useful["paper"]), _reading(results, "paper")
    return paragraph(
        f"**The claim of fluency {fluency}, and {warning}.**",
        f"That of a new structure {outcomes(structures)}." if structures else None,
        "A good paraphrase needs both fluency and meaning, and automatic judges accept the method's first choice for "
        f"{useful} of sentences.",
        f"In a model-labelled reading, {good} of {read} first choices were good." if read else None,
        "No person has rated them.",
    )


def _reading(results: Results, system: str) -> tuple[int, int]:
    """How many of the outputs that were read are good, and how many were read."""
    rows = results.rows("readings", system=system)
    return (rows.outputs[rows.reading == "good"].sum(), rows.outputs.sum()) if len(rows) else (0, 0)


def worth(results: Results) -> str | None:
    if "steered" not in (means := overall(results, "general")).index:
        return None
    good, read = _reading(results, "steered")
    return paragraph(
        f"It answers {in_unit('share', means.answered['steered'])} of general sentences, and declines the rest.",
        f"In a model-labelled reading, {good} of {read} answers were good." if read else None,
    )


STORY = Story(
    topic="Paraphrase",
    studies={"paraphrase": "Read the chapter"},
    paper="*A Study of Unsupervised Paraphrase Generation by Reordering Noun Phrases* "
    "(名詞句の並び替えによる教師なし言い換え生成の検討), by Sugiura, Nishida and Nakayama",
    year=2020,
    reference="sugiura2020reordering",
    picture=picture("An example from the paper's Table 1.", IDEA),
    claimed="A language model can join a sentence's noun phrases in a new order. With no paraphrases to learn from, "
    "this gives fluent sentences with a new structure. The authors warn that most candidates lose the meaning. They "
    "show ten outputs, and no score.",
    found=found,
    tool=Tool(
        "A paraphraser that needs no training",
        "manual/paraphrase",
        "console",
        '$ echo "A late frost ruined the apricot harvest." | kugiri paraphrase\n'
        "The apricot harvest was ruined by a late frost.",
        worth,
    ),
)
