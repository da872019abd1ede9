"""Two extensions for different games. They share a `do`, and one has a class named like Footfall's own."""

from footfall.core import Choice, Damage, Extension, Host, Refused, rule


class Attack(Choice, tag="attack"):
    target: str


class Combat(Extension):
    name = "combat"

    @rule
    def attack(self, host: Host, command: Attack):
        if command.target == command.who:
            raise Refused("vetoed", "Nobody attacks themselves.")
        host.submit(Damage(command.target, 2))


class Lunge(Choice, tag="attack"):
    feint: bool


class Move(Choice, tag="advance"):
    pass


class Duel(Extension):
    name = "duel"

    @rule
    def fence(self, host: Host, command: Lunge | Move):
        host.say(f"{command.who} fences.")
