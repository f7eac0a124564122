"""Array types, and the blocks in which a papers × reviewers matrix is visited."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

# Small enough that a block and its temporaries stay in the processor's cache.
_BLOCK_CELLS = 1 << 18


def row_blocks(shape: tuple[int, ...]) -> Iterator[slice]:
    rows = max(1, _BLOCK_CELLS // max(1, shape[1]))
    for start in range(0, shape[0], rows):
        yield slice(start, min(start + rows, shape[0]))


def new_positions(kept: Ints, size: int) -> Ints:
    """For each of `size` old positions, its place in `kept`, or -1."""
    positions = np.full(size, -1, dtype=np.int64)
    positions[kept] = np.arange(len(kept))
    return positions
