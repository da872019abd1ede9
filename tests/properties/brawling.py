"""An extension for random games, with a rule, a veto and an answer."""

from footfall.core import Choice, Damage, Extension, Push, Refused, Stop, answer, rule, veto
from footfall.events import Collided


class Barge(Choice, tag="barge"):
    target: str


class Brawling(Extension):
    name = "brawling"

    @rule
    def barge(self, host, command: Barge):
        relation = host.relation(command.who, command.target)
        if not relation.in_reach:
            raise Refused("vetoed", "It is out of reach.")
        host.submit(Push(command.who, command.target, host.board.square))
        host.submit(Damage(command.target, host.roll("1d4", command.who)))
        host.say("A barge.")

    @answer
    def bruise(self, host, event: Collided):
        host.submit(Damage(event.who, host.roll("1d6", event.who)))

    @veto
    def the_hurt_keep_going(self, host, command: Stop):
        if host.state.creatures[command.who].damage > 5:
            raise Refused("vetoed", "It dare not stop.")
