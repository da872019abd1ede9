"""Browsers, a server on loopback, and a person's hands on the page."""

import shutil
import socket
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import uvicorn
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FIREFOX = shutil.which("firefox-esr")
AXE = Path(__file__).parent / "node_modules/axe-core/axe.min.js"
OFF_THE_NETWORK = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"viewport": {"width": 1360, "height": 820}, "reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 844, "height": 390}}

expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFF_THE_NETWORK)
        yield browser
        browser.close()


@contextmanager
def firefox():
    """The stock browser, driven over WebDriver BiDi."""
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        yield browser
        browser.close()


@contextmanager
def serving(app, port=0):
    """Yields the port."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


class Table:
    """A game on a loopback server, which can be stopped and started again."""

    def __init__(self, server, visit):
        self.server, self.visit, self.port, self.running = server, visit, 0, ExitStack()
        self.app = server

    def open(self, scenario):
        self.game = self.server.open("game", scenario).sync
        self.start()
        return self.game

    def start(self):
        self.port = self.running.enter_context(serving(self.app, self.port))

    def join(self, who, **device):
        return self.visit(f"http://127.0.0.1:{self.port}{self.server.link('game', who)}", **device)

    def ready(self, tab):
        tab.offers(self.game.version)
        return tab

    def commit(self, tab, action):
        """Do something on a page that is up to date, and wait until it has been played."""
        version = self.game.version
        tab.shows(version)
        tab.offers(version)
        action()
        tab.offers(version + 1)

    def press(self, tab, label, within="#controls"):
        self.commit(tab, tab.button(label, within).click)

    def send(self, tab):
        """The form that is open."""
        self.commit(tab, tab("#sheet .primary").click)

    def click(self, tab, x, y):
        self.commit(tab, lambda: tab.click(x, y))


class Tab:
    def __init__(self, browser, url, **device):
        self.page = page = browser.new_context(**(DESKTOP | device)).new_page()
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("dialog", lambda dialog: self.errors.append(dialog.message))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)

    def __call__(self, selector):
        return self.page.locator(selector)

    def shows(self, version):
        expect(self("body")).to_have_attribute("data-version", str(version))

    def offers(self, version):
        expect(self("#controls")).to_have_attribute("data-version", str(version))

    def go_to(self, version):
        self("#seek").fill(str(version))
        self.shows(version)

    def button(self, name, within="body"):
        return self(within).get_by_role("button", name=name, exact=True)

    def pixel(self, x, y):
        """The middle of a square, on the screen."""
        return self.page.evaluate(
            """async ([x, y]) => {
                await new Promise(requestAnimationFrame);
                const world = document.getElementById("world").getScreenCTM();
                const point = new DOMPoint(100 * x + 50, 100 * y + 50).matrixTransform(world);
                return [point.x, point.y];
            }""",
            [x, y],
        )

    def hover(self, x, y):
        self.page.mouse.move(*self.pixel(x, y))

    def click(self, x, y):
        self.page.mouse.click(*self.pixel(x, y))

    def colour(self, x, y):
        """The canvas's red, green and blue there."""
        return self.page.evaluate(
            """([x, y]) => {
                const canvas = document.getElementById("ground");
                const { left, top } = canvas.getBoundingClientRect();
                return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data.slice(0, 3)];
            }""",
            self.pixel(x, y),
        )

    def field(self, label, within="#sheet"):
        return self(within).locator(f':is(input, select)[aria-label="{label}"]')

    def open_form(self, command):
        self.button("More…", "#choices").click()
        self.button(command, "#sheet").click()

    def add(self, *fields):
        """Bring optional fields into the form."""
        for field in fields:
            self.button(f"+ {field}", "#sheet").click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def token(self, who):
        return self(f'#tokens [data-who="{who}"]')
