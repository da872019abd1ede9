import json
import sys

import pytest
from games import creature, every, foe, kinds, picture, refusal, refused, the

from footfall.adapters.narration import narrate
from footfall.core import (
    Act,
    Amend,
    BadInput,
    Batch,
    Choice,
    Command,
    Custom,
    Damage,
    Encounter,
    EndTurn,
    Extension,
    Host,
    Map,
    MemoryStore,
    Move,
    Note,
    React,
    Refused,
    Remove,
    Resolve,
    Reveal,
    Scenario,
    SetData,
    Undo,
    Unsupported,
    answer,
    audit,
    rule,
    veto,
)
from footfall.events import Damaged, Moved, Noted, RulingRequested

ADA, ORC = creature("ada", 0, 0, controller="ann"), foe("orc", 1, 0, controller="bo", can_react=False)
TROLL, LURKER = foe("troll", 9, 9), foe("lurker", 0, 1, hidden=True, can_react=False)


class Attack(Choice, tag="attack"):
    target: str
    dice: str = "1d6"


class Shout(Choice, tag="shout"):
    pass


class Combat(Extension):
    name = "combat"

    @rule
    def attack(self, host: Host, command: Attack):
        if not host.relation(command.who, command.target).in_reach:
            raise Refused("vetoed", "It is out of reach.")
        host.submit(Act(command.who, "other", seconds=3))
        host.submit(Damage(command.target, harm := host.roll(command.dice, command.who)))
        host.say(f"{command.who} hits {command.target} for {harm}.")

    @answer
    def die(self, host: Host, event: Damaged):
        if host.state.creatures[event.who].damage >= 10:
            host.submit(Remove(event.who))
            host.say(f"{event.who} dies.")

    @veto
    def hurt_creatures_stay(self, host: Host, command: Move):
        if host.state.creatures[command.who].damage:
            raise Refused("vetoed", "It is too hurt to move.")


def begin(*extensions, creatures=(ADA, ORC, TROLL), store=None, seed="test"):
    scenario = Scenario(map=Map(size=(12, 12)), creatures=creatures, extensions=extensions or [Combat])
    return Encounter.start(scenario, store, "game", seed=seed)


def shouting(body):
    """An extension whose one rule is `body(host, command)`."""

    class Shouting(Extension):
        name = "shouting"

        @rule
        def shout(self, host, command: Shout):
            body(host, command)

    return Shouting


def told(viewpoint):
    return [line.text for line in narrate(viewpoint, viewpoint.transitions(), viewpoint.rules)]


def test_a_seats_attack_and_the_death_that_it_causes_are_one_commit_and_one_undo():
    game = begin()
    before = picture(game)
    report = game.seat("ann").submit(Attack("ada", "orc", "1d6+10"))
    assert kinds(report.events) == [
        *("action_taken", "rolled", "damaged", "narrated", "creature_removed", "narrated")
    ]
    assert (game.version, game.state.order) == (1, ("ada", "troll"))
    game.submit(Undo())
    assert picture(game) == before


def test_the_commands_base_says_who_may_send_it_and_when():
    game = begin()
    refused(game.seat("bo"), Attack("ada", "orc"), "forbidden")
    refused(game.seat("bo"), Attack("orc", "ada"), "not_your_turn")
    refused(game.seat("ann"), Attack("ada", "orc", rolls=(6,)), "forbidden")
    assert the("damaged", game.submit(Attack("ada", "orc", rolls=(6,))).events).amount == 6


