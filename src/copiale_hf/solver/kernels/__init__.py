"""The search's inner loops: numba functions of plain arrays that release the GIL."""
