"""The base of the page's tests. Each test_x runs in Chromium, and again in Firefox as test_x_in_firefox."""
from tests.report.export.browser import Browser, Firefox
from tests.report.export.cases import ExportCase

IN_FIREFOX = "_in_firefox"


def once(test):
    """For a slow test of the page's data, which no browser changes."""
    test.is_run_once = True
    return test


class PageCase(ExportCase):
    def __init_subclass__(cls):
        super().__init_subclass__()
        cls.browsers = {}
        for name, test in list(vars(cls).items()):
            if name.startswith("test_") and not hasattr(test, "is_run_once"):
                setattr(cls, name + IN_FIREFOX, test)

    def setUp(self):
        super().setUp()
        make = Firefox if self.id().endswith(IN_FIREFOX) else Browser
        for names in make.PROGRAMS:
            self.need(*names)
        if make not in self.browsers:
            self.browsers[make] = make()
            self.addClassCleanup(lambda: self.browsers.pop(make).close())
        self.page = self.browsers[make]

    def tearDown(self):
        self.assertEqual(self.page.complaints(), [])

    def show(self, *options, **display):
        self.file = self.export_to_file("html", *options)
        self.page.open(self.file, **display)

    def sections(self):
        return self.page.texts("nav a")

    def blocks(self):
        """{name: per cent of the chart's width}"""
        return dict(self.page.each(".icicle button", """[it.getAttribute('aria-label').replace(/, [^,]*$/, ''),
            Math.round(100 * it.offsetWidth / it.parentNode.offsetWidth)]"""))

    def focused(self):
        return self.page.driver.switch_to.active_element.text.split("\n")[0]

    def names(self, table):
        return [row[0] for row in self.page.rows(table)]

    def tooltips(self, selector):
        return self.page.each(selector, r"it.title.replace(/\u00a0/g, ' ')")

    def search(self, text):
        box = self.page.one("input")
        box.clear()
        box.send_keys(text)
