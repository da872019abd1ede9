"""Two games that differ only in their secrets and dice look the same to a seat, byte for byte."""

from dataclasses import replace as rebuilt
from random import Random
from typing import get_args

from games import every, kinds
from hypothesis import note
from msgspec import json
from msgspec.structs import replace
from properties import playing
from properties.playing import chance, in_every_book

from footfall import core
from footfall.adapters.viewer import frames
from footfall.core import BadInput, Encounter, Refused
from footfall.core.game.protocol import encode
from footfall.core.questions.requests import AnyQuestion
from footfall.core.rulebooks.catalogue import AnyCommand

DISCLOSURES = {"revealed", "rolled", "trap_triggered"}
LURKERS = "wraith", "ghoul"


def secret_trap(rng, game):
    """One that does not take the place of a trap in sight."""
    board = game.board
    while True:
        trap = replace(playing.random_trap(rng, board.width, board.height), hidden=True)
        if all(other.hidden or other.at != trap.at for other in board.traps):
            return trap


def haunted(rng, scenario, lurker, slot):
    """The scenario with hidden traps, and a hidden creature at this place in the order if there is one."""
    plain = Encounter.start(scenario)
    board = plain.board
    traps = (*scenario.map.traps, *(secret_trap(rng, plain) for _ in range(rng.choice([0, 0, 2]))))
    for _ in range(50):
        creatures = list(scenario.creatures)
        if slot is not None:
            new = playing.random_creature(rng, lurker, board.rulebook, board.width, board.height)
            creatures.insert(
                slot, replace(new, hidden=True, side="lurkers", controller=rng.choice([None, "eve"]))
            )
        try:
            return rebuilt(scenario, map=replace(scenario.map, traps=traps), creatures=creatures)
        except BadInput:
            continue
    return None


def secret_command(rng, game, lurker):
    """Something accepted that only the host should learn of."""
    board = game.board
    while True:
        place = playing.random_place(rng, board.width, board.height)
        own = [c for c in game.legal() if getattr(c, "who", None) == lurker and type(c) is not core.EndTurn]
        command = rng.choice(
            [
                core.Note("a whisper", secret=True, binding=True),
                core.SetTrap(secret_trap(rng, game)),
                core.Put(lurker, place),
                core.Teleport(lurker, place),
                core.Damage(lurker, 3),
                core.Change(lurker, speeds=playing.random_speeds(rng, board.square)),
                *rng.sample(own, min(len(own), 8)),
            ]
        )
        if accepts(game, command):
            return command


def aimed_at(rng, game, lurker, kind):
    """Commands by or about the creature that is acting, which name the hidden one."""
    who, (x, y, _) = game.state.actor, game.state.creatures[game.state.actor].at
    beside = core.Put(lurker, (x + rng.randint(-1, 1), y + rng.randint(-1, 1)))
    action = list(game.rules.actions)[-1]
    return [
        core.Act(who, "charge", target=lurker, seconds=1),
        core.Act(who, action, target=lurker, seconds=1),
        *(core.Batch([beside, core.Enter(who, lurker, success)]) for success in (None, True, False)),
        core.Note("psst", who=lurker, binding=True),
        core.Batch([core.Hide(who), beside]),
        core.Rest([who, lurker]),
        core.Wait([who, lurker], 6),
        core.Push(who, lurker, game.board.square),
        core.Change(lurker, side="party", reach=2),
        core.Reorder(sorted(game.state.order, key=lambda id: "c2+" if id == lurker else id)),
    ][kind]


def accepts(game, command):
    try:
        return game.fork("other dice").submit(command)
    except Refused:
        return None


def questions(rng, seat):
    state, board = seat.state, seat.board
    names = [*state.order, *LURKERS, "?"]
    who, other = rng.choice([state.actor, rng.choice(names)]), rng.choice(names)
    place = playing.random_place(rng, board.width, board.height)
    how = {"safe": chance(rng, 0.3), "switching": chance(rng, 0.2)}
    yield from ({"ask": ask} for ask in ("state", "board", "legal", "can_undo", "spared"))
    yield {"ask": "state", "version": rng.randint(0, state.version)}
    yield from ({"ask": ask, "who": who} for ask in ("rates", "threatened", "reachable"))
    yield {"ask": "can_undo", "to": "turn"}
    yield {"ask": "commits", "since": max(0, state.version - 3)}
    yield {
        "ask": "reachable",
        "who": who,
        "action": rng.choice(list(playing.rules_of(board.rulebook).actions)),
        **how,
    }
    yield {"ask": "route", "who": who, "to": place, **how}
    yield {"ask": "relation", "who": who, "target": other}
    for command in (
        core.Move(who, to=place),
        core.Enter(who, other),
        core.EndTurn(who),
        core.Undo(),
        core.Redo(),
    ):
        yield {"ask": "preview", "command": command}


