"""A reader's residual function as a problem."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from bplib.arrays import Array, as_array, as_vector, check_same_rows
from bplib.fitting.differences import DOUBLE, SINGLE, Differences, Precision
from bplib.memory import MEMORY, bytes_text
from bplib.optimize import SumOfSquares

Function = Callable[[Array], ArrayLike]


class Residuals(SumOfSquares):
    """Checks what the reader's functions return, and supplies the Jacobian if they do not.

    The problem's errors are the residuals, each divided by its `sigma` if that is given.
    """

    def __init__(
        self, residuals: Function, start: Array, jacobian: Function | None, sigma: ArrayLike | None
    ) -> None:
        if not callable(residuals) or not (jacobian is None or callable(jacobian)):
            raise ValueError("residuals, and jacobian if it is given, must be functions of x")
        with np.errstate(all="ignore"):
            first = residuals(start.copy())
            self.N = as_vector("residuals(start)", first).size
            if jacobian is not None:
                jacobian(start.copy())
        self._single = np.asarray(first).dtype == np.float32
        self.parameters = D = start.size
        if (needed := 8 * 6 * (self.N + 2 * D) * D) > 4 * MEMORY:
            raise ValueError(
                f"{self.N:,} residuals and {D:,} parameters need {bytes_text(needed)}, and "
                f"least_squares allows {bytes_text(4 * MEMORY)}. For a network, use train."
            )
        check_same_rows(first, sigma, names=("residuals", "sigma"))
        self.sigma = as_array("sigma", 1 if sigma is None else sigma)
        if self.sigma.shape not in [(), (self.N,)] or self.sigma.min() <= 0:
            raise ValueError(
                f"sigma must be positive: one number, or one for each of the {self.N} residuals. "
                f"It has the shape {self.sigma.shape}, and its least value is {self.sigma.min():g}"
            )
        shape, sigma = (self.N,), self.sigma

        @lru_cache(1)
        def at(x: bytes) -> Array:
            return _call("residuals", residuals, np.frombuffer(x), shape) / sigma

        self.errors, self._derivatives = lambda x: at(x.tobytes()), jacobian
        self._differences = Differences(self.errors, start)

    def precision(self, x: Array) -> Precision:
        """Single, if the function returns float32, or is blind to what float32 rounds off x."""
        rounded = x.astype(np.float32).astype(float)
        blind = np.array_equal(self.errors(rounded), self.errors(rounded * (1 + 2**-26)))
        return SINGLE if self._single or (blind and rounded.all()) else DOUBLE

    def best_jacobian(self, x: Array, precision: Precision) -> tuple[Array, Array]:
        """The Jacobian as exactly as it can be had, and the relative error of each column."""
        self._differences.precision = precision
        if self._derivatives is None:
            return self._differences.best_jacobian(x)
        return self.jacobian(x), np.full(x.size, precision.exact)

    def jacobian(self, x: Array) -> Array:
        if self._derivatives is None:
            return self._differences.jacobian(x)
        return _call("jacobian", self._derivatives, x, (self.N, x.size)) / self.sigma[..., None]


def _call(name: str, function: Function, x: Array, shape: tuple[int, ...]) -> Array:
    try:
        values = np.array(function(x.copy()))
    except (ArithmeticError, ValueError):
        # Python's way of saying what NumPy says with inf or NaN, as in math.sqrt(-1). A mistake in
        # the function itself has shown already, at the start.
        return np.full(shape, np.nan)
    if values.shape != shape:
        raise ValueError(f"{name}(x) must have shape {shape}, but has {values.shape}")
    return np.full(shape, np.nan) if np.iscomplexobj(values) else values.astype(float)
