"""The shared work on `eventsourcing`: each command is validated, becomes one event, and is saved on its own.

tuned    an Aggregate, with an orjson transcoder and a cache that neither fast-forwards nor copies
ceiling  msgspec events and a projector by hand, put straight into the event store
"""

from datetime import UTC, datetime
from uuid import UUID, uuid4

import msgspec
import orjson
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from eventsourcing.persistence import Mapper, StoredEvent, Transcoder
from eventsourcing.utils import get_topic, resolve_topic
from workload import BUDGET, SIZE, START, is_mud


def price(s, who, x, y):
    """Validate a step; return its cost and the diagonal parity after it."""
    dx, dy = x - s.pos[who][0], y - s.pos[who][1]
    if who != s.active or not (-1 <= dx <= 1 and -1 <= dy <= 1):
        raise ValueError("not your turn, or not adjacent")
    if not (0 <= x < SIZE and 0 <= y < SIZE) or (x, y) in s.pos:
        raise ValueError("blocked")
    half = (3 if dx and dy else 2) * (2 if is_mud(x, y) else 1) + s.parity
    if half >> 1 > s.left:
        raise ValueError("too far")
    return half >> 1, half & 1


class Encounter(Aggregate):
    def __init__(self):
        self.pos, self.active, self.left, self.parity = list(START), 0, BUDGET, 0

    @event("Stepped")
    def step(self, who, x, y, cost, parity):
        self.pos[who] = (x, y)
        self.left -= cost
        self.parity = parity

    @event("TurnEnded")
    def end_turn(self):
        self.active, self.left, self.parity = (self.active + 1) % 8, BUDGET, 0


class OrjsonTranscoder(Transcoder):
    def encode(self, obj):
        return orjson.dumps(obj)

    def decode(self, data):
        return orjson.loads(data)


class Event(msgspec.Struct, frozen=True, gc=False, array_like=True):
    originator_id: UUID
    originator_version: int
    timestamp: datetime


class Stepped(Event):
    who: int
    x: int
    y: int
    cost: int
    parity: int


class TurnEnded(Event):
    pass


class StructMapper(Mapper):
    def to_stored_event(self, e):
        return StoredEvent(
            e.originator_id, e.originator_version, get_topic(type(e)), msgspec.msgpack.encode(e)
        )

    def to_domain_event(self, stored):
        return msgspec.msgpack.decode(stored.state, type=resolve_topic(stored.topic))


class State:
    def __init__(self):
        self.id, self.version = uuid4(), 0
        self.pos, self.active, self.left, self.parity = list(START), 0, BUDGET, 0


def project(s, events):
    s = s or State()
    for e in events:
        if type(e) is Stepped:
            s.pos[e.who] = (e.x, e.y)
            s.left -= e.cost
            s.parity = e.parity
        else:
            s.active, s.left, s.parity = (s.active + 1) % 8, BUDGET, 0
        s.id, s.version = e.originator_id, e.originator_version
    return s


class Run:
    """One encounter in one application."""

    def __init__(self, config, db=None):
        self.structs = config == "ceiling"
        env = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": db} if db else {}
        if self.structs:
            env["MAPPER_TOPIC"] = get_topic(StructMapper)
            env["ORIGINATOR_ID_TYPE"] = "text"  # spares one UUID parse per replayed row
        else:
            env["AGGREGATE_CACHE_MAXSIZE"] = "100"
            env["TRANSCODER_TOPIC"] = get_topic(OrjsonTranscoder)
            env["AGGREGATE_CACHE_FASTFORWARD"] = env["DEEPCOPY_FROM_AGGREGATE_CACHE"] = "n"
        self.app = Application(env=env)
        self.state = State() if self.structs else Encounter()
        if not self.structs:
            self.app.save(self.state)

    def play(self, commands, batch=False):
        """Save after every command; with batch (only to set up the replay), once at the end."""
        app, s, held = self.app, self.state, []
        if self.structs:
            for c in commands:
                head = (s.id, s.version + 1, datetime.now(UTC))
                events = [Stepped(*head, *c, *price(s, *c)) if c else TurnEnded(*head)]
                if batch:
                    held += events
                else:
                    app.events.put(events)
                project(s, events)
            if batch:
                app.events.put(held)
            return
        for c in commands:
            if not batch:
                s = app.repository.get(s.id)
            s.step(*c, *price(s, *c)) if c else s.end_turn()
            if not batch:
                app.save(s)
        if batch:
            app.save(s)
        self.state = s

    def replay(self):
        """Passing a version bypasses the cache."""
        extra = {"projector_func": project} if self.structs else {}
        self.state = self.app.repository.get(self.state.id, version=self.state.version, **extra)
