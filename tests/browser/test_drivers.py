import pandas as pd
import pytest
from playwright.sync_api import expect

from .driver import visit


def test_the_sample_shows_its_drivers_and_gives_every_rows_chance(page, url):
    visit(page, f"{url}/drivers")
    expect(page.get_by_text("“Left” goes most with “Overtime”").first).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("Years at company")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download all rows with their predictions").click()
    rows = pd.read_csv(saved.value.path())
    assert rows["Chance that Left is Yes"].mean() == pytest.approx((rows["Left"] == "Yes").mean(), abs=0.005)
