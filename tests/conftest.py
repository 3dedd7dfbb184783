import os
import shutil
import tempfile

import pytest
from hypothesis import settings

from .browser.driver import chromium, find_chromium, new_page, serving

# The same examples on every run, and no verdict that depends on the clock.
settings.register_profile("whycast", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("whycast")


def pytest_configure(config):
    """The samples' results are shelved in a folder of the tests' own."""
    folder = os.environ["WHYCAST_CACHE"] = tempfile.mkdtemp(prefix="whycast-tests-")
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that wait for other processes come first, and one worker drives the browser, with one server."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("browser" if "url" in item.fixturenames else item.path.stem))
    items.sort(key=lambda item: ("url" not in item.fixturenames, not hasattr(item.module, "cluster")))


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
