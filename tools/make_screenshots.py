"""Write the manual's pictures from the running app: `python -m tools.make_screenshots`."""

from collections.abc import Callable
from typing import Any

from core.samples import EXAMPLES
from tests.browser.driver import ROOT, chromium, go, new_page, serving, settle, visit


def example(key: str, title: str) -> Callable[[Any], None]:
    def steps(page: Any) -> None:
        page.get_by_text("Open a project", exact=True).click()
        page.get_by_role("button", name=EXAMPLES[key]).first.click()
        go(settle(page), title).wait_for_timeout(5000)  # Until the message that it is open has gone.

    return steps


PICTURES: dict[str, tuple[str, Callable[[Any], object] | None]] = {
    "data": ("", example("shops", "Data")),
    "drivers": ("drivers", None),
    "fit": ("fit", None),
    "what-if": ("what_if", None),
    "budget": ("what_if", lambda page: page.get_by_text("Where to spend", exact=True).click()),
    "causes": ("causes", None),
    "forecast": ("", example("cafes", "Forecast")),
    "changed": ("changed", None),
    "report": ("", example("campaign", "Save and share")),
}

if __name__ == "__main__":
    with serving() as url, chromium() as browser:
        for name, (address, steps) in PICTURES.items():
            page = visit(new_page(browser, 1280, 900 if name == "causes" else 800), f"{url}/{address}")
            if steps:
                steps(page)
            settle(page).mouse.move(0, 0)
            page.wait_for_timeout(1000)
            page.screenshot(path=ROOT / "docs" / "pictures" / f"{name}.png")
            page.context.close()
