"""Write the README's pictures from the running app: `python -m tools.make_screenshots`."""

from tests.browser.driver import ROOT, chromium, new_page, serving, visit

if __name__ == "__main__":
    with serving() as url, chromium() as browser:
        for name in ("drivers", "forecast"):
            page = visit(new_page(browser, 1280, 800), f"{url}/{name}")
            page.wait_for_timeout(1000)
            page.screenshot(path=ROOT / "docs" / f"{name}.png")
