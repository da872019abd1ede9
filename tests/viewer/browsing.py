"""Chromium, a server on loopback, and a person's hands on the page."""

import shutil
import socket
import threading
import time
from contextlib import contextmanager

import uvicorn
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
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

expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFF_THE_NETWORK)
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

    def token(self, who):
        return self(f'#tokens [data-who="{who}"]')
