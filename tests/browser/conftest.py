import os

import pytest

from .driver import chromium, find_chromium, new_page, serving


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        reason = "Chromium was not found: install it, or set WHYCAST_CHROMIUM to its path"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def url(browser):
    with serving() as address:
        yield address


@pytest.fixture
def page(browser):
    tab = new_page(browser)
    yield tab
    tab.context.close()
