"""How far a sentence's structure has moved: the edit distance between two dependency trees without their words."""

from collections.abc import Sequence

from apted import APTED
from apted.helpers import Tree

from kugiri.paraphrase.parsing import EnglishParse, parse


def tree_distances(pairs: Sequence[tuple[str, str]], parser: str) -> list[int]:
    """The fewest nodes that must be added, removed or renamed. A word for another in the same role costs nothing."""
    trees = [_tree(parsed) for parsed in parse([text for pair in pairs for text in pair], parser)]
    return [APTED(*pair).compute_edit_distance() for pair in zip(trees[::2], trees[1::2], strict=True)]


def _tree(parsed: EnglishParse) -> Tree:
    """A node is named by its word's role, and by the side of its head on which it stands."""
    top = Tree("")
    nodes = [Tree(role + "<>"[at > parsed.heads[at]]) for at, role in enumerate(parsed.relations)]
    for at, head in enumerate(parsed.heads):
        if parsed.relations[at] != "punct":
            (top if head == at else nodes[head]).children.append(nodes[at])
    return top
