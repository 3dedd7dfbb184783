"""A real server and a real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    return os.environ.get("WHYCAST_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command=None, *, cwd=ROOT, env=None):
    """Start Whycast on a free port of this machine, and give its address."""
    port = free_port()
    command = command or [sys.executable, str(ROOT / "cli.py")]
    process = subprocess.Popen(
        [*command, "--port", str(port), "--no-browser"], cwd=cwd, env={**os.environ, **(env or {})}
    )
    url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(1200):
            assert process.poll() is None, "the server stopped"
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
                break
            time.sleep(0.1)
        yield url
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


def new_page(browser, width=1280, height=720, **options):
    """A tab of a visitor who has never been here."""
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.set_default_timeout(120_000)
    return page


def settle(page):
    """Wait until the page has finished drawing."""
    idle = page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]')
    for _ in range(2):
        page.wait_for_timeout(350)
        idle.wait_for()
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
    return page


def visit(page, url):
    page.goto(url)
    page.get_by_test_id("stElementContainer").first.wait_for(state="attached")
    return settle(page)


def go(page, title):
    """Switch pages by the navigation bar, which keeps the visitor's connection."""
    from app import MENUS

    if menu := next(menu for menu, pages in MENUS.items() if title in [each[1] for each in pages]):
        page.get_by_test_id("stTopNavSection").filter(has_text=menu).first.click()
    page.get_by_test_id("stTopNavDropdownLink" if menu else "stTopNavLink").filter(
        has_text=title
    ).first.click()
    return settle(page)


def upload(page, path):
    """Give a file to the page's first upload box."""
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_timeout(500)
    return settle(page)


def pick(page, label, option):
    """Choose from a drop-down list."""
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).first.click()
    return settle(page)
