"""Curve fitting: correct digits on NIST's sets, the coverage of the bands, and speed.

python -m benchmarks.regression --data FOLDER [--only nist|coverage|speed]
"""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_limits

from core import fit_curve
from core.questions.fit.settings import BASES, METHODS

from .common import parser, peak_megabytes, print_table, timed

NIST = ("Norris", "Pontius", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6)))


def digits(estimate: np.ndarray, certified: np.ndarray) -> float:
    """Correct significant digits in the worst weight."""
    worst = np.max(np.abs(estimate / certified - 1))
    return round(float(np.clip(-np.log10(max(worst, 1e-15)), 0, 15)), 1)


def nist(folder: Path) -> None:
    rows = []
    for name in NIST:
        file = folder / "nist" / f"{name}.dat"
        certified = np.array(re.findall(r"^ +B\d+ +(\S+)", file.read_text(), re.MULTILINE), dtype=float)
        frame = pd.DataFrame(np.loadtxt(file, skiprows=60))
        inputs = list(frame.columns[1:])
        size = (len(certified) - 1) // len(inputs)
        ours = fit_curve(frame, 0, inputs, size=size, method="ml").weights.to_numpy()
        peer = LinearRegression().fit(np.hstack([frame[inputs] ** k for k in range(1, size + 1)]), frame[0])
        theirs = np.append(peer.intercept_, peer.coef_)
        rows.append(
            {"Set": name, "Whycast": digits(ours, certified), "scikit-learn": digits(theirs, certified)}
        )
    print_table(rows)


def line(x: np.ndarray) -> np.ndarray:
    return 2 * x


def cubic(x: np.ndarray) -> np.ndarray:
    return 1 + 2 * x - 9 * x**2 + 8 * x**3


def wave(x: np.ndarray) -> np.ndarray:
    return np.sin(2 * np.pi * x)


def covered(truth: Callable[[np.ndarray], np.ndarray], rows: int, repeats: int, **options: object) -> str:
    """How often 95% bands hold a new observation, and the true curve, at inputs drawn as the data's were."""
    rng, hits = np.random.default_rng(rows), []
    for _ in range(repeats):
        x = rng.uniform(size=rows)
        frame = pd.DataFrame({"x": x, "y": truth(x) + rng.normal(0, 0.3, rows)})
        fit = fit_curve(frame, "y", ["x"], **options)  # type: ignore[arg-type]
        new = pd.DataFrame({"x": rng.uniform(size=100)})
        curve = truth(new["x"].to_numpy())
        bands = (fit.predict(new), curve + rng.normal(0, 0.3, 100)), (fit.predict(new, noise=False), curve)
        hits.append([np.mean((band["lower"] <= y) & (y <= band["upper"])) for band, y in bands])
    return " / ".join(f"{100 * share:.1f}" for share in np.mean(hits, axis=0))


def coverage(repeats: int) -> None:
    cases = [(cubic, rows, "polynomial", 3) for rows in (10, 100)] + [(line, 30, "polynomial", None)]
    cases += [(wave, rows, "polynomial", None) for rows in (10, 30, 300)]
    cases += [(wave, 50, basis, None) for basis in BASES[1:]]
    print_table(
        [
            {"Truth": truth.__name__, "Rows": rows, "Basis": basis, "Size": size or "chosen"}
            | {
                method: covered(truth, rows, repeats, basis=basis, size=size, method=method)
                for method in METHODS
            }
            for truth, rows, basis, size in cases
        ]
    )


def speed() -> None:
    rng, entries = np.random.default_rng(0), []
    for rows in (100_000, 1_000_000):
        x = rng.uniform(size=rows)
        frame = pd.DataFrame({"x": x, "y": wave(x) + rng.normal(0, 0.3, rows)})
        entry: dict[str, object] = {"Rows": f"{rows:,}"}
        entry |= {basis: timed(fit_curve, frame, "y", ["x"], basis=basis, size=20).cpu for basis in BASES}
        entries.append(entry | {"Peak MB": round(peak_megabytes())})
    # The peer comes last, so that its memory is not counted as ours.
    for entry, rows in zip(entries, (100_000, 1_000_000), strict=True):
        entry["numpy Polynomial.fit"] = timed(
            np.polynomial.Polynomial.fit, x[:rows], frame["y"][:rows], 20
        ).cpu
    print_table(entries)


def redraw() -> None:
    """The page's whole run on the cars sample, when the basis is changed."""
    from tests.pages.driver import open_page, widget

    app = open_page("fit")
    runs = {
        basis: timed(widget(app.selectbox, "Build the curve from").set_value(basis).run).cpu
        for basis in BASES[1:]
    }
    print_table([runs | {"Nothing changed": timed(app.run).cpu}])


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", choices=("nist", "coverage", "speed"))
    options.add_argument("--repeats", type=int, default=400, help="simulated tables for each coverage figure")
    asked = options.parse_args()
    with threadpool_limits(1):
        if asked.only in (None, "speed"):
            speed()
            redraw()
        if asked.only in (None, "nist") and asked.data:
            nist(asked.data)
        if asked.only in (None, "coverage"):
            coverage(asked.repeats)
