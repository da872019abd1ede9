"""The host's changes to the game, and to its history."""

from collections.abc import Iterator
from itertools import islice

from msgspec import json
from msgspec.structs import asdict

from ...core.toolkit import tidy
from ...events import changes, extensions
from ...events.terrain import Tile
from .scene import Line, Scene, describe
from .words import counted, listed, literal, spaced, square

_KEYS_TOLD = 8


@describe.register
def _added(event: changes.CreatureAdded, scene: Scene) -> Line:
    secretly = ", hidden" if event.sheet.hidden else ""
    return Line(f"{scene.name(event.who)} ({event.sheet.side}) joins at {square(event.at)}{secretly}.")


@describe.register
def _removed(event: changes.CreatureRemoved, scene: Scene) -> Line:
    return Line(f"{scene.name(event.who)} leaves the game.")


@describe.register
def _changed(event: changes.CreatureChanged, scene: Scene) -> Line:
    alterations = list(_alterations(event, scene))
    if not alterations and any(effect.who == event.who for effect in scene.after.effects.values()):
        alterations = ["nothing that shows while its effects last"]
    return Line(f"The host changes {scene.name(event.who)}: {listed(alterations)}.")


def _alterations(event: changes.CreatureChanged, scene: Scene) -> Iterator[str]:
    before, after = scene.was(event.who), scene.after.creatures.get(event.who)
    for field in event.sheet.__struct_fields__:
        old, new = getattr(before, field, None), getattr(after, field, None)
        if isinstance(old, dict) and isinstance(new, dict):
            changed = [key for key in old | new if old.get(key) != new.get(key)]
            yield from (f"{spaced(key)} is now {literal(new.get(key))}" for key in changed)
        elif before and after and old != new:
            yield f"{spaced(field)} is now {listed(new) if isinstance(new, tuple) else literal(new)}"


@describe.register
def _data_set(event: changes.DataSet, scene: Scene) -> Line:
    changed = [
        f"{key} is now seen by {audience}" if key not in event.data else _patched(key, event.data[key])
        for key, audience in islice(event.seen_by.items(), _KEYS_TOLD)
    ]
    more = [f"{len(event.seen_by) - _KEYS_TOLD:,} more"] * (len(event.seen_by) > _KEYS_TOLD)
    return Line(f"{scene.name(event.who) if event.who else 'The game'}'s data: {listed(changed + more)}.")


def _patched(key: str, patch: object) -> str:
    if patch is None:
        return f"{key} is gone"
    text = json.encode(patch).decode()
    return f"{key} {'gets' if isinstance(patch, dict) else 'is now'} {text[:80]}{'…' * (len(text) > 80)}"


@describe.register
def _scene_changed(event: changes.SceneChanged, scene: Scene) -> Line:
    places = listed(f"{scene.name(who)} at {square(at)}" for who, at in event.at.items())
    return Line(f"The scene changes, with {places}." if event.at else "The scene changes.")


@describe.register
def _placed(event: changes.Placed, scene: Scene) -> Line:
    return Line(f"The host places {scene.name(event.who)} at {square(event.to)}.")


@describe.register
def _hidden(event: changes.Hidden, scene: Scene) -> Line:
    known = f", but is known to {listed(event.known_to)}" if event.known_to else ""
    return Line(f"{scene.name(event.who)} slips out of sight{known}.")


@describe.register
def _revealed(event: changes.Revealed, scene: Scene) -> Line:
    return Line(f"{scene.name(event.who)} is revealed at {square(event.at)}.")


@describe.register
def _reordered(event: changes.Reordered, scene: Scene) -> Line:
    return Line(f"The turn order is now {', '.join(map(scene.name, event.order))}.")


@describe.register
def _painted(event: changes.Painted, scene: Scene) -> Line:
    first, last, count = event.columns[0], event.columns[-1], len(event.columns)
    where = (
        f"{counted(count, 'square')} from {square(first)} to {square(last)}" if count > 1 else square(first)
    )
    return Line(f"The host changes {where}: {_terrain(event.tile)}.")


def _terrain(tile: Tile) -> str:
    features = {name: tidy(value) if type(value) is float else value for name, value in asdict(tile).items()}
    told = [name if value is True else f"{name} {value}" for name, value in features.items() if value]
    return ", ".join(told) or "floor"


@describe.register
def _door_set(event: changes.DoorSet, scene: Scene) -> Line:
    door, verb = f'door "{event.door}"', "opens" if event.open else "closes"
    return Line(f"{scene.name(event.who)} {verb} the {door}." if event.who else f"The {door} {verb}.")


