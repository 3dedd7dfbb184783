"""Forecast error, band coverage and CPU time, beside statsforecast and the baselines."""

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from core import backtest, forecast
from core.stats.series import relative_error

from .common import ask_peer, parser, print_table, timed
from .forecast_sets import OTHER_SPLITS, SPLITS, Split


def against_baselines(split: Split, data: Path) -> dict[str, object]:
    test = backtest(split.panel(data), split.horizon, windows=split.windows)
    row: dict[str, object] = {method: test.leaderboard[method] for method in test.forecasts}
    if split.published_trmf:
        row["trmf / authors'"] = test.leaderboard["trmf"] / split.published_trmf
    return row | {"80% band held": test.coverage}


def against_peer(split: Split, data: Path, python: Path, share: float) -> dict[str, float]:
    """Whycast forecasts every series. The errors of both are summed over those that the peer is given."""
    panel = split.panel(data)
    origins, count = split.origins(len(panel)), max(1, round(share * panel.shape[1]))
    chosen = np.sort(np.random.default_rng(0).choice(panel.shape[1], count, replace=False))
    values = panel.to_numpy()[:, chosen]
    options = {"seasons": split.seasons, "horizon": split.horizon, "origins": origins}
    peer = ask_peer(python, "forecast_peer", {"values": values}, **options)
    ours = [timed(forecast, panel.iloc[:origin], split.horizon) for origin in origins]
    actual = values[origins[0] :]
    own = float(relative_error(np.vstack([each.result.mean for each in ours])[:, chosen] - actual, actual))
    theirs = float(relative_error(np.hstack(peer["means"]).T - actual, actual))
    own_cpu = float(np.mean([each.cpu for each in ours]))
    peer_cpu = peer["cpu"] / len(origins) * panel.shape[1] / count
    return {
        "auto ND": own,
        "statsforecast ND": theirs,
        "ND ratio": own / theirs,
        "auto CPU s a window": own_cpu,
        "statsforecast CPU s": peer_cpu,
        "CPU ratio": own_cpu / peer_cpu,
    }


def main() -> None:
    options = parser(__doc__)
    hint = "run the peer on this seeded share of the series, and scale its time up"
    options.add_argument("--peer-share", type=float, default=1.0, help=hint)
    options.add_argument("--only", choices=["peer", "baselines", "others"])
    args = options.parse_args()
    forecast(SPLITS["hospital"].panel(args.data).iloc[:, :5])  # Compiling is not timed.
    if args.peer_python and args.only in (None, "peer"):
        rows = {
            name: against_peer(split, args.data, args.peer_python, args.peer_share)
            for name, split in SPLITS.items()
        }
        print_table([{"set": name} | row for name, row in rows.items()])
        logs = [np.log(row["ND ratio"]) for row in rows.values()]
        print(f"ND ratio, geometric mean: {np.exp(np.mean(logs)):.3f}\n")
    for part, splits in (("baselines", SPLITS), ("others", OTHER_SPLITS)):
        if args.only in (None, part):
            print_table(
                [{"set": name} | against_baselines(split, args.data) for name, split in splits.items()]
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
