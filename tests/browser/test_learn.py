from playwright.sync_api import expect

from .driver import new_page, pick, settle, visit


def test_a_shared_address_shows_a_classmate_the_same_lesson(page, browser, url):
    pick(visit(page, f"{url}/learn"), "Lesson", "2. Correlation")
    page.get_by_test_id("stMain").locator("button", has_text="Experiment").click()
    settle(page).get_by_role("slider", name="Countries").press("ArrowRight")
    settle(page).get_by_role("button", name="New noise").first.click()
    page.wait_for_url("**seed=5**")
    answer = settle(page).get_by_text("Watching gives a slope").inner_text()

    classmate = new_page(browser)
    assert "countries=320" in page.url
    expect(visit(classmate, page.url).get_by_text("Watching gives a slope")).to_have_text(answer)
    classmate.context.close()
