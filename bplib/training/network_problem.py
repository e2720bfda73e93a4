"""A network's loss on some samples, as a problem (chapter 5)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bplib.arrays import Array, as_samples, check_same_rows
from bplib.network import Loss, Network, forward, gradient, jacobian, passes
from bplib.network.losses import SQUARED_ERROR
from bplib.network.model import in_blocks
from bplib.network.passes import Passes
from bplib.optimize import Problem, SumOfSquares
from bplib.optimize.damped import DampedSystem, System
from bplib.settings import check_count
from bplib.training.extension import shortcuts


class NetworkProblem(SumOfSquares):
    """A network's mean loss on some samples, as a function of its parameters x.

    With the squared error, which is the default `loss`, `errors(x)` lists t − a sample by sample,
    and `jacobian(x)` has its rows in that order. With another loss, `linearise(x)` gives the
    weighted J and e of chapter 22, from which the damped step follows in the same way.
    """

    def __init__(
        self,
        network: Network,
        inputs: ArrayLike,
        targets: ArrayLike,
        batch_size: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        loss: Loss = SQUARED_ERROR,
    ) -> None:
        if not isinstance(network, Network):
            raise ValueError(f"network must be a Network, not a {type(network).__name__}")
        if not isinstance(loss, Loss):
            raise ValueError(f"loss must be an object such as CrossEntropy(), not {loss!r}")
        check_same_rows(inputs, targets)
        self.network, self.parameters, self.criterion = network, network.parameters, loss
        self.P = as_samples("inputs", inputs, network.sizes[0]).T
        self.T = loss.checked(targets, network).T
        self.samples = self.P.shape[1]
        if (rows := self.T.shape[1]) != self.samples:
            raise ValueError(f"targets must have {self.samples} row(s), as inputs has, not {rows}")
        self.batch_size = self.samples if batch_size is None else batch_size
        check_count("batch_size", self.batch_size)
        check_count("seed", seed, least=0)
        self.updates = len(range(0, self.samples, self.batch_size))  # in an epoch
        self.in_batches = self.updates > 1
        self.rng = np.random.default_rng(seed) if shuffle and self.in_batches else None
        sizes = network.sizes
        self._blocks = list(zip(in_blocks(self.P, sizes), in_blocks(self.T, sizes), strict=True))
        self._hold = passes.signal_bytes(sizes, self.samples) <= passes.HELD
        if self._hold:  # rows that lie together in memory multiply faster
            self._blocks = [(P.copy(), T.copy()) for P, T in self._blocks]
        self._latest: dict[bytes, tuple[Passes, float]] = {}

    def loss(self, x: Array) -> float:
        return self._at(x)[1]

    def gradient(self, x: Array) -> Array:
        here, total = self._at(x)[0], np.zeros(len(x))
        for signals, T in here:
            total += gradient(here.network, signals, T, self.criterion) * (T.size / self.T.size)
        return total

    def linearise(self, x: Array) -> tuple[Array, Array]:
        """J and e at x."""
        here = self._at(x)[0]
        squares = here.all_squares()
        return jacobian(here.network, squares.signals, squares.R), squares.e

    def damped_system(self, x: Array, *settings: Any, **how: Any) -> System:
        if shortcuts:
            return shortcuts.damped_system(self._at(x)[0], *settings, **how)
        J, e = self.linearise(x)
        return DampedSystem(J.T @ J, J.T @ e, self.T.size)

    def is_plain(self, x: Array, **how: Any) -> bool:
        unimproved = not shortcuts or shortcuts.is_plain(self._at(x)[0], **how)
        return type(self) is NetworkProblem and unimproved

    def batches(self) -> Iterator[Problem]:
        if not self.in_batches:
            yield self
            return
        order = self.rng.permutation(self.samples) if self.rng else np.arange(self.samples)
        for first in range(0, self.samples, self.batch_size):
            chosen = order[first : first + self.batch_size]
            yield _Batch(self, self.P[:, chosen], self.T[:, chosen])

    def errors(self, x: Array) -> Array:
        if self.criterion != SQUARED_ERROR:
            raise ValueError(
                f"errors need a sum of squares, and {self.criterion!r} is not one. "
                "For a damped step on it, use linearise(x) or damped_system(x)."
            )
        return np.concatenate([squares.e for squares in self._at(x)[0].squares()])

    def jacobian(self, x: Array) -> Array:
        return self.linearise(x)[0]

    def _at(self, x: Array) -> tuple[Passes, float]:
        # Methods ask for the loss and then a derivative at one point: one forward pass serves both.
        key = np.asarray(x, dtype=float).tobytes()
        if key not in self._latest:
            self._latest.clear()
            here = Passes(self.network.with_x(x), self._blocks, self.criterion, self._hold)
            total = sum([self.criterion.total(signals.outputs, T) for signals, T in here])
            self._latest[key] = here, total / self.T.size
        return self._latest[key]


class _Batch(Problem):
    """A few columns of data that have been checked already."""

    def __init__(self, whole: NetworkProblem, P: Array, T: Array) -> None:
        self.whole, self.P, self.T = whole, P, T
        self.network, self.criterion = whole.network, whole.criterion

    def loss(self, x: Array) -> float:
        outputs = forward(self.network.with_x(x), self.P).outputs
        return self.criterion.total(outputs, self.T) / self.T.size

    def gradient(self, x: Array) -> Array:
        network, self.whole.reached = self.network.with_x(x), x
        return gradient(network, forward(network, self.P), self.T, self.criterion)
