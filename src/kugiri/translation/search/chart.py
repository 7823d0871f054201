"""Hiero's search: cube pruning (Chiang 2007, section 5.3.4) over the edges that `matching` found.

A cell's items with the same language model fragment make one node.
"""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array, inlined, kernel
from kugiri.translation.hashing import ABSENT, Index, clear, enter
from kugiri.translation.search.forest import ITEM, Forest, Search, build, recombine
from kugiri.translation.search.heap import empty_heap, pop, push
from kugiri.translation.search.matching import CELL, FIRST, GROUP, SECOND

RANK_BITS = 13  # enough for the largest pop limit


class _Chart(NamedTuple):
    items: Array
    nodes: Array  # item numbers, cell after cell, best first
    cells: Array  # (cells, 2), where each cell's nodes begin and how many they are
    bonuses: Array  # (cells, roles), what using a cell adds to the score


class _Agenda(NamedTuple):
    """Room to work on one cell."""

    candidates: Array
    heap: Array
    places: Index  # numbers the candidates by their place in a cube: an edge and three ranks
    fragments: Index  # numbers the cell's nodes


def fill_chart(search: Search, bonuses: Array, pop_limit: int, spare: int) -> Forest:
    """A forest with room for `spare` more items."""
    edges_in_cell = np.bincount(search.edges[:, CELL])
    most = np.count_nonzero(edges_in_cell) * pop_limit
    cells = np.zeros((len(edges_in_cell), 2), np.int64)
    chart = _Chart(np.empty(most + spare, ITEM), np.empty(most, np.int32), cells, bonuses)
    room = int(edges_in_cell.max()) + 3 * pop_limit + 1
    agenda = _Agenda(np.empty(room, ITEM), empty_heap(room), Index.empty(room), Index.empty(pop_limit + 1))
    size = _fill(search, chart, agenda, pop_limit)
    return Forest(chart.items, size, int(chart.nodes[cells[-1, 0]]))


@kernel
def _fill(search: Search, chart: _Chart, agenda: _Agenda, pop_limit: int) -> int:
    edges, items = search.edges, chart.items
    edge = size = nodes = np.int64(0)  # a plain 0 would have Numba compile each callee twice
    while edge < len(edges):
        cell = edges[edge, CELL]
        clear(agenda.places)
        clear(agenda.fragments)
        tried = pops = found = np.int64(0)
        while edge < len(edges) and edges[edge, CELL] == cell:
            tried += _propose(search, chart, agenda, tried, tried, edge << 3 * RANK_BITS)
            edge += 1
        while pops < tried and pops < pop_limit:
            best = pop(agenda.heap, tried - pops)
            items[size] = agenda.candidates[best]
            fragment = np.int64(items[size]["left"]) << 32 | np.int64(items[size]["right"]) << 1 | items[size]["closed"]
            found += recombine(items, size, fragment, agenda.fragments, chart.nodes[nodes:], found)
            size, pops = size + 1, pops + 1
            for axis in range(3):
                neighbour = agenda.places.keys[best] + (1 << (2 - axis) * RANK_BITS)
                tried += _propose(search, chart, agenda, tried, tried - pops, neighbour)
        for k in range(found):
            push(agenda.heap, k, items[chart.nodes[nodes + k]]["score"], np.int64(chart.nodes[nodes + k]))
        for k in range(found):
            chart.nodes[nodes + k] = pop(agenda.heap, found - k)
        chart.cells[cell, 0], chart.cells[cell, 1] = nodes, found
        nodes += found
    return int(size)


@inlined
def _propose(search: Search, chart: _Chart, agenda: _Agenda, tried: int, waiting: int, place: int) -> bool:
    """Queue an edge's k-th best option with the i-th and j-th best fillers, if these exist and it is new."""
    ranks = (1 << RANK_BITS) - 1
    edge, k, i, j = place >> 3 * RANK_BITS, place >> 2 * RANK_BITS & ranks, place >> RANK_BITS & ranks, place & ranks
    group, first, second = search.edges[edge, GROUP], search.edges[edge, FIRST], search.edges[edge, SECOND]
    option = search.options.first[group] + k
    if (
        option >= search.options.first[group + 1]
        or i >= (1 if first == ABSENT else chart.cells[first, 1])
        or j >= (1 if second == ABSENT else chart.cells[second, 1])
        or enter(agenda.places, tried, place) != tried
    ):
        return False
    item, bonus = agenda.candidates[tried], 0.0
    first_item = second_item = ABSENT
    if first != ABSENT:
        first_item = chart.nodes[chart.cells[first, 0] + i]
        bonus += chart.bonuses[first, search.options.roles[option, 0]]
    if second != ABSENT:
        second_item = chart.nodes[chart.cells[second, 0] + j]
        bonus += chart.bonuses[second, search.options.roles[option, 1]]
    build(search, chart.items, item, np.int64(search.edges[edge, CELL]), option, first_item, second_item)
    item["score"] += bonus
    push(agenda.heap, waiting, item["score"], tried)
    return True
