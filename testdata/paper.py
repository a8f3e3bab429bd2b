"""Algorithms 1 and 2 of Cheng, Wei and Chen, transcribed literally.

The source is "Inference for linear forms of eigenvectors under minimal
eigenvalue separation"; numbers in brackets are its equations. This file checks
the Go code, so it shares none of its shortcuts: the decompositions are dense
and every double sum is written out.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import scipy.linalg
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Estimate, standard error, lower bound, upper bound.
Interval = tuple[float, float, float, float]


@dataclass(frozen=True)
class Component:
    """A real eigenvalue, its right and left vectors, and the residual (18)."""

    value: float
    u: Array
    w: Array
    h_hat: Array

    @property
    def u_hat(self) -> Array:
        """The plug-in eigenvector of (18)."""
        total = self.u + self.w
        return total / float(np.linalg.norm(total))


def components(m: Array, rank: int) -> list[Component | None]:
    """Return the components in the order of Notation 1, None where complex."""
    p, s, qt = np.linalg.svd(m)
    h_hat = m - p[:, :rank] @ np.diag(s[:rank]) @ qt[:rank]
    values, left, right = scipy.linalg.eig(m, left=True)
    leading = sorted(range(len(m)), key=lambda k: -abs(values[k]))[:rank]
    result: list[Component | None] = []
    for k in sorted(leading, key=lambda k: -values[k].real):
        if values[k].imag != 0:
            result.append(None)
            continue
        u = right[:, k].real / np.linalg.norm(right[:, k])
        w = left[:, k].real / np.linalg.norm(left[:, k])
        if u[np.argmax(np.abs(u))] < 0:
            u = -u
        if w @ u < 0:
            w = -w
        result.append(Component(float(values[k].real), u, w, h_hat))
    return result


def interval(estimate: float, variance: float, level: float) -> Interval:
    """The interval of (19) and (26)."""
    alpha = 1 - level
    se = math.sqrt(variance)
    half = NormalDist().inv_cdf(1 - alpha / 2) * se
    return estimate, se, estimate - half, estimate + half


def form_variance(c: Component, a: Array) -> float:
    """The variance (21)."""
    n, u_hat = len(a), c.u_hat
    total = math.fsum(
        (a[i] * u_hat[j] + a[j] * u_hat[i]) ** 2 * c.h_hat[i, j] ** 2
        for i in range(n)
        for j in range(n)
    )
    return total / (4 * c.value**2)


def is_small(c: Component, a: Array, variance: float, c_b: float = 1) -> bool:
    """Whether (20) takes its first branch."""
    return abs(float(a @ c.w)) <= c_b * math.sqrt(variance * math.log(len(a)))


def linear_form(c: Component, a: Array, level: float, c_b: float = 1) -> Interval:
    """Algorithm 1. The square root of (20) takes the sign of the mean."""
    variance = form_variance(c, a)
    mean = float(a @ (c.u + c.w)) / 2
    if is_small(c, a, variance, c_b):
        return interval(mean, variance, level)
    root = math.sqrt(abs(float((a @ c.u) * (a @ c.w) / (c.w @ c.u))))
    return interval(math.copysign(root, mean), variance, level)


def eigenvalue(c: Component, level: float) -> Interval:
    """Algorithm 2, with the variance (27)."""
    n, u_hat = len(c.u), c.u_hat
    variance = math.fsum(
        (u_hat[i] * u_hat[j] * c.h_hat[i, j]) ** 2 for i in range(n) for j in range(n)
    )
    return interval(c.value, variance, level)
