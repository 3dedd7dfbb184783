"""Write the README's pictures from the running app: `python -m tools.make_screenshots`."""

from core.samples import EXAMPLES
from tests.browser.driver import ROOT, chromium, go, new_page, serving, settle, visit

if __name__ == "__main__":
    with serving() as url, chromium() as browser:
        page = visit(new_page(browser, 1280, 800), f"{url}/drivers")
        page.wait_for_timeout(1000)
        page.screenshot(path=ROOT / "docs" / "drivers.png")

        go(page, "Data").get_by_text("Open a project", exact=True).click()
        page.get_by_role("button", name=EXAMPLES["cafes"]).first.click()
        go(settle(page), "Forecast").mouse.move(0, 0)
        page.wait_for_timeout(5000)  # Until the message that the project is open has gone.
        page.screenshot(path=ROOT / "docs" / "forecast.png")
