from enum import Enum

from msgspec import Struct

from footfall.adapters.viewer.forms import command_forms
from footfall.core import AcidQuest, Command, Extension, Host, Metanoia, Unbound, rule
from footfall.events import Place


class School(Enum):
    FIRE = "fire"
    ICE = "ice"


class Spell(Struct):
    school: School
    then: "Spell | None" = None


class Cast(Command, tag="cast"):
    target: str | Place
    spell: Spell
    distance: int = 0


class Magic(Extension):
    name = "magic"

    @rule
    def cast(self, host: Host, command: Cast):
        pass


def names(form):
    return [field.name for field in form.fields]


def test_a_form_has_only_what_its_book_and_its_sender_may_use():
    hosts, seats = (command_forms(AcidQuest, (), host=host) for host in (True, False))
    assert "pace" in names(seats["travel"]) and "downhill" not in names(hosts["travel"])
    assert set(names(hosts["travel"])) - set(names(seats["travel"])) == {"factor", "rolls"}
    assert "paradox" not in hosts and "paradox" in command_forms(Metanoia, (), host=True)
    (stats,) = (field for field in hosts["change"].fields if field.name == "stats")
    assert "constitution" in names(stats)


def test_an_extensions_fields_get_their_controls_however_they_nest():
    target, spell, distance, _ = command_forms(Unbound, (Magic,), host=True)["cast"].fields
    assert ([kind.kind for kind in target.fields], distance.is_length) == (["creature", "square"], True)
    assert [(field.kind, field.options) for field in spell.fields] == [
        ("choice", ("fire", "ice")),
        ("any", ()),
    ]
    assert "cast" not in command_forms(Unbound, (Magic,), host=False)
