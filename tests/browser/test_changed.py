from playwright.sync_api import expect

from .driver import settle, visit


def test_a_click_on_a_bar_drills_into_it(page, url):
    visit(page, f"{url}/changed")
    expect(page.get_by_text("like for like, the change is")).to_be_visible()
    bar = page.locator(".barlayer .point").first
    # The chart's own layer lies over its bars, and takes the click.
    bar.hover(force=True)
    settle(page)
    bar.click(force=True)
    expect(page.get_by_text("Total “Sales” for “North”")).to_be_visible()
    expect(settle(page).locator(".js-plotly-plot").first).to_contain_text("Hillside")
