"""Drives a report in the system's Chromium or Firefox, headless, through Selenium."""

import base64
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

BROWSERS = ("chromium", "firefox")
PATIENCE_SECONDS = 30
# The page's own policy blocks every request, so an attempt at one shows as a violation of it.
RECORD_FAULTS = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => faults.push(`request for ${event.blockedURI}`));
}"""
T = TypeVar("T")


class Page:
    """A browser's one tab. Elements are named by CSS selectors."""

    def __init__(self, driver: WebDriver, downloads: Path) -> None:
        self.driver, self.downloads = driver, downloads
        driver.script.pin(RECORD_FAULTS)

    def open(self, report: Path, fragment: str = "", width: int = 1440, height: int = 900) -> None:
        """Loads `report` afresh, and waits until it shows a cluster or says that there is none."""
        self.driver.get("about:blank")
        viewport = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)
        self.driver.get(report.as_uri() + fragment)
        self.until(lambda: self.text("#cluster-title"))

    def until(self, condition: Callable[[], T]) -> T:
        return WebDriverWait(self.driver, PATIENCE_SECONDS, poll_frequency=0.02).until(lambda _: condition())

    def evaluate(self, expression: str, *arguments: object) -> Any:
        return self.driver.execute_script(f"return {expression}", *arguments)

    def find(self, selector: str) -> WebElement:
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate("[...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector))

    def text(self, selector: str) -> str:
        return "".join(self.texts(selector))

    def click(self, selector: str) -> None:
        element = self.find(selector)
        self.evaluate("arguments[0].scrollIntoView({ block: 'center', inline: 'center' })", element)
        # Firefox refuses `element.click()` on a table's row or an SVG group, but not the pointer.
        webdriver.ActionChains(self.driver, duration=0).click(element).perform()

    def paste(self, selector: str, text: str) -> None:
        """Replaces a field's text in one edit."""
        self.evaluate("arguments[0].focus() ?? arguments[0].select()", self.find(selector))
        self.evaluate("document.execCommand(arguments[0] ? 'insertText' : 'delete', false, arguments[0])", text)

    def download_bytes(self, selector: str, extension: str) -> bytes:
        """The contents of the file with this `extension` that a click saves."""
        self.click(selector)
        path = self.until(lambda: [file for file in self.downloads.glob(f"*.{extension}") if file.stat().st_size])[0]
        contents = path.read_bytes()
        path.unlink()
        return contents

    def download(self, selector: str, extension: str = "svg") -> str:
        return self.download_bytes(selector, extension).decode()

    def pdf(self) -> bytes:
        return base64.b64decode(self.driver.print_page())


def program(*names: str) -> str:
    """The path of a program. Selenium would try to download one that it is not given."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        raise FileNotFoundError(f"{names[0]} is not on the PATH")
    return path


def launch(name: str, downloads: str) -> WebDriver:
    if name == "firefox":
        firefox = webdriver.FirefoxOptions()
        firefox.binary_location, firefox.enable_bidi = program("firefox-esr", "firefox"), True
        firefox.add_argument("--headless")
        firefox.set_preference("browser.download.folderList", 2)
        firefox.set_preference("browser.download.dir", downloads)
        return webdriver.Firefox(firefox, webdriver.FirefoxService(program("geckodriver")))
    chromium = webdriver.ChromeOptions()
    chromium.binary_location, chromium.enable_bidi = program("chromium"), True
    # Containers run as root, for which Chromium has no sandbox.
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--hide-scrollbars"):
        chromium.add_argument(argument)
    chromium.add_experimental_option("prefs", {"download.default_directory": downloads})
    return webdriver.Chrome(chromium, webdriver.ChromeService(program("chromedriver")))


@contextmanager
def browser(name: str = "chromium") -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as downloads, launch(name, downloads) as driver:
        yield Page(driver, Path(downloads))
