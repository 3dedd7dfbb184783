from playwright.sync_api import expect

from core.export.project_file import save_project
from core.samples import open_sample

from .driver import pick, settle, upload, visit


def test_an_upload_is_read_corrected_and_kept_through_other_files(page, url, tmp_path):
    good, bad, saved = tmp_path / "sales.csv", tmp_path / "broken.csv", tmp_path / "cars.zip"
    good.write_text("Report\n\n**day**;<b>cost</b>\n03/04/2024;0,000012\n07/02/2024;2,5\n", "cp1252")
    bad.write_bytes(bytes(range(256)))
    saved.write_bytes(save_project(open_sample("cars")))
    upload(visit(page, url), good)
    expect(page.get_by_role("alert")).to_contain_text("The dates in “**day**” are ambiguous")
    expect(page.get_by_text("Each row is one “**day**”. You care about “<b>cost</b>”.")).to_be_visible()
    pick(page, "Date order", "month first")
    expect(page.get_by_role("alert")).to_have_count(0)
    upload(page, bad)
    expect(page.get_by_role("alert")).to_contain_text("Your table is unchanged")
    upload(page, saved)
    expect(page.get_by_text("cars.csv: 406 rows")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(settle(page).get_by_text("sales.csv: 2 rows and 2 columns")).to_be_visible()
