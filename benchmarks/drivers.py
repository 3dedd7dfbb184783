"""The automatic fit beside gradient boosting and EBM; the drivers' false alarms; and large tables.

python -m benchmarks.drivers --data FOLDER [--peer-python PYTHON] [--only five|others|noise|size]
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from core import Roles, best_setting, find_drivers, fit_curve
from core.questions.fit.checks import calibration, miscalibration
from core.stats.arrays import root_mean_square

from .common import ask_peer, parser, peak_megabytes, print_table, timed

Case = tuple[str, pd.DataFrame, str]

FOLDS = 3
FIVE = {
    "drivers/concrete": "compressive_strength",
    "drivers/carseats": "Sales",
    "causal/airfoil": "Pressure",
    "drivers/attrition": "Attrition",
    "drivers/wa_churn": "churn",
}
OTHERS = {
    "causal/auto_mpg": "mpg",
    "causal/wine_red": "quality",
    "planning/bikes_daily": "rentals",
    "planning/victoria_power_daily": "demand",
    "planning/orange_juice": "units",
    "effects/pensions": "nettfa",
    "effects/job_training": "re78",
}


def read(folder: Path, targets: dict[str, str]) -> Iterator[Case]:
    for name, target in targets.items():
        frame = pd.read_csv(folder / f"{name}.csv")
        yield Path(name).name, frame.astype({"date": "datetime64[s]"}) if "date" in frame else frame, target


def normal(random: np.random.Generator, rows: int, columns: int = 6) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")


def bundled_and_simulated() -> Iterator[Case]:
    yield "diabetes", datasets.load_diabetes(as_frame=True).frame, "target"
    yield "breast cancer", datasets.load_breast_cancer(as_frame=True).frame, "target"
    for number, noise in ((1, 1.0), (2, 50.0), (3, 0.1)):
        x, y = getattr(datasets, f"make_friedman{number}")(1500, noise=noise, random_state=0)
        yield f"Friedman {number}", pd.DataFrame(x).add_prefix("x").assign(y=y), "y"
    random = np.random.default_rng(1)
    x = normal(random, 3000)
    noise = random.normal(size=len(x))
    level = random.zipf(1.2, len(x)) % 240
    targets = {
        "thresholds": 3 * (x.x0 > 0.3) + 4 * ((x.x1 < -0.5) & (x.x2 > 0)) + 0.7 * noise,
        "a rule on three inputs": 4 * ((x.x0 > 0) & (x.x1 > 0) & (x.x2 > 0)) + x.x3 + 0.7 * noise,
        "heavy tails": 2 * x.x0 + np.sin(2 * x.x1) + random.standard_t(2, len(x)),
        "mostly zeros": (random.logistic(size=len(x)) < 1.5 * x.x0 - 1) * np.exp(0.6 * x.x1 + 0.7 * noise),
    }
    for name, y in targets.items():
        yield name, x.assign(y=y), "y"
    offsets = random.normal(size=240)[level]
    yield "240 categories", x.assign(place=[f"p{k}" for k in level], y=offsets + x.x0 + noise), "y"
    yield "30 rows", x.assign(y=2 * x.x0 + noise).head(30), "y"


def for_peers(inputs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Numbers, and which columns are the codes of categories. A date also gives its weekday and season."""
    for name, dates in inputs.select_dtypes("datetime").items():
        inputs = inputs.assign(
            **{name: dates.astype(int)}, day=dates.dt.day_of_week, season=dates.dt.day_of_year
        )
    is_category = np.array([column.dtype.kind not in "biuf" for _, column in inputs.items()])
    coded = {name: inputs[name].factorize(sort=True)[0] for name in inputs.columns[is_category]}
    return inputs.assign(**coded).to_numpy(float), is_category