@pytest.mark.parametrize(
    "sent",
    [
        {"do": "attack", "who": "ada", "target": "orc"},
        {"DO": "Attack", "Who": "ada", "target": "orc"},
        {"do": "custom", "name": "attack", "fields": {"who": "ada", "target": "orc"}},
    ],
)
def test_it_is_sent_as_json_and_stored_in_a_form_that_needs_no_extension(sent):
    game = begin()
    answers = [game.seat("ann").handle(json.dumps(sent | {"id": "once"})) for _ in range(2)]
    assert answers[0] == answers[1]
    (commit,) = game.commits()
    assert commit.command == Custom("attack", {"who": "ada", "target": "orc"}, id="once", by="ann")


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        ({"do": "atack", "who": "ada"}, "Did you mean 'attack'?"),
        ({"do": "attack", "who": "ada"}, "target"),
        ({"do": "attack", "who": "ada", "target": "orc", "power": 9}, "power"),
        ({"do": "custom", "name": "attack", "fields": {"who": "ada", "target": 3}}, "target"),
        ({"do": "custom", "name": "attack", "fields": {"do": "end_turn", "who": "ada"}}, "end_turn"),
        ({"do": "custom", "name": "end_turn", "fields": {"who": "ada"}}, "no command 'end_turn'"),
    ],
)
def test_a_malformed_one_is_refused_with_its_cause(sent, words):
    reply = json.loads(begin().seat("ann").handle(json.dumps(sent)))
    assert reply["code"] == "invalid" and words in reply["message"]


def test_a_seat_gains_no_rights_through_the_stored_form():
    game = begin()
    refused(game.seat("bo"), Custom("attack", {"who": "ada", "target": "orc", "by": None}), "forbidden")
    loaded = Custom("attack", {"who": "ada", "target": "orc", "dice": "1d1000", "rolls": [1000]})
    assert the("rolled", game.seat("ann").submit(loaded).events).supplied == 0


def test_it_goes_in_a_batch_where_each_part_is_answered_before_the_next():
    game = begin()
    game.submit(Batch((Attack("ada", "orc", "10"), Act("ada", "walk"), Move("ada", [(1, 0)])), seat="ann"))
    assert game.state.creatures["ada"].at == (1, 0, 0)
    assert next(game.commits()).command.seat == "ann"
    refused(game.seat("ann"), Batch((EndTurn("ada"),), seat="bo"), "forbidden")


def test_legal_and_previews_know_its_commands_and_vetoes():
    game = begin()
    ann = game.seat("ann")
    assert [c for c in ann.legal() if isinstance(c, Attack)] == [Attack("ada", "orc")]
    assert {"do": "attack", "who": "ada", "target": "orc"} in json.loads(ann.handle('{"ask":"legal"}'))[
        "commands"
    ]
    assert not any(isinstance(c, Attack) for c in game.seat("bo").legal())
    with refusal("vetoed"):
        ann.preview(Attack("ada", "troll"))
    game.submit(Batch((Damage("ada", 1), Act("ada", "walk"))))
    assert not any(isinstance(c, Move) for c in (*ann.legal(), *game.legal()))
    assert refused(ann, Move("ada", [(0, 1)]), "vetoed").message == "It is too hurt to move."


def test_a_veto_of_everything_spares_corrections_unless_it_names_them():
    class Over(Extension):
        name = "over"

        @veto
        def nothing_more(self, host, command: Command | Amend):
            if host.state.creatures["ada"].damage:
                raise Refused("game_over", "The game is over.", rule="The first blood ends it.")

    game = begin(Over)
    game.submit(Damage("ada", 1))
    for command in EndTurn("ada"), Note("hello"), Amend(1):
        refused(game, command, "vetoed")
    game.submit(Undo())
    assert game.submit(EndTurn("ada"))


def test_a_log_is_read_without_the_extension_and_played_or_audited_only_with_it():
    game = begin(store=(store := MemoryStore()))
    game.submit(Attack("ada", "orc", "10"))
    bare = Encounter.replay(store)
    assert picture(bare) == picture(game)
    assert told(bare) == told(game) and "ada hits orc for 10." in told(bare)
    with pytest.raises(Unsupported, match="'combat' is not installed"):
        bare.submit(EndTurn("ada"))
    assert audit(store).verdict == "unjudged"
    Encounter.load(store, extensions=[Combat]).submit(EndTurn("ada"))
    assert audit(store, extensions=[Combat])


