from playwright.sync_api import expect

from .driver import pick, upload, visit


def test_an_upload_is_read_corrected_and_kept_through_a_bad_file(page, url, tmp_path):
    good, bad = tmp_path / "sales.csv", tmp_path / "broken.csv"
    good.write_text("Report\n\n**day**;<b>cost</b>\n03/04/2024;1,5\n07/02/2024;2,5\n", "cp1252")
    bad.write_bytes(bytes(range(256)))
    upload(visit(page, url), good)
    expect(page.get_by_role("alert")).to_contain_text("The dates in “**day**” are ambiguous")
    expect(page.get_by_text("Read “<b>cost</b>” with a decimal comma.")).to_be_visible()
    pick(page, "Date order", "month first")
    expect(page.get_by_text("Read the dates in “**day**” with the month first.")).to_be_visible()
    upload(page, bad)
    expect(page.get_by_role("alert")).to_contain_text("Your table is unchanged")
    expect(page.get_by_text("2 rows and 2 columns")).to_be_visible()
