"""Write reference/*.json and example.csv beside this file, from fixed seeds."""

import json
from pathlib import Path

import mpmath
import numpy as np
import scipy.linalg
from numpy.typing import NDArray

# isort: split
import paper
from paper import Array

HERE = Path(__file__).parent
DIGITS = 120

Complex = NDArray[np.complex128]
Case = dict[str, object]


def rounded(a: Array) -> Array:
    """Keep six significant digits, so that the inputs are short in JSON."""
    return np.array([float(f"{x:.5e}") for x in a.flat]).reshape(a.shape)


def pairs(z: Complex) -> object:
    """Turn each complex number into [re, im]."""
    return np.stack([z.real, z.imag], axis=-1).tolist()


def normalised(vectors: Complex) -> Complex:
    """Give each row length 1, with its largest entry real and positive."""
    result = vectors.copy()
    for v in result:
        k = np.argmax(np.abs(v))
        v *= np.conj(v[k]) / abs(v[k]) / np.linalg.norm(v)
        v[k] = v[k].real
    return result


def eig_mpmath(a: Array) -> tuple[Complex, Complex, Complex]:
    """Return values, and left and right vectors as columns, like SciPy."""
    with mpmath.workdps(DIGITS):
        e, el, er = mpmath.eig(mpmath.matrix(a.tolist()), left=True, right=True)
    values = np.array(e, dtype=np.complex128)
    # mpmath works in complex arithmetic, and leaves dust on real values.
    values.imag[np.abs(values.imag) < 1e-60 * np.abs(values)] = 0
    left = np.array(el.H.tolist(), dtype=np.complex128)
    return values, left, np.array(er.tolist(), dtype=np.complex128)


def eig_case(name: str, source: str, a: Array) -> Case:
    """One entry of eig.json."""
    a = rounded(a)
    if source == "mpmath":
        values, left, right = eig_mpmath(a)
    else:
        values, left, right = scipy.linalg.eig(a, left=True)
    order = np.lexsort((-values.imag, -values.real, -np.abs(values)))
    values = values[order]
    left = normalised(left.T[order].astype(np.complex128))
    right = normalised(right.T[order].astype(np.complex128))
    left.imag[values.imag == 0] = 0
    right.imag[values.imag == 0] = 0
    case: Case = {
        "name": name,
        "source": source,
        "matrix": a.tolist(),
        "values": pairs(values),
        "conditions": (1 / np.abs(np.sum(left.conj() * right, axis=1))).tolist(),
    }
    if len(a) <= 16:
        case |= {"right": pairs(right), "left": pairs(left)}
    return case


def eig_cases() -> list[Case]:
    """Matrices whose eigenvalues are simple and separated."""
    normal = np.random.default_rng(1).standard_normal
    g = normal((12, 12))
    grades = 4.0 ** -np.arange(8)
    graded = grades[:, None] * (normal((8, 8)) + 4 * np.eye(8))
    q = np.linalg.qr(normal((10, 10)))[0]
    t = np.diag(np.arange(1.0, 11)) + 4 * np.triu(normal((10, 10)), 1)
    return [
        eig_case("complex_pair2", "mpmath", np.array([[1.0, -3], [2, 0.5]])),
        eig_case("gaussian5", "mpmath", normal((5, 5))),
        eig_case("graded8", "mpmath", graded),
        eig_case("nonnormal10", "mpmath", q @ t @ q.T),
        eig_case("symmetric12", "lapack", g + g.T),
        eig_case("gaussian16", "lapack", normal((16, 16))),
        eig_case("positive33", "lapack", np.abs(normal((33, 33)))),
        eig_case("gaussian48", "lapack", normal((48, 48))),
    ]


def svd_case(name: str, a: Array, relative: bool = False) -> Case:
    """One entry of svd.json. Only mpmath gives high relative accuracy."""
    a = rounded(a)
    if relative:
        with mpmath.workdps(DIGITS):
            s = mpmath.svd_r(mpmath.matrix(a.tolist()), compute_uv=False)
        values = sorted((float(x) for x in s), reverse=True)
    else:
        values = scipy.linalg.svdvals(a).tolist()
    return {
        "name": name,
        "source": "mpmath" if relative else "lapack",
        "matrix": a.tolist(),
        "values": values,
        "relative": relative,
    }