def compare(name: str, frame: pd.DataFrame, target: str, peer_python: Path | None) -> dict[str, object]:
    y = (frame[target] if frame[target].dtype.kind in "if" else frame[target] == "Yes").to_numpy(float)
    chance = len(np.unique(y)) == 2
    inputs = frame.drop(columns=target)
    x, is_category = for_peers(inputs)
    folds = np.random.default_rng(0).integers(FOLDS, size=len(y))
    ours = np.empty((len(y), 3))
    boosted = np.empty(len(y))
    seconds = np.zeros(2)
    for held in (folds == fold for fold in range(FOLDS)):
        fit = timed(fit_curve, frame[~held], target, inputs.columns, basis="auto")
        ours[held] = fit.result.predict(frame[held])
        learner = HistGradientBoostingClassifier if chance else HistGradientBoostingRegressor
        trees = timed(learner(categorical_features=is_category, random_state=0).fit, x[~held], y[~held])
        boosted[held] = trees.result.predict_proba(x[held])[:, 1] if chance else trees.result.predict(x[held])
        seconds += fit.cpu, trees.cpu
    means = {"Whycast": ours[:, 0], "Boosting": boosted}
    if peer_python:
        arrays = {"x": x, "y": y, "folds": folds, "is_category": is_category}
        ebm = ask_peer(peer_python, "ebm", arrays, chance=chance)
        means["EBM"] = np.array(ebm["means"])
        seconds = np.append(seconds, ebm["cpu"])
    errors = {method: root_mean_square(y - each) for method, each in means.items()}
    gaps = (100 * miscalibration(calibration(each, y)).size for each in means.values())
    return {
        "Table": name,
        **errors,
        "Over boosting": round(errors["Whycast"] / errors["Boosting"], 3),
        "Coverage, %": "" if chance else f"{100 * np.mean((ours[:, 1] <= y) & (y <= ours[:, 2])):.1f}",
        "Calibration": " / ".join(f"{gap:.1f}" for gap in gaps) if chance else "",
        "Seconds a fit": " / ".join(f"{each / FOLDS:.2g}" for each in seconds),
    }


def accuracy(cases: list[Case], peer_python: Path | None = None) -> None:
    table = pd.DataFrame(compare(*case, peer_python) for case in cases)
    print_table(table.to_dict("records"))
    ratios = table.filter(["Whycast", "EBM"]).div(table["Boosting"], axis="index")
    print_table([{"Geometric mean": "over boosting", **np.exp(np.log(ratios).mean())}])


def noise_tables(random: np.random.Generator) -> Iterator[tuple[str, pd.DataFrame, Roles]]:
    """In each, y has nothing to do with any x."""
    plain = Roles("y")
    yield "200 rows", normal(random, 200).assign(y=random.normal(size=200)), plain
    yield "20 rows", normal(random, 20).assign(y=random.normal(size=20)), plain
    yield "yes/no, 300 rows", normal(random, 300).assign(y=random.random(300) < 0.2), plain
    yield "skewed, 200 rows", np.exp(normal(random, 200).assign(y=1.5 * random.normal(size=200))), plain
    shop = np.repeat(range(20), 10)
    shops = normal(random, 20, 4).assign(y=random.normal(size=20)).iloc[shop]
    shops = shops.assign(shop=shop, y=shops["y"] + random.normal(size=len(shop)))
    yield "columns of 20 shops", shops, Roles("y", groups=("shop",))
    walks = normal(random, 200, 4).assign(y=random.normal(size=200)).cumsum()
    yield "random walks", walks.assign(day=pd.date_range("2020", periods=200)), Roles("y", time="day")


def false_alarms(repeats: int) -> None:
    alarms: dict[str, list[bool]] = {}
    for seed in range(repeats):
        for name, frame, roles in noise_tables(np.random.default_rng(seed)):
            alarms.setdefault(name, []).append(bool(find_drivers(frame, roles=roles).leaders))
    print_table([{name: f"{sum(each)} of {repeats}" for name, each in alarms.items()}])


def size() -> None:
    lines = []
    for rows in (10_000, 100_000):
        x, y = datasets.make_friedman1(rows, noise=1.0, random_state=0)
        frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
        fit = timed(fit_curve, frame, "y", frame.columns[:-1], basis="auto")
        lines.append(
            {
                "Rows": f"{rows:,}",
                "Held-out error": fit.result.held_out_error,
                "fit_curve": fit.cpu,
                "best_setting": timed(best_setting, fit.result).cpu,
                "find_drivers": timed(find_drivers, frame, "y").cpu,
                "Peak MB": round(peak_megabytes()),
            }
        )
    print_table(lines)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", choices=("five", "others", "noise", "size"))
    options.add_argument("--repeats", type=int, default=40, help="simulated tables of each kind of noise")
    asked = options.parse_args()
    with threadpool_limits(1):
        if asked.only in (None, "size"):
            size()
        if asked.only in (None, "five") and asked.data:
            accuracy(list(read(asked.data, FIVE)), asked.peer_python)
        if asked.only in (None, "others") and asked.data:
            accuracy([*read(asked.data, OTHERS), *bundled_and_simulated()])
        if asked.only in (None, "noise"):
            false_alarms(asked.repeats)
