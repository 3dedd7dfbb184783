import pandas as pd
from playwright.sync_api import expect

from ..questions.forecast.panels import monthly
from .driver import go, upload, visit


def test_upload_forecast_download_and_check(page, url, tmp_path):
    monthly().rename_axis("month").to_csv(tmp_path / "sales.csv")
    go(upload(visit(page, url), tmp_path / "sales.csv"), "Forecast")
    page.get_by_role("button", name="Their total, added up").click()
    expect(page.get_by_text("Over the next 12 months, the total of the 4 series")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("80% band")

    with page.expect_download() as download:
        page.get_by_role("button", name="a column per series").click()
    saved = pd.read_csv(download.value.path())
    assert saved["month"].tolist() == [f"2020-{month:02}-01" for month in range(1, 13)]

    page.get_by_role("radio", name="Accuracy").click()
    expect(page.get_by_text("Knowing only the rows up to 1 Dec 2018")).to_be_visible()