class AsSeen:
    """The host's choice of commands, made from what a seat sees so that it suits both games."""

    def __init__(self, game):
        self.seat, self.game = game.seat("ann"), game

    def __getattr__(self, name):
        return getattr(self.seat, name)

    def legal(self):
        return [c for c in self.game.legal() if not set(LURKERS) & {getattr(c, "target", None)}]

    def default_command(self):
        return self.game.default_command()


def take_a_step(rng, games):
    """Give each game one command. Returns what the seat was answered, if the commands were its own."""
    seat = games[0].seat("ann")
    if seat.state.actor == "?" and not any(game.state.rulings for game in games) and chance(rng, 0.3):
        commands = [game.default_command() for game in games]
    elif chance(rng, 0.1):
        commands = [playing.history_command(rng, seat)] * 2
    elif seat.state.actor != "?" and chance(rng, 0.3):
        for kind in rng.sample(range(12), 12):
            commands = [
                aimed_at(rng, game, lurker, kind) for game, lurker in zip(games, LURKERS, strict=True)
            ]
            tried = list(map(accepts, games, commands))
            if all(tried) and not any(
                event.who not in LURKERS for commit in tried for event in every("displaced", commit.events)
            ):
                break  # A hidden creature that is pushed into another moves it, for all to see.
    elif seat.state.actor == "?" or chance(rng, 0.15):
        commands = [secret_command(rng, game, lurker) for game, lurker in zip(games, LURKERS, strict=True)]
    else:
        command = playing.random_command(rng, AsSeen(games[0]), secrets=False)
        if command.by == "ann" or chance(rng, 0.2):
            note(f"ann: {command}")
            return [game.seat("ann").handle(encode(replace(command, by=None))) for game in games]
        commands = [command] * 2
    if all(map(accepts, games, commands)):
        for game, command in zip(games, commands, strict=True):
            playing.attempt(game, command)
    return [b"{}"] * 2


@in_every_book
def test_twin_games_look_alike_until_a_reveal_or_a_roll(book, rng):
    plain = playing.random_scenario(rng, book, secrets=False, traps=chance(rng, 0.3))
    slot = rng.randint(0, len(plain.creatures)) if chance(rng, 0.8) else None
    scenarios = [haunted(rng, plain, lurker, slot) for lurker in LURKERS]
    if not all(scenarios):
        scenarios = [haunted(rng, plain, lurker, None) for lurker in LURKERS]
    games = [Encounter.start(s, id="game", seed=seed) for s, seed in zip(scenarios, LURKERS, strict=True)]
    heard = [], []
    for game, reports in zip(games, heard, strict=True):
        game.subscribe(reports.append, "ann")
        game.spectator().subscribe(reports.append)

    for _ in range(24):
        first, second = take_a_step(rng, games)
        prevented = "unseen" in (json.decode(answer).get("code") for answer in (first, second))
        if prevented or any(DISCLOSURES & set(kinds(r.events)) for reports in heard for r in reports):
            return
        assert first == second
        assert encode(heard[0]) == encode(heard[1])
        for question in map(encode, questions(rng, games[0].seat("ann"))):
            first, second = (game.seat("ann").handle(question) for game in games)
            assert first == second, question
            assert games[0].hash.encode() not in first
        assert len({encode(frames(game.seat("ann"), max(0, game.version - 2))) for game in games}) == 1
        assert len({game.spectator().handle('{"ask": "state"}') for game in games}) == 1


def test_the_twins_get_every_command_and_every_question_but_the_receipt():
    rng = Random(1)
    game = playing.random_game(rng, "unbound")
    game.submit(core.Act(game.state.turn, "run"))
    sent = {type(playing.random_command(rng, game)) for _ in range(1500)}
    asked = {question["ask"] for question in questions(rng, game)}
    assert sent == set(get_args(AnyCommand))
    assert asked | {"receipt"} == {form.__struct_config__.tag for form in get_args(AnyQuestion)}
