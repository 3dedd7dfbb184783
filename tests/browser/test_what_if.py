from playwright.sync_api import expect

from tests.causal.effects.tables import chain

from .driver import go, pick, settle, upload, visit


def test_a_tick_frees_a_column_and_changes_the_answer(page, url, tmp_path):
    chain(noise="normal").to_csv(tmp_path / "shop.csv", index=False)
    go(upload(visit(page, url), tmp_path / "shop.csv"), "What if")
    pick(page, "If I change", "ads")
    expect(page.get_by_text("Raising “ads” by 1 lowers “sales”").first).to_be_visible()
    settle(page).get_by_test_id("stCheckbox").get_by_text("visits").click()
    expect(page.get_by_text("Raising “ads” by 1 raises “sales” by 2").first).to_be_visible()
