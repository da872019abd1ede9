"""The answers to questions, for people."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ....core import Move, Preview, Refused, Viewpoint
from ....core.toolkit import protocol, requests
from ....events import Number, Place
from ...narration import Line, tell
from ...narration.scene import name_of
from ...narration.steps import hindrance
from ...narration.words import amount, counted, duration, listed, spaced, square
from .board import Drawing, Glyph
from .terminal import say, show, table

_WAY = Glyph("●", "*", "bold green", "the way")
_THREAT = Glyph("!", "!", "bold red", "threatened")


def print_answer(game: Viewpoint[Any], question: requests.AnyQuestion) -> None:
    game = game.addressed(question)
    match question:
        case requests.AskState():
            _draw(game, {})
            _pools(game)
        case requests.AskBoard():
            _draw(game, {})
        case requests.AskReachable():
            _reachable(game, question)
        case requests.AskRoute():
            _route(game, question)
        case requests.AskPreview(command=command):
            preview = game.preview(command)
            say("That would be accepted.", "green")
            (_preview if preview.distance is None else _journey)(game, preview)
        case requests.AskRelation():
            _relation(game, question)
        case requests.AskThreatened(who=who):
            _threatened(game, who)
        case requests.AskRates(who=who):
            show(table("", "", rows=((spaced(name), rate) for name, rate in game.rates(who).items())))
        case requests.AskLegal(who=who):
            for command in game.legal(who):
                say(protocol.encode(command).decode())
        case requests.AskSpared():
            lines = tell((), game.state, game.rules, game.spared())
            for line in lines or [Line("No enemy in reach went without a reaction.")]:
                say(line.text)
        case requests.AskReceipt():
            say(game.receipt().receipt)
        case requests.AskUndo(to=to):
            permission = game.can_undo(to)
            say("Undo is allowed." if permission else f"Undo is not allowed: {permission.message}")
        case requests.AskCommits(since=since, until=until):
            for commit in game.commits(since, until):
                say(f"commits: {protocol.encode(commit).decode()}")
        case requests.AskRules():
            say(protocol.encode(game.rules).decode())
        case requests.AskPatch(since=since):
            for operation in game.patch(since):
                say(protocol.encode(operation).decode())


def _draw(game: Viewpoint[Any], marks: Mapping[Place, Glyph], who: str | None = None) -> None:
    say()
    show(Drawing(game.board, game.state, marks, around=who))


def _name(game: Viewpoint[Any], who: str) -> str:
    return name_of(who, game.state)


def _length(game: Viewpoint[Any], distance: Number) -> str:
    return amount(distance, game.board.unit)


def _pools(game: Viewpoint[Any]) -> None:
    rows = [
        (creature.id, _figures(creature.pools, ""), _figures(creature.modifiers, "+"))
        for creature in game.state.creatures.values()
    ]
    say()
    show(table("", "pools", "modifiers" if any(row[2] for row in rows) else "", rows=rows))


def _figures(figures: Mapping[str, int], sign: str) -> str:
    return ", ".join(f"{spaced(name)} {figure:{sign}}" for name, figure in figures.items())


def _reachable(game: Viewpoint[Any], question: requests.AskReachable) -> None:
    costs, name = game.reachable(**question.arguments()), _name(game, question.who)
    if not costs:
        hint = "" if question.action else " For a move not yet begun, add its action, as in action=NAME."
        say(f"{name} can go nowhere just now.{hint}")
        return
    dearest_first = sorted(costs.items(), key=lambda item: -item[1])
    most = _length(game, dearest_first[0][1])
    say(f"{name} can end the move in {counted(len(costs), 'square')}, for up to {most}.")
    meaning = f"least cost in {game.board.unit}, at any altitude"
    labels = {at: f"{cost:.0f}" for at, cost in dearest_first}
    _draw(
        game, {at: Glyph(label, label, "bold green", meaning) for at, label in labels.items()}, question.who
    )


def _route(game: Viewpoint[Any], question: requests.AskRoute) -> None:
    route, who = game.route(**question.arguments()), question.who
    name, mover = _name(game, who), game.state.creatures[who]
    way = f"from {square(mover.at)} to {square(question.to)}"
    text = f"{name}'s cheapest way {way} costs {_length(game, route.cost)}"
    if route.affordable:
        say(f"Yes: {text}, with {_length(game, mover.left)} in hand.", "green")
    elif mover.left:
        say(f"No: {text}, with only {_length(game, mover.left)} in hand.", "red")
    else:
        say(f"{text}. {name} has no move open at this version.")
        _openings(game, question, route.path[-1] if route.path else mover.at)
    try:
        _preview(game, game.preview(Move(who, route.path)), who)
    except Refused:
        say(", ".join(step if isinstance(step, str) else square(step) for step in route.path))
        _draw(game, {step: _WAY for step in route.path if not isinstance(step, str)}, who)


def _openings(game: Viewpoint[Any], question: requests.AskRoute, goal: Place | str) -> None:
    """Which actions would get there, taken now or at the start of the creature's next turn."""
    who, enough, short = question.who, list[str](), list[str]()
    ways: dict[str, Any] = {way: getattr(question, way) for way in ("switching", "safe", "jumping")}
    for action in game.rules.actions:
        with suppress(Refused):
            if squares := game.reachable(who, action, **ways):
                (enough if goal in squares else short).append(spaced(action).title())
    if enough:
        say(f"Enough on its own: {listed(enough)}.", "green")
    if short:
        say(f"Not enough on its own: {listed(short)}.", "red")


