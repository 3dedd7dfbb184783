import pandas as pd
import pytest
from playwright.sync_api import expect

from .driver import go, settle, upload, visit


def test_an_upload_gives_a_curve_and_predictions_for_another(page, url, tmp_path):
    doses = [0.5 * k for k in range(3, 40)]
    known, new = tmp_path / "known.csv", tmp_path / "new.csv"
    pd.DataFrame({"dose": doses, "growth": [3 + x**2 + (-1) ** k for k, x in enumerate(doses)]}).to_csv(
        known, index=False
    )
    new.write_text("plant,dose\nfern,10\nmoss,4\n")
    go(upload(visit(page, url), known), "Fit a curve").get_by_role("button", name="growth").click()
    expect(page.get_by_text("“growth” rises from")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("Extrapolation")

    page.get_by_test_id("stMain").locator("button", has_text="Predict").click()
    page.get_by_text("An uploaded table").click()
    upload(settle(page), new)
    for view in ("Shapes", "Predict"):
        page.get_by_test_id("stMain").locator("button", has_text=view).first.click()
        settle(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the predictions").click()
    assert list(pd.read_csv(saved.value.path())["Predicted growth"]) == pytest.approx([103, 19], abs=0.5)
