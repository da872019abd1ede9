"""Two games that differ only in their secrets and dice look the same to a seat, byte for byte."""

from contextlib import suppress
from dataclasses import replace as rebuilt
from itertools import product
from typing import get_args

from games import every, kinds
from hypothesis import assume, given, strategies as st
from msgspec import json
from msgspec.structs import replace
from properties.choices import chance, near, pick
from properties.commands import EVERY_KIND, commands, made_by
from properties.playing import attempt, examples, in_every_book, random_game
from properties.scenarios import RULEBOOKS, creatures, place, scenarios, speeds, traps

from footfall import core
from footfall.adapters.viewer import frames
from footfall.core import BadInput, Encounter, Refused
from footfall.core.game.protocol import encode
from footfall.core.questions.requests import AnyQuestion
from footfall.core.rulebooks.catalogue import AnyCommand

DISCLOSURES = {"revealed", "rolled", "trap_triggered"}
LURKERS = "wraith", "ghoul"


def secret_trap(draw, board):
    """One that does not take the place of a trap in sight."""
    in_sight = {trap.at for trap in board.traps if not trap.hidden}
    free = [at for at in product(range(board.width), range(board.height)) if at not in in_sight]
    return replace(draw(traps(board.width, board.height)), at=pick(draw, free), hidden=True)


@st.composite
def haunted(draw, scenario, lurker, slot):
    """The scenario with hidden traps, and a hidden creature at this place in the order if there is one."""
    board = Encounter.start(scenario).board
    hidden = [secret_trap(draw, board) for _ in range(pick(draw, [0, 0, 2]))]
    for _ in range(10):
        crowd = list(scenario.creatures)
        if slot is not None:
            new = replace(draw(creatures(board.rulebook, board.width, board.height)), id=lurker, hidden=True)
            crowd.insert(slot, replace(new, side="lurkers", controller=pick(draw, [None, "eve"])))
        with suppress(BadInput):
            map = replace(scenario.map, traps=(*scenario.map.traps, *hidden))
            return rebuilt(scenario, map=map, creatures=crowd)
    return None


@st.composite
def secret_commands(draw, game, lurker):
    """Something accepted that only the host should learn of."""
    board = game.board
    seen = core.EndTurn, core.SetDoor
    own = [c for c in game.legal() if getattr(c, "who", None) == lurker and type(c) not in seen]
    own = [c for c in own if getattr(c, "action", None) != "shove"]  # Everyone sees its target move.
    to = place(draw, board.width, board.height)
    hosts = [
        core.Note("a whisper", secret=True, binding=True),
        core.SetTrap(secret_trap(draw, board)),
        core.Put(lurker, to),
        core.Teleport(lurker, to),
        core.Damage(lurker, 3),
        core.Change(lurker, speeds=draw(speeds(board.square))),
    ]
    if own and chance(draw, 0.6):
        return pick(draw, own)
    return pick(draw, [command for command in hosts if accepts(game, command)])


def aimed_at(draw, game, lurker):
    """Commands by or about the creature that is acting, which name the hidden one."""
    who = game.state.actor
    beside = core.Put(lurker, near(draw, game.state.creatures[who].at))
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
    ]


def accepts(game, command):
    try:
        return game.fork("other dice").submit(command)
    except Refused:
        return None


@st.composite
def questions(draw, seat):
    state, board = seat.state, seat.board
    names = [*state.order, *LURKERS, "?"]
    who, other = pick(draw, [state.actor, pick(draw, names)]), pick(draw, names)
    to, action = (
        place(draw, board.width, board.height),
        pick(draw, list(RULEBOOKS[board.rulebook].rules.actions)),
    )
    how = {"safe": chance(draw, 0.3), "switching": chance(draw, 0.2), "jumping": chance(draw, 0.2)}
    previewed = core.Move(who, to=to), core.Enter(who, other), core.EndTurn(who), core.Undo(), core.Redo()
    return [
        *({"ask": ask} for ask in ("state", "board", "legal", "can_undo", "spared", "rules")),
        {"ask": "state", "version": pick(draw, range(state.version + 1))},
        *({"ask": ask, "who": who} for ask in ("rates", "threatened", "reachable")),
        {"ask": "patch", "since": max(0, state.version - 2)},
        {"ask": "can_undo", "to": "turn"},
        {"ask": "commits", "since": max(0, state.version - 3)},
        {"ask": "reachable", "who": who, "action": action, **how},
        {"ask": "route", "who": who, "to": to, **how},
        {"ask": "relation", "who": who, "target": other},
        *({"ask": "preview", "command": command} for command in previewed),
    ]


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


