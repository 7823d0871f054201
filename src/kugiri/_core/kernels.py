"""How inner loops are compiled.

Numba's cache misses a change to a function that a kernel calls from another file. After one, delete `__pycache__`.
"""

from typing import Any

from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]


def kernel(function: Any = None, *, allocates: bool = False, **options: Any) -> Any:
    """Compile a function, as `@kernel` or as `@kernel(allocates=True)`.

    Most kernels are handed every array. They can then do without Numba's reference counts, which are atomic, and which
    threads that share a model would fight over.
    """
    compiled = njit(cache=True, nogil=True, error_model="numpy", _nrt=allocates, **options)
    return compiled if function is None else compiled(function)


# A call copies seven words for each array in its arguments, which in an inner loop costs more than the work.
inlined = kernel(forceinline=True)