@describe.register
def _door_locked(event: changes.DoorLocked, scene: Scene) -> Line:
    return Line(f'The door "{event.door}" is {"locked" if event.locked else "unlocked"}.')


@describe.register
def _door_gone(event: changes.DoorHidden | changes.DoorRemoved, scene: Scene) -> Line:
    return Line(
        f'The door "{event.door}" is {"hidden" if isinstance(event, changes.DoorHidden) else "gone"}.'
    )


@describe.register
def _door_added(event: changes.DoorAdded, scene: Scene) -> Line:
    door = event.door
    kind = "locked " * door.locked + "secret " * door.hidden + ("window" if door.window else "door")
    return Line(f'There is now a {kind} "{door.id}" {_along(door.line)}.')


@describe.register
def _door_revealed(event: changes.DoorRevealed, scene: Scene) -> Line:
    return Line(f'The secret door "{event.door.id}" is revealed, {_along(event.door.line)}.')


@describe.register
def _wall_added(event: changes.WallAdded, scene: Scene) -> Line:
    top = "" if event.wall.top is None else f", up to altitude {event.wall.top}"
    return Line(f"There is now a wall {_along(event.wall.line)}{top}.")


@describe.register
def _wall_removed(event: changes.WallRemoved, scene: Scene) -> Line:
    return Line(f"The wall {_along(event.wall.line)} is gone.")


def _along(line: tuple[tuple[float, float], ...]) -> str:
    return "from ({:g}, {:g}) to ({:g}, {:g})".format(*line[0], *line[-1])


@describe.register
def _trap_set(event: changes.TrapSet, scene: Scene) -> Line:
    return Line(f"There is now a {'hidden ' if event.trap.hidden else ''}trap at {square(event.trap.at)}.")


@describe.register
def _trap_removed(event: changes.TrapRemoved, scene: Scene) -> Line:
    return Line(f"The trap at {square(event.at)} is gone.")


@describe.register
def _noted(event: changes.Noted, scene: Scene) -> Line:
    about = [*([scene.name(event.who)] if event.who else ()), *(["secret"] if event.secret else ())]
    about += [f"from {event.by}"] * bool(event.by) + [f"to {listed(event.to or ['the host'])}"] * (
        event.to is not None
    )
    heading = spaced(event.kind).capitalize() + (f" ({', '.join(about)})" if about else "")
    data = ", ".join(f"{key} = {literal(value)}" for key, value in event.data.items())
    body = "; ".join(filter(None, (event.text and f'"{event.text}"', data)))
    return Line(_sentence(f"{heading}: {body}" if body else heading))


def _sentence(text: str) -> str:
    return text if text.rstrip("\"')").endswith((".", "!", "?")) else f"{text}."


@describe.register
def _upgraded(event: changes.Upgraded, scene: Scene) -> Line:
    edition = event.edition
    parts = {"the rulebook": edition.revision} | edition.extensions
    revisions = listed(f"revision {revision} of {part}" for part, revision in parts.items())
    return Line(f"Play goes on under {revisions}, in format {edition.format}.")


@describe.register
def _undone(event: changes.Undone, scene: Scene) -> Line:
    return Line(
        f"Undo: the game is as it was at version {event.to}.",
        "An undo is added to the log; nothing is erased.",
    )


@describe.register
def _redone(event: changes.Redone, scene: Scene) -> Line:
    return Line(f"Redo: the game is as it was at version {event.to}.")


@describe.register
def _amended(event: changes.Amended, scene: Scene) -> Line:
    return Line(
        f"The host amends version {event.version}, and the game since then is now as follows.",
        "An amendment is added to the log. Later commands keep the dice that they rolled.",
    )


@describe.register
def _bookkeeping(event: changes.Redecided | extensions.Extended, scene: Scene) -> None:
    """The lines after these say all that they would."""


@describe.register
def _narrated(event: extensions.Narrated, scene: Scene) -> Line:
    text = _sentence(event.text)
    return Line(f"(Secret) {text}" if event.secret else text)


@describe.register
def _prevented(event: extensions.Prevented, scene: Scene) -> Line:
    whose = f"{scene.name(event.who)}'s" if event.who else "the"
    reason = f": {event.reason.rstrip('.')}" if event.reason else ""
    return Line(f"Something prevents {whose} {spaced(event.command)}{reason}.")
