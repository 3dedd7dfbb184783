import io

import numpy as np
from playwright.sync_api import expect
from scipy.io import wavfile

from core.lessons.unmixing import RATE, unmix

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


def test_back_returns_to_the_lesson_and_its_settings(page, url):
    answer = visit(page, f"{url}/learn?size=4&seed=7").get_by_text("The curve misses").inner_text()
    page.get_by_role("button", name="Open this data").first.click()
    page.wait_for_url("**/fit**")
    settle(page).go_back()
    expect(settle(page).get_by_text("The curve misses")).to_have_text(answer, timeout=30_000)


def test_on_a_phone_a_swipe_on_a_chart_scrolls_to_the_controls(browser, url):
    phone = new_page(browser, 390, 800, is_mobile=True, has_touch=True, user_agent="Mobile Safari")
    main = visit(phone, f"{url}/learn").get_by_test_id("stMain")
    expect(main.get_by_role("slider", name="Size")).to_be_attached()
    chart = phone.locator(".js-plotly-plot .nsewdrag").first.bounding_box()
    x, y = chart["x"] + chart["width"] / 2, chart["y"] + chart["height"] / 2
    touches = phone.context.new_cdp_session(phone)
    for kind, rise in [("touchStart", 0), *(("touchMove", step) for step in range(20, 220, 20))]:
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
    touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 100")
    phone.context.close()


def test_the_sounds_that_the_browser_gets_are_the_lessons_signals(page, url):
    players = visit(page, f"{url}/learn?lesson=3.+Unmixing").locator("audio")
    expect(players).to_have_count(6)
    result = unmix((False, False), 0.6, 1.5, 4)
    for player, signal in zip(
        players.all(), [*result.sources, *result.mixed, *result.recovered], strict=True
    ):
        rate, samples = wavfile.read(
            io.BytesIO(page.request.get(player.evaluate("audio => audio.src")).body())
        )
        assert rate == RATE
        assert np.corrcoef(samples, signal)[0, 1] > 0.9999


def test_points_come_by_click_tap_and_key_and_travel_in_the_address(page, browser, url):
    plot = visit(page, f"{url}/learn?lesson=Draw+points").locator(".st-key-pad .nsewdrag").bounding_box()
    for across in (0.2, 0.4, 0.6):  # Faster than the page is drawn again.
        page.mouse.click(plot["x"] + across * plot["width"], plot["y"] + 0.05 * plot["height"])
    expect(page.get_by_text("the 8 points")).to_be_visible()
    for keys, count in ((["Enter"], 7), (["ArrowDown", "ArrowDown", "Enter"], 8)):
        for key in keys:
            page.locator(".st-key-pad").press(key)
        expect(page.get_by_text(f"the {count} points")).to_be_visible()

    phone = new_page(browser, 390, 800, is_mobile=True, has_touch=True, user_agent="Mobile Safari")
    expect(visit(phone, settle(page).url).get_by_text("the 8 points")).to_be_attached()
    plot = phone.locator(".st-key-pad .nsewdrag").bounding_box()
    phone.touchscreen.tap(plot["x"] + 0.9 * plot["width"], plot["y"] + 0.1 * plot["height"])
    expect(phone.get_by_text("the 9 points")).to_be_attached()
    phone.context.close()
