"""In real Chromium: seconds from the command to the first chart, and for a control to redraw."""

import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

from tests.browser.driver import chromium, new_page, serving, visit

from .common import print_table

BARE_APP = [sys.executable, str(Path(__file__).parent / "peers" / "bare_app.py")]
PAGES = ("", "drivers", "fit", "causes", "what_if", "forecast", "changed", "report", "learn")
REPEATS = 5
WARM_UP_SECONDS = 25
USUAL = {"PYTHONDONTWRITEBYTECODE": ""}
"""Some build machines set this, and would compile the whole source at every start."""
# A page, a list on it, and an option that nobody has computed yet.
CHANGES = [
    ("drivers", "What goes with", "Salary"),
    ("fit", "Predict", "Horsepower"),
    ("causes", "Method", "ICA-LiNGAM"),
    ("what_if", "If I change", "Humidity (%)"),
    ("forecast", "Method", "Shared patterns (TRMF)"),
    ("forecast", "Band holds", "95% of outcomes"),
]


def first_chart(browser: Any, name: str, command: list[str] | None = None) -> float:
    page, start = new_page(browser), time.perf_counter()
    with serving(command, env=USUAL) as url:
        page.goto(f"{url}/{name}")
        # Save and share lists its answers in words alone.
        page.locator("h5" if name == "report" else ".js-plotly-plot .main-svg").first.wait_for()
        seconds = time.perf_counter() - start
    page.context.close()
    return seconds


def redraw(browser: Any, url: str, label: str, option: str) -> float:
    page = visit(new_page(browser), url)
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    start = time.perf_counter()
    for state in ("running", "notRunning"):
        page.wait_for_function(f"document.querySelector('[data-test-script-state={state}]')")
    seconds = time.perf_counter() - start
    page.context.close()
    return seconds


if __name__ == "__main__":
    with chromium() as browser:
        with serving(env=USUAL) as url:  # This start compiles and shelves what the later ones need.
            time.sleep(WARM_UP_SECONDS)
            redraws = [
                {
                    "Page": f"/{name}",
                    "Change": f"{label}: {option}",
                    "Seconds": redraw(browser, f"{url}/{name}", label, option),
                }
                for name, label, option in CHANGES
            ]
        # In rounds, so that a slow minute of the machine weighs on all alike.
        rounds = [
            {"A bare app": first_chart(browser, "", BARE_APP)}
            | {f"/{name}": first_chart(browser, name) for name in PAGES}
            for _ in range(REPEATS)
        ]
    starts = {name: median(each[name] for each in rounds) for name in rounds[0]}
    print_table(
        [
            {
                "From the command to a chart on": name,
                "Seconds": took,
                "Over the bare app": took / starts["A bare app"],
            }
            for name, took in starts.items()
        ]
    )
    print_table(redraws)