def svd_cases() -> list[Case]:
    """Matrices of each shape, one of low rank, and graded ones."""
    rng = np.random.default_rng(2)
    normal = rng.standard_normal
    # Integer factors keep the rank exact.
    low = rng.integers(-5, 6, (24, 4)) @ rng.integers(-5, 6, (4, 18))
    d = rng.permutation(10.0 ** (-3 * np.arange(10)))
    return [
        svd_case("square6", normal((6, 6))),
        svd_case("square40", normal((40, 40))),
        svd_case("tall50x12", normal((50, 12))),
        svd_case("wide9x31", normal((9, 31))),
        svd_case("rank4_24x18", low.astype(np.float64)),
        svd_case("graded_rows10", d[:, None] * normal((10, 10)), relative=True),
        svd_case("graded_columns14x10", normal((14, 10)) * d, relative=True),
        svd_case("graded_rows10x13", d[:, None] * normal((10, 13)), relative=True),
    ]


def infer_case(
    rng: np.random.Generator,
    name: str,
    n: int,
    core: Array,
    level: float,
    unequal: bool = False,
) -> Case:
    """One entry of infer.json, for U core Uᵀ plus Gaussian noise."""
    rank = len(core)
    basis = np.linalg.qr(rng.standard_normal((n, rank + 1)))[0]
    u, other = basis[:, :rank], basis[:, rank]
    sigma = np.full((n, n), 0.15 / np.sqrt(n))
    if unequal:
        sigma *= np.outer(np.linspace(0.3, 1.7, n), np.linspace(1.4, 0.6, n))
    m = rounded(u @ core @ u.T + sigma * rng.standard_normal((n, n)))
    forms = rounded(
        np.array([other, 0.8 * u[:, 0] + 0.6 * other, -3 * u[:, -1], np.ones(n)])
    )
    results: list[Case] = []
    branches = set()
    for c in paper.components(m, rank):
        if c is None:
            results.append({"complex": True})
            continue
        branches |= {paper.is_small(c, a, paper.form_variance(c, a)) for a in forms}
        results.append(
            {
                "complex": False,
                "eigenvalue": paper.eigenvalue(c, level),
                "forms": [paper.linear_form(c, a, level) for a in forms],
                "entries": [paper.linear_form(c, a, level) for a in np.eye(n)],
            }
        )
    assert len(branches) == 2, f"{name} misses a branch of (20)"
    return {
        "name": name,
        "matrix": m.tolist(),
        "rank": rank,
        "level": level,
        "forms": forms.tolist(),
        "components": results,
    }


def infer_cases() -> list[Case]:
    """Complete matrices of ranks 1 to 3."""
    rng = np.random.default_rng(3)
    rotation = np.array([[1.0, 0.2, 0], [-0.2, 1, 0], [0, 0, 0.6]])
    return [
        infer_case(rng, "rank1", 20, np.diag([1.0]), 0.95),
        infer_case(rng, "rank2", 32, np.diag([1.0, 0.7]), 0.8),
        infer_case(rng, "rank2_unequal", 60, np.diag([1.0, 0.8]), 0.95, unequal=True),
        infer_case(rng, "rank2_negative", 27, np.diag([0.7, -1.2]), 0.99),
        infer_case(rng, "rank3", 45, np.diag([1.5, 0.6, -1.0]), 0.95, unequal=True),
        infer_case(rng, "complex_pair", 30, rotation, 0.95),
    ]


def example() -> str:
    """Two groups of 12, with eigenvalues 48 and 24 and unequal noise."""
    rng = np.random.default_rng(4)
    labels = [f"{side}-{i:02}" for side in ("north", "south") for i in range(1, 13)]
    size = np.tile(np.linspace(0.6, 1.4, 12), 2)
    u1 = size / np.linalg.norm(size)
    u2 = u1 * np.repeat([1, -1], 12)
    sigma = rng.uniform(0.2, 0.8, (24, 1))
    m = 48 * np.outer(u1, u1) + 24 * np.outer(u2, u2)
    m += sigma * rng.standard_normal((24, 24))
    rows = [["name", *labels]]
    rows += [[label, *(f"{x:.3f}" for x in m[i])] for i, label in enumerate(labels)]
    return "".join(",".join(row) + "\n" for row in rows)


def main() -> None:
    """Write every file, one case a line."""
    (HERE / "reference").mkdir(exist_ok=True)
    files = {"eig": eig_cases(), "svd": svd_cases(), "infer": infer_cases()}
    for name, cases in files.items():
        lines = [json.dumps(c, separators=(",", ":"), allow_nan=False) for c in cases]
        text = "[\n" + ",\n".join(lines) + "\n]\n"
        (HERE / "reference" / f"{name}.json").write_text(text)
    (HERE / "example.csv").write_text(example())


if __name__ == "__main__":
    main()
