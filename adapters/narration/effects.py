"""Effects, riders and dragging."""

from collections.abc import Iterator

from msgspec import to_builtins

from ...events import effects
from .scene import Line, Scene, describe
from .words import figure, listed, literal, spaced, square

_ENDINGS = {"expired": "wears off", "scene": "is left behind"}


@describe.register
def _began(event: effects.EffectBegan, scene: Scene) -> Line:
    effect, zone = event.effect, event.effect.zone
    where = "begins"
    if effect.bearer:
        where = f"{'surrounds' if zone else 'is on'} {scene.name(effect.bearer)}"
    elif zone:
        xs, ys = zip(*zone.columns, strict=True)
        first, last = (square((end(xs), end(ys), zone.altitude)) for end in (min, max))
        where = f"covers {first}" if first == last else f"covers {len(xs)} squares between {first} and {last}"
    what = "; ".join(_in_zone(zone, scene) if zone else _on_sheet(effect, scene))
    return Line(f'"{event.name}" {where}{_lasting(effect.ends, scene)}{what and f": {what}"}.')


def _on_sheet(effect: effects.Effect, scene: Scene) -> Iterator[str]:
    if change := effect.speed:
        times = f" × {figure(change.times)}" * (change.times != 1)
        yield f"speed{times}" + f" {'+' if change.plus > 0 else '−'} {scene.length(abs(change.plus))}" * bool(
            change.plus
        )
    yield from (f"{mode} {scene.length(speed)}" for mode, speed in effect.speeds.items())
    for verb, able in ("move", effect.can_move), ("react", effect.can_react):
        yield from [f"{'can' if able else 'cannot'} {verb}"] * (able is not None)
    yield from [f"size {effect.size}"] * bool(effect.size)
    yield from [f"ignores {listed(effect.ignores)}"] * bool(effect.ignores)


def _in_zone(zone: effects.Zone, scene: Scene) -> Iterator[str]:
    for key, value in to_builtins(zone.tile).items():
        yield spaced(key) if value is True else f"{spaced(key)} {literal(value)}"
    yield from ["a move stops on entering"] * zone.stops
    yield from [f"only for {listed(zone.affects)}"] if zone.affects else ()


def _lasting(ends: effects.Expiry | None, scene: Scene) -> str:
    if ends is None:
        return ""
    turn = f"{scene.name(ends.who)}'s turn in " if ends.who else ""
    return f" until the {ends.at} of {turn}round {ends.round}"


@describe.register
def _ended(event: effects.EffectEnded, scene: Scene) -> Line:
    return Line(f'"{event.name}" {_ENDINGS.get(event.cause, "ends")}.')


@describe.register
def _attached(event: effects.Attached, scene: Scene) -> Line:
    who, to = scene.name(event.who), scene.name(event.to)
    if event.kind == "rider":
        return Line(f"{who} mounts {to}.", "A rider goes where its mount goes.")
    return Line(f"{to} takes hold of {who}.", "A dragged creature follows into the square just left.")


@describe.register
def _detached(event: effects.Detached, scene: Scene) -> Line:
    link = (was := scene.was(event.who)) and was.link
    if not link:
        return Line(f"{scene.name(event.who)} is no longer attached.")
    verb = "rides" if link.kind == "rider" else "is dragged by"
    text = f"{scene.name(event.who)} {verb} {scene.name(link.to)} no longer."
    return Line(text, "A link ends when the two are parted." if event.cause == "parted" else None)
