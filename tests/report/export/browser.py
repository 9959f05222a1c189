"""The HTML report in a headless browser."""
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

LAPTOP, PHONE = (1280, 720), (375, 740)


class Driven:
    """What the tests do with a page. A subclass starts one make of browser."""

    PROGRAMS = ()  # the names that the browser may have, and those of its driver

    def __init__(self):
        paths = [next(filter(None, map(shutil.which, names)), None) for names in self.PROGRAMS]
        if not all(paths):
            raise unittest.SkipTest(f"{self.PROGRAMS[0][0]} and {self.PROGRAMS[1][0]} are not both installed")
        try:
            from selenium import webdriver
        except ImportError as error:
            raise unittest.SkipTest("selenium is not installed") from error
        self.settings = Path(tempfile.mkdtemp(prefix="phase-browser-"))
        self.visits = 0
        self.driver = self.start(webdriver, *paths)

    def close(self):
        self.driver.quit()
        shutil.rmtree(self.settings, ignore_errors=True)

    def open(self, path, size=LAPTOP):
        """Gives the seconds from asking for the page until its charts were drawn."""
        self.visits += 1  # with the same address, the browser would take it for a reload and keep the view
        self.resize(size)
        self.driver.get(f"{path.as_uri()}?{self.visits}")
        return self.settle()

    def reload(self):
        self.driver.refresh()
        self.settle()

    def settle(self):
        """Waits for three frames: one to lay out, one to draw what depends on that, and one to show it."""
        return self.driver.execute_async_script("""
            const wait = (frames) => frames ? requestAnimationFrame(() => wait(frames - 1))
                                            : arguments[0](performance.now() / 1000);
            wait(3);""")

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector, text=None):
        """The first that is visible and, if given, begins with the text."""
        element = self.driver.execute_script("""
            return [...document.querySelectorAll(arguments[0])].find((it) =>
                it.getClientRects().length && it.textContent.startsWith(arguments[1]));""", selector, text or "")
        if element:
            return element
        raise AssertionError(f"no {selector} shows {text!r}, only {self.texts(selector)}")

    def click(self, selector, text=None):
        element = self.one(selector, text)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()
        self.settle()

    def double_click(self, selector, text=None):
        from selenium.webdriver import ActionChains
        ActionChains(self.driver, duration=0).double_click(self.one(selector, text)).perform()
        self.settle()

    def point_at(self, selector, right=0):
        """Moves the pointer to that many pixels right of the element's middle."""
        from selenium.webdriver import ActionChains
        element = self.one(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        ActionChains(self.driver, duration=0).move_to_element_with_offset(element, right, 0).perform()

    def press(self, *keys):
        """Keys are named as in selenium's Keys, like "ARROW_DOWN"."""
        from selenium.webdriver import ActionChains, Keys
        ActionChains(self.driver).send_keys(*(getattr(Keys, key) for key in keys)).perform()

    def each(self, selector, expression):
        """A JavaScript expression of `it`, for every visible element."""
        return self.driver.execute_script(f"""
            return [...document.querySelectorAll(arguments[0])].filter((it) => it.getClientRects().length)
                                                               .map((it) => {expression});""", selector)

    def texts(self, selector):
        return self.each(selector, r"it.textContent.replace(/\u00a0/g, ' ')")

    def text(self, selector):
        found, = self.texts(selector)
        return found

    def rows(self, selector):
        return self.each(f"{selector} tbody tr", r"[...it.cells].map((td) => td.textContent.replace(/\u00a0/g, ' '))")

    def is_on_screen(self, selector):
        """Whether the first such element is wholly in the window, below the bar of links."""
        return self.each(selector, """it.getBoundingClientRect().bottom <= innerHeight + 1 &&
            it.getBoundingClientRect().top >= document.querySelector('nav').getBoundingClientRect().bottom""")[0]


class Browser(Driven):
    """Chromium, which the benchmarks use too."""

    PROGRAMS = ("chromium", "chromium-browser"), ("chromedriver",)
    FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--hide-scrollbars"]

    def start(self, webdriver, program, driver):
        from selenium.webdriver.chrome.service import Service
        options = webdriver.ChromeOptions()
        options.binary_location = program
        for flag in [*self.FLAGS, f"--user-data-dir={self.settings}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        return webdriver.Chrome(service=Service(driver), options=options)

    def resize(self, size):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False})

    def prefer_scheme(self, scheme):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def complaints(self):
        """Script errors and refused requests since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]


class Firefox(Driven):
    PROGRAMS = ("firefox-esr", "firefox"), ("geckodriver",)
    PREFERENCES = {"network.dns.disabled": True,  # keeps its own services off the network
                   "ui.useOverlayScrollbars": 1, "toolkit.legacyUserProfileCustomizations.stylesheets": True}

    def start(self, webdriver, program, driver):
        from selenium.webdriver.firefox.service import Service
        profile = self.settings / "profile"
        (profile / "chrome").mkdir(parents=True)
        # Its toolbars would keep the window wider than a phone.
        (profile / "chrome" / "userChrome.css").write_text(
            "#navigator-toolbox { display: none !important; } :root { min-width: 0 !important; }")
        options = webdriver.FirefoxOptions()
        options.binary_location = program
        for flag in "-headless", "-profile", str(profile):
            options.add_argument(flag)
        for name, value in self.PREFERENCES.items():
            options.set_preference(name, value)
        self.log, self.log_read = self.settings / "driver.log", 0
        return webdriver.Firefox(service=Service(driver, log_path=str(self.log)), options=options)

    def resize(self, size):
        width, height, *frame = self.driver.execute_script(
            "return [innerWidth, innerHeight, outerWidth - innerWidth, outerHeight - innerHeight]")
        if (width, height) != size:
            self.driver.set_window_size(size[0] + frame[0], size[1] + frame[1])

    def complaints(self):
        """Errors of pages since the last call, which Firefox prints among its own."""
        log = self.log.read_text(errors="replace")
        fresh, self.log_read = log[self.log_read:], len(log)
        return re.findall(r"JavaScript error: file:.*", fresh)
