"""The 2012 paper on phrase tags, on the front page."""

from kugiri.display.claims import Finding
from kugiri.display.outputs import changes_from_to, direction, in_unit, marked, said, say
from kugiri.evaluation import Results
from kugiri.studies.front.story import OUTCOMES, Story, Tool, outcomes, paragraph, picture
from kugiri.studies.tagged_mt.chapter import by_corpus, gains

_NOUN = marked("<NP>国民の生活</NP>", 0, "noun phrase")
_VERB = marked("<VP>深い関係を持っている</VP>", 1, "verb phrase")
IDEA = {
    "Take the Japanese": '<span lang="ja">政治は国民の生活に深い関係を持っている。</span>',
    "Tag its phrases": f"政治は {_NOUN} に {_VERB}",
    "Learn to translate that": f"Politics {marked('has a deep bearing', 1)} on {marked('people’s lives', 0)}.",
}


def _parts(results: Results, claim: str) -> list[Finding]:
    return [it for it in map(Finding.of, results.rows("claims", claim=claim).to_dict("records")) if it.has_effect]


def found(results: Results) -> str | None:
    harms, helps = _parts(results, "T1"), _parts(results, "T6")
    if not harms and not helps:
        return None
    verdicts = [(f"on {said('', 'dataset', it.part)}" * bool(it.part), it.verdict) for it in harms]
    if len({verdict for _, verdict in verdicts}) == 1 and len(verdicts) > 1:
        verdicts = [(f"on all {len(verdicts)} corpora", verdicts[0][1])]
    harm = outcomes(verdicts).replace(" sentences and on ", " and ") or OUTCOMES["untested"]
    helped = results.rows("claims", claim="T6", part="").verdict
    return say(
        f"**The harm {harm}. The help {OUTCOMES[helped.iloc[0] if helps else 'untested']}.**",
        paragraph(_in_hiero(harms), _in_phrases(helps), _without_limits(results), _in_networks(results)),
    ).content


def _in_hiero(harms: list[Finding]) -> str | None:
    if not harms:
        return None
    worst = min(harms, key=lambda it: it.value)
    where = f"On {said('', 'dataset', worst.part)}, tags" if worst.part else "Tags"
    return (
        f"{where} change the hierarchical translator's BLEU, the usual measure of a translation, by "
        f"{in_unit('BLEU', worst.value, signed=True)}{_the_papers(worst)}."
    )


def _in_phrases(helps: list[Finding]) -> str | None:
    if not helps:
        return None
    figures = changes_from_to("BLEU", (it.value for it in helps))
    return f"They change the phrase-based one's BLEU by {figures}{_the_papers(helps[0])}."


def _the_papers(it: Finding) -> str:
    return f", where the paper has {it.theirs()}" * bool(it.theirs())


def _without_limits(results: Results) -> str | None:
    rows = gains(results, "bookkeeping", "tagged") + gains(results, "bookkeeping", "free of limits")
    if len(rows) < 2 or not (rows[0]["high"] < 0 and rows[1]["low"] > rows[0]["value"] / 2):
        return None
    return (
        f"Most of the {in_unit('BLEU', rows[0]['value'])} goes when tags do not count as words in its limits on length."
    )


def _in_networks(results: Results) -> str | None:
    for row in gains(results, "neural", "neural-tagged", "neural-plain"):
        return f"For a small neural translator they {direction(row, 'help', 'do harm', 'make no clear difference')}."
    return None


def worth(results: Results) -> str | None:
    rows = gains(results, "main", "improved")
    changes = by_corpus(results, rows, "raises BLEU", "lowers BLEU", "makes no clear difference")
    return f"It can first put the Japanese into English order, which {changes}." if changes else None


STORY = Story(
    topic="Phrase tags",
    studies={"tagged_mt": "Read the chapter"},
    paper="A paper on statistical translation, from the annual meeting of Japan's Association for Natural Language "
    "Processing. Its title and authors are not legible in our copy",
    year=2012,
    reference="anlp2012tags",
    picture=picture("The paper's example. The English is model-written.", IDEA),
    claimed="Tags around the Japanese noun and verb phrases were meant to teach a translator some grammar. The "
    "paper's own main result is negative: they harm a hierarchical translator, whose rules nest inside each other. "
    "But they help a simpler, phrase-based one.",
    found=found,
    tool=Tool(
        "A statistical translator from Japanese to English",
        "manual/translation",
        "text",
        'kugiri train translator pairs.csv --out model.npz\necho "私は学生です。" | kugiri translate model.npz',
        worth,
    ),
)
