import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from .driver import go, new_page, pick, settle, upload, visit

PAGES = ["Fit a curve", "Find causes", "What if", "Forecast"]
A4_HEIGHT = (297 - 2 * 12) / 25.4 * 96
"""In CSS pixels, within the report's margins."""


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(3)
    adverts = random.uniform(0, 50, 150)
    visits = 100 + 3 * adverts + random.exponential(20, 150)
    columns = {
        "adverts": adverts,
        "**visits**": visits,
        "secret <b>sales</b>": 0.5 * visits + random.uniform(0, 30, 150),
    }
    pd.DataFrame(columns, pd.date_range("2024-01-01", periods=150, name="day")).to_csv(tmp_path / "mine.csv")
    return tmp_path / "mine.csv"


def answer(page):
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    return page.get_by_test_id("stMain").locator("h5").first.inner_text()


def pinned(page):
    page.get_by_role("button", name="Add to report").first.click()
    expect(page.get_by_role("button", name="In the report").first).to_be_visible()
    return answer(settle(page))


def save(page, label, folder):
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").filter(has_text=label).locator("button:visible").first.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def open_project(page, path):
    if (folded := page.get_by_text("Load another table")).count():
        folded.click()
    page.get_by_text("Open a project", exact=True).click()
    page.locator('input[type=file][accept*="whycast"]').set_input_files(path)
    page.wait_for_timeout(500)
    return settle(page)


def test_a_saved_project_gives_a_colleague_the_same_numbers(browser, page, url, table, tmp_path):
    go(upload(visit(page, url), table), "Fit a curve").get_by_role("button", name="secret").click()
    pick(go(settle(page), "Forecast"), "Method", "Autoregression")
    go(page, "What if").get_by_role("button", name="adverts").click()
    for reply in ("By people", "After:"):
        settle(page).get_by_role("button", name=reply).click()
    answers = [pinned(go(page, title)) for title in PAGES]
    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("button", name="Copy the answer").click()
    assert page.evaluate("navigator.clipboard.readText()") == answers[-1].replace("\u2060", "")
    with page.expect_download() as picture:
        page.locator(".js-plotly-plot").first.hover()
        page.locator(".modebar-btn[data-title^=Download]").first.click()
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")

    go(page, "Save and share").get_by_role("textbox", name="Title", exact=True).fill(
        "Typed at the last moment"
    )
    report, project = save(page, "Report", tmp_path), save(page, "Project", tmp_path)

    colleague = open_project(visit(new_page(browser), url), project)
    assert [answer(go(colleague, title)) for title in PAGES] == answers

    (tmp_path / "broken.whycast").write_bytes(project.read_bytes()[:-40])
    open_project(go(colleague, "Data"), tmp_path / "broken.whycast")
    expect(colleague.get_by_text("damaged")).to_be_visible()
    expect(colleague.get_by_text("mine.csv: 150 rows")).to_be_visible()
    colleague.context.close()

    reader = new_page(browser, offline=True)
    reader.goto(report.as_uri())
    assert reader.title() == "Typed at the last moment"
    assert reader.locator(".answer").all_inner_texts() == answers
    expect(reader.locator(".chart.js-plotly-plot")).to_have_count(reader.locator(".chart").count())
    reader.emulate_media(media="print")
    assert reader.locator("#findings").bounding_box()["height"] < A4_HEIGHT
    reader.context.close()


def test_work_survives_a_refresh_and_never_crosses_to_another_visitor(browser, page, url, table):
    other = visit(new_page(browser), f"{url}/forecast")
    untouched = answer(other)

    upload(visit(page, url), table)
    mine = answer(pick(go(page, "Forecast"), "Method", "Same as last value"))
    assert answer(visit(page, page.url)) == mine != untouched

    assert answer(visit(other, page.url)) == untouched
    expect(other.get_by_role("combobox", name="Method")).to_have_value("Automatic blend")
    for title in ["Data", "Fit a curve", "Save and share"]:
        assert not any(word in go(other, title).content() for word in ("secret", "mine.csv"))
    other.context.close()

    second_tab = visit(page.context.new_page(), f"{url}/forecast")
    go(page, "Save and share").get_by_role("button", name="Forget my work").first.click()
    page.get_by_role("button", name="Forget the table").click()
    assert "mine.csv" not in settle(page).content()
    assert "mine.csv" not in go(second_tab, "Fit a curve").content()
    assert answer(visit(settle(page), f"{url}/forecast")) == untouched


def test_slow_work_shows_its_progress_and_can_be_stopped(page, url, tmp_path):
    np.savetxt(tmp_path / "wide.csv", np.random.default_rng(0).exponential(size=(2000, 20)), delimiter=",")
    go(upload(visit(page, url), tmp_path / "wide.csv"), "Find causes").get_by_text("Advanced").click()
    page.get_by_role("spinbutton", name="Resamples").fill("2000")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Refitting on resampled rows")).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped: checking every arrow")).to_be_visible()
    expect(page.get_by_text("This is the graph before its checks")).to_be_visible()
