import subprocess
import sys

from playwright.sync_api import expect

from .driver import ROOT, visit


def test_the_server_listens_before_pandas_is_imported():
    code = "import sys, app; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_plotly_is_fetched_before_any_chart_needs_it(page, url):
    with page.expect_response("**/PlotlyChart.*.js") as fetched:
        visit(page, f"{url}/report")
    assert fetched.value.ok
    expect(page.get_by_test_id("stPlotlyChart")).to_have_count(0)
    expect(page.get_by_test_id("stMain").get_by_test_id("stElementContainer").first).to_have_css(
        "display", "none"
    )