def test_other_rules_make_a_log_unsound_under_the_same_revision_and_unjudged_under_another():
    class Gentle(Combat):
        def die(self, host, event):
            pass

    class Revised(Gentle):
        revision = 2

    begin(store=(store := MemoryStore())).submit(Attack("ada", "orc", "10"))
    assert audit(store, extensions=[Gentle]).verdict == "unsound"
    (game := Encounter.load(store, extensions=[Revised])).submit(Damage("troll", 10))
    assert the("upgraded", next(game.commits(1)).events).edition.extensions == {"combat": 2}
    assert [commit.version for commit in audit(store, extensions=[Revised]).unjudged] == [1]


def test_a_hidden_creature_is_refused_just_as_one_that_does_not_exist():
    peek = shouting(lambda host, command: host.state.creatures["lurker"])
    for command in Attack("ada", "lurker"), Shout("ada"):
        with_it, without = (
            refused(begin(Combat, peek, creatures=crowd).seat("ann"), command, "invalid").fields()
            for crowd in ((ADA, LURKER), (ADA,))
        )
        assert with_it == without


def test_a_refusal_that_rests_on_a_secret_is_a_commit_in_which_what_was_paid_stands():
    def quietly(host, command):
        host.submit(Act(command.who, "other", seconds=3))
        if "lurker" in host.state.creatures:
            raise Refused("vetoed", "The lurker smothers it.")

    game = begin(shouting(quietly), creatures=(ADA, LURKER), store=(store := MemoryStore()))
    refused(game, Shout("ada"), "vetoed")
    ann = game.seat("ann")
    assert Shout("ada") in ann.legal()
    report = ann.submit(Batch((Shout("ada"), EndTurn("ada"))))
    assert kinds(report.events) == ["action_taken", "prevented"]
    assert "lurker" not in repr(report) + repr(told(ann))
    assert told(game)[-1] == "Something prevents Ada's shout: The lurker smothers it."
    refused(ann, Undo(), "forbidden")
    assert audit(store, extensions=game.extensions)


def test_a_seat_cannot_probe_the_dice_with_refusals():
    def lucky(host, command):
        if host.roll("1d20") < 15:
            raise Refused("vetoed", "No luck.")

    extension, outcomes = shouting(lucky), set()
    for seed in map(str, range(20)):
        events = begin(extension, seed=seed).seat("ann").submit(Shout("ada")).events
        assert bool(every("prevented", events)) == (the("rolled", events).total < 15)
        outcomes.add(len(events))
    assert outcomes == {1, 2}


def test_an_answer_may_use_what_the_mover_cannot_see_and_the_move_is_then_final():
    class Ambush(Extension):
        name = "ambush"

        @answer
        def spring(self, host, event: Moved):
            host.say("The lurker stirs.", "lurker")
            if event.path[-1] == (2, 0, 0):
                host.submit(Reveal("lurker"))
                host.say("The lurker leaps out.", "lurker")

    ann = begin(Ambush, creatures=(ADA, LURKER)).seat("ann")
    ann.submit(Act("ada", "walk"))
    assert kinds(ann.submit(Move("ada", [(1, 0)])).events) == ["moved"]
    refused(ann, Undo(), "forbidden")
    assert ann.preview(Move("ada", [(2, 0)])).cost == 1
    assert the("narrated", ann.submit(Move("ada", [(2, 0)])).events).text == "The lurker leaps out."


def test_words_about_a_hidden_creature_stay_with_those_who_see_it():
    game = begin(creatures=(LURKER, ADA))
    game.submit(Batch((Attack("lurker", "ada"), Damage("lurker", 10))))
    assert "lurker" not in repr(list(game.seat("ann").commits()))
    assert "lurker dies." in told(game)


def test_a_command_that_is_refused_within_a_rule_leaves_no_trace():
    def tries(host, command):
        with pytest.raises(Refused):
            host.submit(Batch((Damage("orc", 3), Remove("nobody"))))
        host.say(f"{host.state.creatures['orc'].damage}")

    events = begin(shouting(tries)).submit(Shout("ada")).events
    assert kinds(events) == ["extended", "narrated"] and events[1].text == "0"


UNTRACED = pytest.mark.skipif(bool(sys.gettrace()), reason="traced")


def spin(host, command):
    while True:
        pass


def spin_in_place(host, command):
    while True: pass  # noqa: E701  # fmt: skip


