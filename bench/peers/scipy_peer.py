"""Times one job in SciPy, for the Go program beside this file.

usage: scipy_peer.py JOB PATH K SECONDS
Prints the best time of one run, and a JSON list of the values found.
"""

import functools
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
from scipy.sparse.linalg import eigs, svds

# The residual that eigenci reaches by default. svds squares its tolerance.
RESIDUAL = 1e-12


def load(folder: Path) -> Any:
    """Read the matrix that the Go program wrote as raw arrays."""
    n = int((folder / "order").read_text())
    values = np.fromfile(folder / "values")
    if not (folder / "columns").exists():
        return values.reshape(n, -1)
    columns = np.fromfile(folder / "columns", dtype=np.int32)
    start = np.fromfile(folder / "start", dtype=np.int32)
    return scipy.sparse.csr_array((values, columns, start), shape=(n, n))


def three_calls(m: Any, k: int) -> tuple[Any, Any, Any, Any]:
    """The right and left eigenpairs and the SVD, with SciPy's defaults."""
    values, right = eigs(m, k)
    left_values, left = eigs(m.T, k)
    return (
        values,
        right[:, np.argmin(abs(values))].real,
        left[:, np.argmin(abs(left_values))].real,
        svds(m, k),
    )


def plug_ins(m: Any, k: int) -> tuple[Any, Any, Any]:
    """The paper's recipe on ARPACK: eigenvalues, the last eigenvector, squared residuals."""
    values, u, w, (left, sigma, right) = three_calls(m, k)
    h = u + np.sign(u @ w) * w
    residual = (left * sigma) @ right
    residual -= m
    residual *= residual
    return values, h / np.linalg.norm(h), residual


def fit(m: Any, k: int) -> Any:
    """That, with the variance of the last eigenvalue."""
    values, h, squares = plug_ins(m, k)
    assert h**2 @ squares @ h**2 > 0
    return values


def missing(m: Any, k: int) -> Any:
    seen = ~np.isnan(m)
    return fit(np.where(seen, m, 0) / seen.mean(), k)


def injection(m: Any, k: int) -> Any:
    """One whole fit, and the eigenvectors of nine more draws."""
    rng = np.random.default_rng(1)
    sigma = 0.3 / np.sqrt(len(m) * np.log(len(m)))
    for draw in range(10):
        upper = np.triu(rng.normal(0, sigma, m.shape), 1)
        noisy = m + upper - upper.T
        if draw == 0:
            values = fit(noisy, k)
        else:
            eigs(noisy, k)
            eigs(noisy.T, k)
    return values


@functools.cache
def some_forms(n: int) -> Any:
    return np.random.default_rng(1).standard_normal((10_000, n))


def forms(m: Any, k: int) -> Any:
    values, h, squares = plug_ins(m, k)
    a = some_forms(len(m))
    weighted = a * h
    cross = np.einsum("ij,ij->i", weighted @ squares, weighted)
    assert (a**2 @ (squares @ h**2 + h**2 @ squares) + 2 * cross > 0).all()
    assert np.isfinite(a @ h).all()
    return values


JOBS: dict[str, Callable[[Any, int], Any]] = {
    "fit": fit,
    "missing": missing,
    "injection": injection,
    "forms": forms,
    "three calls": lambda m, k: three_calls(m, k)[0],
    "eigs": lambda m, k: eigs(m, k, tol=RESIDUAL)[0],
    "svds": lambda m, k: svds(m, k, tol=RESIDUAL**0.5)[1],
    "loadtxt": lambda path, _: [np.loadtxt(path, delimiter=",")[-1, -1]],
    "mmread": lambda path, _: [scipy.io.mmread(path, spmatrix=False).data[-1]],
    "load": lambda path, _: [np.load(path)[-1, -1]],
}


def main() -> None:
    job, path, k, seconds = sys.argv[1:]
    source = load(Path(path)) if Path(path).is_dir() else path
    times: list[float] = []
    while sum(times) < float(seconds) or (len(times) < 3 and sum(times) < 5):
        start = time.perf_counter()
        values = JOBS[job](source, int(k))
        times.append(time.perf_counter() - start)
    print(min(times), json.dumps(sorted(np.abs(values).tolist(), reverse=True)))


if __name__ == "__main__":
    main()
