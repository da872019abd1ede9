"""Whatever a resealed log says, each command gives a result or one of our errors."""

import json

from click.testing import CliRunner
from forging import lines_of, records_of
from hypothesis import strategies as st
from properties.playing import in_every_book, play_on, random_game

from footfall.adapters.cli import main
from footfall.core import MemoryStore
from footfall.core.game.protocol import encode

ODD = (
    0,
    -1,
    1,
    3,
    10**18,
    10**400,
    1e300,
    "",
    "c0",
    "c1",
    "?",
    "fly",
    [],
    [0, 0, 0],
    [[9, 9, 9]],
    {},
    None,
    True,
)


def slots(value):
    for key, inner in enumerate(value) if isinstance(value, list) else value.items():
        yield value, key
        if isinstance(inner, list | dict):
            yield from slots(inner)


def forge(rng, records):
    record = rng.choice(records)
    events = record.get("events") or records[0]["setup"]["events"]
    if (roll := rng.random()) < 0.15:
        events.insert(rng.randint(0, len(events)), rng.choice([e for r in records[1:] for e in r["events"]]))
    elif roll < 0.25:
        del events[rng.randrange(len(events))]
    elif roll < 0.3:
        record |= {"restores": rng.randrange(len(records)), "hash": record.pop("hash")}
    else:
        holder, key = rng.choice(list(slots(events)))
        alike = [odd for odd in ODD if isinstance(odd, type(holder[key]))]
        holder[key] = rng.choice(alike if rng.random() < 0.9 else ODD)


@in_every_book
def test_no_forgery_gives_a_raw_error(book, folder, data):
    rng, store = data.draw(st.randoms(use_true_random=True)), MemoryStore()
    game = play_on(data, random_game(data, book, store), commits=25)
    requests = [
        {"do": "undo"},
        {"do": "redo"},
        {"ask": "legal"},
        {"ask": "commits", "by": "ann"},
        {"do": "undo", "to": "turn"},
    ]
    lines = b"\n".join(map(encode, [*game.legal()[:3], *requests * 2])).decode()
    for _ in range(4):
        forge(rng, records := records_of(store))
        (folder / "forged.jsonl").write_bytes(b"".join(lines_of(json.loads(json.dumps(records)))))
        for call in (
            ["audit"],
            ["replay", "--boards"],
            ["replay", "--as=ann"],
            ["view"],
            ["ask", "legal"],
            ["pipe", "--log"],
        ):
            arguments = [*call, "forged.jsonl"] if call[0] == "pipe" else [call[0], "forged.jsonl", *call[1:]]
            assert CliRunner().invoke(main, arguments, lines, catch_exceptions=False).exit_code in (0, 1, 3)
