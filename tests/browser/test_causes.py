from playwright.sync_api import expect

from core.questions.causes.simulation import simulate

from .driver import go, pick, settle, upload, visit


def test_an_uploaded_table_gives_a_graph_to_click_correct_and_question(page, url, tmp_path):
    weights = {("price", "visits"): -1.0, ("visits", "sales"): 2.0}
    simulate(["price", "visits", "sales"], weights, 900, noise="uniform").to_csv(
        tmp_path / "shop.csv", index=False
    )
    go(upload(visit(page, url), tmp_path / "shop.csv"), "Find causes")
    expect(page.get_by_text("“visits” raises “sales”. “price” acts through “visits”.")).to_be_visible()

    page.locator(".st-key-page-drawing-graph .textpoint").filter(has_text="+").hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("Weight: ")
    page.mouse.down()
    page.mouse.up()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Raising “visits” by 1 raises “sales”")
    expect(dialog.locator(".js-plotly-plot")).to_be_visible()
    dialog.get_by_role("button", name="Require", exact=True).first.click()
    expect(page.get_by_text("You required 1 arrow")).to_be_visible()

    pick(settle(page), "Focus on", "price")
    go(go(page, "Data"), "Find causes")
    expect(page.get_by_role("combobox", name="Focus on")).to_have_value("price")

    page.set_viewport_size({"width": 390, "height": 800})
    for name in ("price", "visits", "sales"):
        label = page.locator(".st-key-phone-drawing-graph .textpoint").filter(has_text=name)
        label.scroll_into_view_if_needed()
        expect(label).to_be_in_viewport(ratio=0.9)

    page.set_viewport_size({"width": 1280, "height": 720})
    page.get_by_role("button", name="changed?").first.click()
    expect(page).to_have_title("What if · Whycast")


def test_the_graph_can_be_stepped_through_and_played(page, url):
    visit(page, f"{url}/causes").get_by_text("Watch it form").click()
    caption, buttons = (
        page.locator(f".st-key-page-drawing-steps {part}") for part in (".gtitle", ".updatemenu-button")
    )
    for label, shown in (("Next", "Round 2"), ("Next", "Round 3"), ("Back", "Round 2"), ("Play", "Pruning")):
        buttons.filter(has_text=label).click()
        expect(caption).to_contain_text(shown)


def test_two_columns_are_picked_on_the_picture_and_a_known_graph_is_loaded(page, url, tmp_path):
    visit(page, f"{url}/causes")
    for name in ("Humidity", "Energy"):
        page.locator(".st-key-page-drawing-graph .textpoint").filter(has_text=name).hover(force=True)
        page.mouse.down()
        page.mouse.up()
        settle(page)
    expect(page.get_by_role("dialog")).to_contain_text("“Humidity (%)” → “Energy (kWh)”")
    page.get_by_role("dialog").get_by_role("button", name="Require", exact=True).first.click()
    expect(page.get_by_text("“Energy (kWh)” shows no sign of it")).to_be_visible()

    (tmp_path / "known.dot").write_text('digraph { "Moisture (%)" -> "Defects per 1,000" }')
    upload(settle(page), tmp_path / "known.dot").get_by_role(
        "button", name="Compare against it"
    ).first.click()
    expect(page.get_by_test_id("stMain").get_by_text("Known", exact=True)).to_be_visible()