@st.composite
def pairs(draw, first, second):
    """A command for each game, and whether the seat sends it. It shrinks to None, which is no step."""
    if not chance(draw, 0.95):
        return None
    games, seat = (first, second), first.seat("ann")
    twins, unseen = list(zip(games, LURKERS, strict=True)), seat.state.actor == "?"
    if unseen and not any(game.state.rulings for game in games) and chance(draw, 0.3):
        return [game.default_command() for game in games], False
    if chance(draw, 0.1):
        return [
            pick(draw, [core.Undo(), core.Undo(), core.Undo("turn"), core.Redo(), core.Redo()])
        ] * 2, False
    if not unseen and chance(draw, 0.3):
        aimed = list(zip(*(aimed_at(draw, *twin) for twin in twins), strict=True))
        if fitting := [pair for pair in aimed if stays_secret(games, pair)]:
            return pick(draw, fitting), False
    if unseen or chance(draw, 0.15):
        return [draw(secret_commands(*twin)) for twin in twins], False
    command = draw(commands(AsSeen(first), secrets=False))
    return [command] * 2, command.by == "ann" or chance(draw, 0.2)


def stays_secret(games, pair):
    """A hidden creature that is pushed into another moves it, for all to see."""
    tried = list(map(accepts, games, pair))
    return all(tried) and all(e.who in LURKERS for commit in tried for e in every("displaced", commit.events))


def take_a_step(games, pair, from_the_seat):
    """Give each game its command. Returns what the seat was answered, if they were its own."""
    if from_the_seat:
        return [game.seat("ann").handle(encode(replace(pair[0], by=None))) for game in games]
    if all(map(accepts, games, pair)):
        for game, command in zip(games, pair, strict=True):
            attempt(game, command)
    return [b"{}"] * 2


@st.composite
def twin_scenarios(draw, book):
    plain = draw(scenarios(book, secrets=False, traps=chance(draw, 0.3)))
    slot = pick(draw, range(len(plain.creatures) + 1)) if chance(draw, 0.8) else None
    twins = [draw(haunted(plain, lurker, slot)) for lurker in LURKERS]
    if not all(twins):
        twins = [draw(haunted(plain, lurker, None)) for lurker in LURKERS]
    assume(all(twins))
    return twins


@examples(5 / 3)
@in_every_book
def test_twin_games_look_alike_until_a_reveal_or_a_roll(book, data):
    twins = zip(data.draw(twin_scenarios(book)), LURKERS, strict=True)
    games = [Encounter.start(scenario, id="game", seed=seed) for scenario, seed in twins]
    heard = [], []
    for game, reports in zip(games, heard, strict=True):
        game.subscribe(reports.append, "ann")
        game.spectator().subscribe(reports.append)

    for _ in range(25):
        if not (step := data.draw(pairs(*games))):
            continue
        first, second = take_a_step(games, *step)
        prevented = "unseen" in (json.decode(answer).get("code") for answer in (first, second))
        if prevented or any(DISCLOSURES & set(kinds(r.events)) for reports in heard for r in reports):
            return
        assert first == second
        assert encode(heard[0]) == encode(heard[1])
        for question in map(encode, data.draw(questions(games[0].seat("ann")))):
            first, second = (game.seat("ann").handle(question) for game in games)
            assert first == second, question
            assert games[0].hash.encode() not in first
        assert len({encode(frames(game.seat("ann"), max(0, game.version - 2))) for game in games}) == 1
        assert len({game.spectator().handle('{"ask": "state"}') for game in games}) == 1


@given(st.data())
def test_the_twins_get_every_command_and_every_question_but_the_receipt(data):
    game = random_game(data, "unbound")
    sent = {type(data.draw(made_by(make, game))) for weight, make in EVERY_KIND.values() if weight}
    asked = {question["ask"] for question in data.draw(questions(game))}
    assert sent == set(get_args(AnyCommand))
    assert asked | {"receipt"} == {form.__struct_config__.tag for form in get_args(AnyQuestion)}
