"""What one server counts, for Prometheus. No label names a game or a seat."""

from collections.abc import Callable
from functools import cache

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

MEDIA_TYPE = CONTENT_TYPE_LATEST
_SECONDS = 0.0005, 0.002, 0.01, 0.05, 0.25, 1, 5


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()  # Its own, since a process may have several servers.
        ProcessCollector(registry=registry)
        answers = Histogram(
            "footfall_answer_seconds",
            "Time to answer a request, storing included.",
            ["request", "code"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.answers: Callable[[str, str], Histogram] = cache(answers.labels)
        self.rejections = Counter(
            "footfall_rejections", "Requests and streams that were turned away.", ["code"], registry=registry
        )
        self.streams = Gauge("footfall_streams", "Open streams.", registry=registry)
        self.games = Gauge("footfall_games", "Games in memory.", registry=registry)
        self.clocks = Gauge("footfall_games_timed", "Games on the clock.", registry=registry)

    def text(self) -> bytes:
        return generate_latest(self._registry)
