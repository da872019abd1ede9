"""Fuzzes what reads outside input. Only Footfall's own errors may come out.

    pip install atheris
    python tests/fuzz/readers.py TARGET -max_total_time=120

The other arguments are libFuzzer's. To repeat a finding, give its file in their place.
"""

import json
import random
import re
import shutil
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["footfall"]):
    from footfall.adapters.maps import movingai, read_map, tiled, uvtt  # noqa: F401
    from footfall.adapters.scenarios import read_rules, read_scenario
    from footfall.core import BadInput, Encounter, FootfallError, MemoryStore, audit
    from footfall.core.dice import parse_dice
    from footfall.core.game import protocol
    from footfall.core.parsing import read_as
    from footfall.core.space.board import Board
    from footfall.events.chain import SEAL, Chain
    from footfall.events.terrain import Map

SAMPLES = Path(__file__).parents[1] / "maps" / "samples"
DEMOS = sorted((Path(__file__).parents[2] / "adapters" / "demos").glob("*.toml"))
SCRIPTED = SAMPLES / "tower.toml", *DEMOS
TOKEN = re.compile(rb'"[^"\n]*"|-?[\d.]+|\w+|\[[^\[\]]*\]|\{[^{}]*\}')
ODDITIES = b"""0 -1 1 2 0.5 199 2048 10000 1e308 1e-320 99999999999999999999 nan inf NaN null true false [] {}
[[]] [0,0] [0,0,0] [-1,-1] "" "?" "0" "-1" "nan" "1e308" "\\u0000" "\\ud800" "fly" "dig" "walk" "9d9"
""".split()
REQUESTS = """\
{"do":"act","who":"ilsa","action":"walk","mode":"fly","id":"a","expect":0}
{"ask":"reachable","who":"ilsa"}
{"ask":"route","who":"ilsa","to":[3,0]}
{"ask":"preview","command":{"do":"move","who":"ilsa","to":[2,2]}}
{"do":"move","who":"ilsa","path":[[1,0,1],[2,0,0],"walk",[3,0]]}
{"do":"stop","who":"ilsa"}
{"do":"batch","commands":[{"do":"damage","who":"orc","amount":3,"kind":"cut"}]}
{"do":"push","source":"ilsa","target":"orc","distance":3,"rolls":[4]}
{"do":"slide","target":"ilsa","direction":[0,1],"distance":2}
{"do":"teleport","who":"orc","to":[4,2],"range":9}
{"do":"door","door":"gate","open":true}
{"do":"paint","at":[0,0],"to":[1,1],"tile":{"floor":1,"water":2}}
{"do":"set_trap","trap":{"at":[1,0],"damage":"1d4","teleport":[0,2]}}
{"do":"add","creature":{"id":"imp","at":[5,0],"size":1,"speeds":{"fly":4}}}
{"ask":"relation","who":"ilsa","target":"orc"}
{"do":"undo","to":"turn"}
{"do":"redo"}
{"do":"end_turn","who":"ilsa"}
{"ask":"state"}"""


def file_target(name, read):
    def target(data, folder):
        (folder / name).write_bytes(data)
        with suppress(BadInput):
            read(folder / name)

    return target, lambda: [path.read_bytes() for path in SAMPLES.glob("*" + Path(name).suffix)]


def play(path):
    Encounter.start(read_scenario(path)).handle(b'{"ask":"state"}')


def open_map(path):
    """Whatever an importer accepts must be a map that a game can use."""
    map = read_map(path).map
    try:
        Board(read_as(json.loads(protocol.encode(map)), Map))
    except BadInput as mistake:
        raise AssertionError(mistake) from None


def played(path):
    store, scenario = MemoryStore(), read_scenario(path)
    game = Encounter.start(scenario, store=store, id="game")
    for command in scenario.script:
        with suppress(FootfallError):
            game.submit(command)
    return store.read("game", 0, game.version)


def log_target(resealed):
    def target(data, folder):
        store, chain = MemoryStore(), Chain()
        for version, line in enumerate(data.split(b"\n")[:-1]):
            record = line + b"\n"
            if resealed:
                record, _ = chain.add(version, record[:-SEAL] + b'"}')
            store.append("game", version, record, None)
        with suppress(FootfallError):
            audit(store)
        with suppress(FootfallError):
            game = Encounter.replay(store)
            for question in b'{"ask":"state"}', b'{"ask":"legal"}', b'{"do":"undo"}':
                game.handle(question)
            list(game.spectator().commits())

    return target, lambda: [played(path) for path in (SAMPLES / "keep.toml", *SCRIPTED)]


def dice(data, folder):
    with suppress(BadInput):
        parse_dice(data.decode(errors="replace"))


def protocol_target(seat):
    """The first line picks a scenario. Every other gets an answer, and the log that results is sound."""
    scenarios = [read_scenario(path) for path in (SAMPLES / "keep.toml", *SCRIPTED)]

    def target(data, folder):
        choice, *lines = data.split(b"\n")
        scenario, store = scenarios[len(choice) % len(scenarios)], MemoryStore()
        game = Encounter.start(scenario, store=store)
        player = game.seat(scenario.creatures[0].controller or "ann") if seat else game
        for line in lines:
            answer = json.loads(player.handle(line))
            if not answer["ok"] and seat:
                game.handle(line)
        assert (verdict := audit(store)), verdict

    def seeds():
        scripts = [b"\n".join(map(protocol.encode, scenario.script)) for scenario in scenarios[1:]]
        return [b"x" * n + b"\n" + script for n, script in enumerate([REQUESTS.encode(), *scripts])]

    return target, seeds


TARGETS = {
    "toml": lambda: file_target("keep.toml", play),
    "json": lambda: file_target("keep.json", play),
    "house": lambda: file_target("house.toml", read_rules),
    "uvtt": lambda: file_target("hall.dd2vtt", open_map),
    "tmx": lambda: file_target("crypt.tmx", open_map),
    "tmj": lambda: file_target("crypt.tmj", open_map),
    "movingai": lambda: file_target("yard.map", open_map),
    "log": lambda: log_target(resealed=False),
    "forged-log": lambda: log_target(resealed=True),
    "dice": lambda: (dice, lambda: [b"2d6+1", b"d%", b"1D10 - 3", b"4"]),
    "host": lambda: protocol_target(seat=False),
    "seat": lambda: protocol_target(seat=True),
}


def mutate(data, most, seed):
    """Mostly swap whole tokens, since a random byte seldom gets past a parser."""
    dice = random.Random(seed)
    tokens = list(TOKEN.finditer(data, dice.randrange(len(data) + 1) * dice.randrange(2)))
    if not tokens or dice.random() < 0.2:
        return atheris.Mutate(data, most)
    old = dice.choice(tokens)
    alike = [token[0] for token in tokens if token[0][:1].isdigit() == old[0][:1].isdigit()]
    return (data[: old.start()] + dice.choice(dice.choice([alike, ODDITIES])) + data[old.end() :])[:most]


def main(name, *options):
    warnings.simplefilter("ignore")
    target, seeds = TARGETS[name]()
    folder = Path(tempfile.mkdtemp(prefix="footfall-fuzz-"))
    shutil.copy(SAMPLES / "house.toml", folder)
    (corpus := folder / "corpus").mkdir()
    for n, seed in enumerate(seeds()):
        (corpus / str(n)).write_bytes(seed)
    repeating = any(not option.startswith("-") for option in options)
    arguments = [name, "-timeout=20", "-rss_limit_mb=1024", *options, *([] if repeating else [str(corpus)])]
    atheris.Setup(arguments, lambda data: target(data, folder), custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
