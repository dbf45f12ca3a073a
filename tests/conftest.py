import os
import shutil

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")


def program(*names):
    """The first of these on PATH. Without one a test is skipped, except in CI, where nothing may be."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{names[0]} is not on PATH; install it to run this test")
    return path


@pytest.fixture(scope="session")
def pdflatex():
    return program("pdflatex")


@pytest.fixture(scope="session")
def browser():
    path = program(*BROWSERS)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A blank page in headless Chromium."""
    context = browser.new_context()
    yield context.new_page()
    context.close()
