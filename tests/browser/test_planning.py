from playwright.sync_api import expect

from tests.pages.test_planning import shops

from .driver import go, settle, upload, visit


def test_a_price_typed_in_the_grid_moves_the_forecast(page, url, tmp_path):
    (tmp_path / "shops.csv").write_bytes(shops())
    go(upload(visit(page, url), tmp_path / "shops.csv"), "Forecast")
    expect(page.get_by_text("The forecast allows for “Price”.")).to_be_visible()

    page.get_by_role("radio", name="Plans").click()
    settle(page).get_by_test_id("stDataFrame").dblclick(position={"x": 400, "y": 52})
    page.locator(".gdg-input").fill("40")
    page.keyboard.press("Enter")
    settle(page).get_by_role("button", name="Use these values").click()
    expect(page.get_by_role("button", name="Forget what I typed")).to_be_visible()

    page.get_by_role("radio", name="Forecast", exact=True).click()
    expect(page.get_by_text("“Price” is to be 40, but has only been")).to_be_visible()
