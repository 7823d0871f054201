"""Random numbers for kernels. The state is passed in, so a seed fixes a result whatever else is running."""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel


class AliasTable(NamedTuple):
    """Walker's alias method: a draw from any discrete distribution in constant time."""

    threshold: np.ndarray  # (outcomes,) uint32: a slot keeps its own outcome under this
    alias: np.ndarray  # (outcomes,) int32: and gives this one otherwise


def new_state(seed: int, stream: int = 0) -> np.ndarray:
    return np.random.SeedSequence([seed, stream]).generate_state(1, np.uint64)


@inlined
def next_bits(state: np.ndarray) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood 2014)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def next_uniform(state: np.ndarray) -> float:
    """A number in [0, 1)."""
    return (next_bits(state) >> np.uint64(11)) * 2.0**-53


@kernel
def next_below(state: np.ndarray, limit: int) -> np.int64:
    """A whole number in [0, limit), for a limit under 2**32."""
    return np.int64(((next_bits(state) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@kernel
def draw(table: AliasTable, state: np.ndarray) -> np.int64:
    bits = next_bits(state)
    slot = np.int64(((bits >> np.uint64(32)) * np.uint64(table.alias.size)) >> np.uint64(32))
    return slot if np.uint32(bits) < table.threshold[slot] else np.int64(table.alias[slot])


def alias_table(weights: np.ndarray) -> AliasTable:
    share = (np.asarray(weights, np.float64) * len(weights) / np.sum(weights, dtype=np.float64)).tolist()
    alias = np.arange(len(share), dtype=np.int32)
    small = [slot for slot, mass in enumerate(share) if mass < 1]
    large = [slot for slot, mass in enumerate(share) if mass >= 1]
    while small and large:
        slot, donor = small.pop(), large[-1]
        alias[slot] = donor
        share[donor] -= 1 - share[slot]
        if share[donor] < 1:
            small.append(large.pop())
    return AliasTable((np.clip(share, 0, 1) * (2**32 - 1)).astype(np.uint32), alias)