def _preview(game: Viewpoint[Any], preview: Preview, who: str | None = None) -> None:
    rows = [
        (
            f"switch to {step.mode}" if step.mode else "leap to " * step.leap + square(step.to),
            _length(game, step.cost),
            hindrance(step.cause).subject,
        )
        for step in preview.steps
    ]
    if rows:
        show(table("step", "cost", "", rows=rows))
        say(f"In all {_length(game, preview.cost)}, which leaves {_length(game, preview.left)}.")
        provoked = [f"{_name(game, p.who)} on leaving {square(p.at)}" for p in preview.provokes]
        say(f"It provokes {listed(provoked) if provoked else 'nobody'}.")
    if preview.traps:
        say(f"It springs {counted(len(preview.traps), 'trap')}, at {listed(map(square, preview.traps))}.")
    if rows:
        _draw(game, {step.to: _WAY for step in preview.steps}, who)


def _journey(game: Viewpoint[Any], preview: Preview) -> None:
    covers = f"covers {amount(preview.distance, preview.unit or '')} in" if preview.distance else "takes"
    say(f"It {covers} {duration(preview.seconds or 0)}{', if the dice are average' * preview.estimated}.")
    for who, pools in preview.costs.items():
        say(f"{_name(game, who)}: {_figures(pools, '+') or 'no cost'}.")


def _relation(game: Viewpoint[Any], question: requests.AskRelation) -> None:
    relation, creatures = game.relation(question.who, question.target), game.state.creatures
    one, other = creatures[question.who], creatures[question.target]
    name, its = _name(game, one.id), _name(game, other.id)
    if (one.place, one.era, one.dimension) != (other.place, other.era, other.dimension):
        say(f"{name} and {its} have travelled apart, and meet only if that ends in one place and time.")
    hostility, line = (
        "hostile" if relation.hostile else "not hostile",
        "clear" if relation.clear else "blocked",
    )
    reach = f"{'within' if relation.in_reach else 'out of'} {name}'s reach of {counted(one.reach, 'square')}"
    unable = "" if one.can_react else ", and is unable to react"
    say(f"{name} at {square(one.at)} is {_length(game, relation.distance)} from {its} at {square(other.at)}.")
    say(f"They are {hostility}, and the line between them is {line}.")
    say(f"{its} is {reach}.")
    say(f"{name} has {counted(one.pools['reactions'], 'reaction')} left{unable}.")
    if relation.favour:
        say(f"Attacks on {its} have favour.")


def _threatened(game: Viewpoint[Any], who: str) -> None:
    squares, at, name = game.threatened(who), game.state.creatures[who].at, _name(game, who)
    foes = [_name(game, foe) for foe in squares.get(at, ())]
    say(f"{square(at)}, where {name} is, is threatened by {listed(foes) if foes else 'nobody'}.")
    say("Only enemies with a reaction left count. The board shows the squares at that altitude.", "dim")
    _draw(game, {(x, y): _THREAT for x, y, z in squares if z == at[2]}, who)
