"""In real Chromium: seconds from the command to the first chart, and for a control to redraw."""

import time

from tests.browser.driver import chromium, new_page, serving, visit

from .common import print_table

# A page, a list on it, and an option that nobody has computed yet.
CHANGES = [
    ("fit", "Predict", "Horsepower"),
    ("causes", "Method", "ICA-LiNGAM"),
    ("what_if", "If I change", "Humidity (%)"),
    ("forecast", "Method", "Shared patterns (TRMF)"),
    ("forecast", "Band holds", "95% of outcomes"),
]

if __name__ == "__main__":
    rows = []
    with chromium() as browser:
        for name in ("", "fit", "causes", "forecast"):
            page, start = new_page(browser), time.perf_counter()
            with serving() as url:
                page.goto(f"{url}/{name}")
                page.locator(".js-plotly-plot .main-svg").first.wait_for()
                rows.append(
                    {"From the command to a chart on": f"/{name}", "Seconds": time.perf_counter() - start}
                )
            page.context.close()
        print_table(rows)
        rows = []
        with serving() as url:
            time.sleep(20)  # Let it warm up.
            for name, label, option in CHANGES:
                page = visit(new_page(browser), f"{url}/{name}")
                page.get_by_role("combobox", name=label).first.click()
                page.get_by_role("option", name=option, exact=True).click()
                start = time.perf_counter()
                for state in ("running", "notRunning"):
                    page.wait_for_function(f"document.querySelector('[data-test-script-state={state}]')")
                rows.append(
                    {
                        "Page": f"/{name}",
                        "Change": f"{label}: {option}",
                        "Seconds": time.perf_counter() - start,
                    }
                )
                page.context.close()
        print_table(rows)