def insist(host, command):
    while True:
        try:
            host.submit(Remove("nobody"))
        except Exception:
            continue


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda host, command: host.submit(Damage("orc", 1)) and {}["secret"], "KeyError: 'secret'"),
        (lambda host, command: host.submit(Shout("ada")), "more than 20 deep"),
        (lambda host, command: host.submit(Undo()), "cannot undo"),
        (lambda host, command: host.roll("lots"), "is not a roll"),
        (lambda host, command: sys.exit(), "SystemExit"),
        (insist, "more than 2,000 commands"),
        pytest.param(spin, "1,000,000 lines", marks=UNTRACED),
        pytest.param(spin_in_place, "1,000,000 lines", marks=UNTRACED),
    ],
)
def test_a_fault_changes_nothing_and_is_named_only_to_the_host(body, words):
    game, tracer = begin(shouting(body)), sys.gettrace()
    message = refused(game, Shout("ada"), "extension_failed").message
    assert message.startswith("The extension 'shouting' failed in shout: ") and words in message
    hidden = refused(game.seat("ann"), Shout("ada"), "extension_failed")
    assert (hidden.message, hidden.__cause__) == (
        "The game's own rules failed, and nothing has changed.",
        None,
    )
    assert sys.gettrace() is tracer
    assert game.submit(EndTurn("ada")).version == 1


def test_answers_without_end_and_vetoes_that_act_are_faults():
    class Echo(Extension):
        name = "echo"

        @answer
        def again(self, host, event: Noted):
            host.submit(Note("again"))

        @veto
        def meddle(self, host, command: EndTurn):
            host.submit(Damage("orc", 1))

    game = begin(Echo)
    assert "more than 2,000" in refused(game, Note("once", binding=True), "extension_failed").message
    assert "Only a rule or an answer" in refused(game, EndTurn("ada"), "extension_failed").message


class Untagged(Choice):
    pass


def declaring(kind, name="mine"):
    def method(self, host, command: kind):
        pass

    return type("Mine", (Extension,), {"name": name, "method": rule(method)})


@pytest.mark.parametrize(
    ("extensions", "words"),
    [
        ([Combat()], "Give the class itself"),
        ([Extension], "needs a `name`"),
        ([Combat, declaring(Shout, "combat")], "the same name"),
        ([Combat, declaring(Attack)], "'attack' already has a rule"),
        ([declaring(Move)], "'move' already has a rule"),
        ([declaring(Untagged)], "Give Untagged a tag"),
        ([declaring(Moved)], "the command's class as annotation"),
    ],
)
def test_a_mistake_in_an_extension_is_found_as_the_scenario_is_made(extensions, words):
    with pytest.raises(BadInput, match=words):
        begin(*extensions)


def test_a_rule_reads_and_changes_data_that_its_sender_cannot_see():
    def wound(host, command):
        hp = host.state.creatures["orc"].data["hp"]
        host.submit(SetData({"hp": hp - host.roll("1d6", secret=True)}, "orc"))

    game = begin(shouting(wound), creatures=(ADA, foe("orc", 1, 0, data={"hp": 7345})))
    ann = game.seat("ann")
    assert Shout("ada") in ann.legal()
    assert ann.submit(Shout("ada")).events == ()
    assert game.state.creatures["orc"].data["hp"] == 7345 - the("rolled", next(game.commits()).events).total


def test_an_answer_can_rule_on_a_seats_reaction_so_that_the_move_goes_on():
    class Counter(Extension):
        name = "counter"

        @answer
        def strike(self, host, event: RulingRequested):
            host.submit(Resolve(event.who, damage=host.roll("1d6")))

    game = begin(Counter, creatures=(ADA, foe("orc", 1, 0, controller="bo")))
    game.submit(Batch((Act("ada", "walk"), Move("ada", [(0, 1)]))))
    report = game.seat("bo").submit(React("orc", take=True))
    assert the("damaged", report.events).amount == the("rolled", report.events).total
    assert (game.state.phase, game.state.creatures["ada"].at) == ("moving", (0, 1, 0))
