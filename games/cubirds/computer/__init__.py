"""The CuBirds computer players. Only `hard` and what it imports need NumPy and Numba."""
