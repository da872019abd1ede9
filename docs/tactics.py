"""A small tactics game on Footfall: hidden hit points, attacks, haste, a web, a grapple and death.

Run it to watch two bots play. To play it in a browser, serve its scenario: `Server(...).open("pit", PIT)`.
"""

from random import Random

from footfall.adapters.narration import narrate
from footfall.core import (
    Act,
    Area,
    Attach,
    Choice,
    Creature,
    Detach,
    Effect,
    Encounter,
    EndEffect,
    EndTurn,
    Extension,
    Host,
    Map,
    Move,
    Refused,
    Remove,
    Resolve,
    Scenario,
    Seat,
    SetData,
    answer,
    rule,
)
from footfall.events import DataSet, Detached, RulingRequested, SpeedChange, TileChange


class Attack(Choice, tag="attack"):
    target: str


class Haste(Choice, tag="haste"):
    target: str


class Web(Choice, tag="web"):
    target: str


class Grapple(Choice, tag="grapple"):
    target: str


class Tactics(Extension):
    name = "tactics"

    @rule
    def attack(self, host: Host, command: Attack) -> None:
        self.pay(host, command, "attack", melee=True)
        self.strike(host, command.who, command.target)

    @rule
    def haste(self, host: Host, command: Haste) -> None:
        self.pay(host, command, "haste", melee=False)
        host.submit(Effect(f"haste on {command.target}", command.target, SpeedChange(times=2), rounds=3))

    @rule
    def web(self, host: Host, command: Web) -> None:
        self.pay(host, command, "web", melee=False)
        area = Area(at=host.state.creatures[command.target].at, radius=5)
        sticky = TileChange(difficult=True, terrain="web")
        host.submit(Effect(f"{command.who}'s web", area=area, tile=sticky, stops=True, rounds=2))

    @rule
    def grapple(self, host: Host, command: Grapple) -> None:
        self.pay(host, command, "grapple", melee=True)
        who, target = command.who, command.target
        host.submit(Attach(target, who, "dragged"))
        if host.roll("1d20", who) > host.roll("1d20", target):
            host.submit(Effect(f"{target} held", target, can_move=False))
        else:
            host.submit(Detach(target))

    @answer
    def let_go(self, host: Host, event: Detached) -> None:
        if (name := f"{event.who} held") in host.state.effects:
            host.submit(EndEffect(name))

    @answer
    def give_ruling(self, host: Host, event: RulingRequested) -> None:
        """No game master is needed: the dice settle opportunity attacks, and the way through a web."""
        who, target = event.who, event.ruling.target
        if not any(ruling.who == who for ruling in host.state.rulings):
            return  # An earlier blow has ended the move.
        if event.ruling.about == "reaction" and target:
            self.strike(host, who, target)
            host.submit(Resolve(who, halt=host.state.creatures[target].data["hp"] <= 0))
        else:
            host.submit(Resolve(who, success=target is not None or host.roll("1d20", who) >= 10))

    @answer
    def die(self, host: Host, event: DataSet) -> None:
        if event.who and host.state.creatures[event.who].data["hp"] <= 0:
            host.say(f"{event.who.title()} dies.")
            host.submit(Remove(event.who))

    def pay(self, host: Host, command: Attack | Haste | Web | Grapple, label: str, *, melee: bool) -> None:
        """All that can be refused comes before any die or secret."""
        who, target, relation = command.who, command.target, host.relation(command.who, command.target)
        if melee and not (relation.hostile and relation.in_reach):
            raise Refused("vetoed", f"{target} is not a foe within {who}'s reach.")
        if not melee and not (label in host.state.creatures[who].data.get("spells", ()) and relation.clear):
            raise Refused("vetoed", f"{who} cannot cast {label} at {target}.")
        host.submit(Act(who, "other", label=label, target=target))

    def strike(self, host: Host, who: str, target: str) -> None:
        """Only the target's own player learns its hit points. Everyone sees whether it is bloodied."""
        hits, data = host.roll("1d20+4", who) >= 12, host.state.creatures[target].data
        host.say(f"{who.title()} {'hits' if hits else 'misses'} {target}.", who, target)
        if hits:
            hp = data["hp"] - host.roll("1d8+2", who, label="damage")
            host.submit(SetData({"hp": hp, "bloodied": hp < 8}, target, seen_by={"bloodied": "all"}))


def fighter(
    id: str, at: tuple[int, int], seat: str, ignores: tuple[str, ...] = (), **data: object
) -> Creature:
    side = "party" if seat == "ann" else "foes"
    return Creature(id=id, at=at, side=side, controller=seat, speeds={"walk": 30}, ignores=ignores, data=data)


PIT = Scenario(
    title="The Pit",
    rules="srd5",
    extensions=[Tactics],
    map=Map(rows=("..........", "...#..,,..", "...#..,,..", "..........")),
    creatures=[
        fighter("ilsa", (0, 1), "ann", hp=14, spells=["haste", "web"]),
        fighter("orc", (9, 1), "ben", hp=15),
        fighter("bran", (0, 2), "ann", hp=18),
        fighter("spider", (9, 2), "ben", ignores=("web",), hp=9, spells=["web"]),
    ],
)


def bot_plays(seat: Seat, chance: Random) -> None:
    """Answer an offer; or else close in on the nearest foe, do something, and end the turn."""
    state, legal = seat.state, seat.legal()
    if state.awaiting:
        seat.submit(legal[0])
        return
    me, reach = state.creatures[state.turn], seat.reachable(state.turn)
    foes = [other.at for other in state.creatures.values() if other.side != me.side]
    gaps = {at: min(max(abs(at[0] - x), abs(at[1] - y)) for x, y, _ in foes) for at in (me.at, *reach)}
    nearest = min((at for at in gaps if not at[2]), key=gaps.__getitem__)
    deeds = [c for c in legal if isinstance(c, Attack | Grapple | Web | Haste)]
    deeds = [c for c in deeds if (state.creatures[c.target].side == me.side) == isinstance(c, Haste)]
    seat.submit(Move(me.id, to=nearest) if nearest != me.at else chance.choice(deeds or [EndTurn(me.id)]))


if __name__ == "__main__":
    game, chance = Encounter.start(PIT, seed="pit"), Random(1)
    while len({creature.side for creature in game.state.creatures.values()}) > 1:
        state = game.state
        awaited = state.creatures[state.awaiting[0] if state.awaiting else state.turn]
        bot_plays(game.seat(awaited.controller or ""), chance)
        for line in narrate(game, game.transitions(), game.rules):
            print(line.text)
    print(f"Side '{game.state.creatures[game.state.turn].side}' wins.")
