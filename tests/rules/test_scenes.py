import pytest
from games import (
    creature,
    every,
    foe,
    grid,
    kinds,
    moving,
    picture,
    play,
    refused,
    scenario,
    start,
    the,
    where,
)

from footfall.adapters.stores import open_store
from footfall.core import (
    Act,
    Attach,
    BadInput,
    Change,
    Damage,
    Door,
    Effect,
    Encounter,
    EndTurn,
    Explore,
    Fight,
    Hide,
    Map,
    Move,
    Remove,
    Resolve,
    Reveal,
    Scene,
    SetData,
    SetDoor,
    StandingOrder,
    Stop,
    Teleport,
    Trap,
    Undo,
    audit,
)

ADA, BRAN = creature("ada", 0, 0, controller="ann"), creature("bran", 0, 1, controller="bo")
ORC = foe("orc", 1, 0, controller="cy")
BOOKS = "unbound", "acidquest", "norova", "eternus", "metanoia"


def exploring(*creatures, **more):
    game = start(*creatures, **more)
    game.submit(Explore())
    return game


def turns(game, number):
    return [the("turn_started", play(game, EndTurn(game.state.turn))).who for _ in range(number)]


# Exploring and fights


@pytest.mark.parametrize("rules", BOOKS)
def test_explorers_move_at_any_time_with_no_action_budget_or_reaction(rules):
    game = exploring(ADA, BRAN, ORC, rules=rules)
    for who, seat, to in ("bran", "bo", (15, 15)), ("ada", "ann", (15, 0)), ("bran", "bo", (0, 15)):
        assert (*to, 0) in game.seat(seat).reachable(who)
        assert game.seat(seat).route(who, to).affordable
        game.seat(seat).submit(Move(who, to=to))
        assert (where(game, who)[:2], game.state.phase, game.state.left) == (to, "ready", 0)
    assert (game.state.exploring, game.seat("ann").state.turn) == (True, "")
    assert Move("orc", ((2, 0, 0),)) in game.seat("cy").legal()
    refused(game, EndTurn("ada"), "not_your_turn")


def test_traps_and_zones_still_stop_an_explorer():
    game = exploring(ADA, map=grid("......", traps=(Trap((2, 0), hidden=True),)))
    game.submit(Effect("ward", area={"at": (4, 0)}, stops=True))
    game.seat("ann").submit(Move("ada", to=(3, 0)))
    assert (where(game, "ada"), game.state.phase) == ((2, 0, 0), "ready")
    play(game, Move("ada", to=(5, 0)), Resolve("ada", True))
    assert (where(game, "ada"), game.state.phase) == ((5, 0, 0), "ready")


def test_an_explorer_takes_only_actions_that_do_more_than_move_as_often_as_it_likes():
    game = exploring(ADA, map=grid(".4"))
    refused(game, Act("ada", "walk"), "action_unavailable")
    for z in range(1, 5):
        play(game, Act("ada", "climb", success=True), Move("ada", [(0, 0, z)]), Stop("ada"))
    assert where(game, "ada") == (0, 0, 4)


def test_an_explorers_teleport_is_no_longer_than_its_speed():
    game = exploring(creature("ada", 0, 0, speeds={"walk": 6, "teleport": 4}))
    refused(game, Teleport("ada", (5, 0)), "too_far")
    play(game, Teleport("ada", (4, 0)), Teleport("ada", (8, 0)))
    assert game.state.creatures["ada"].mode == "walk"


def test_an_explorer_may_take_back_move_after_move():
    ann = exploring(ADA).seat("ann")
    play(ann, *[Move("ada", to=(3, 3)), Undo()] * 3)
    assert where(ann, "ada") == (0, 0, 0)


def test_a_hidden_explorer_leaves_no_trace():
    game = exploring(ADA, foe("thief", 5, 5, hidden=True))
    before = picture(game.seat("ann"))
    game.submit(Move("thief", to=(9, 9)))
    assert (picture(game.seat("ann")), next(game.seat("ann").commits(1)).events) == (before, ())


def test_exploring_ends_what_was_going_on_and_a_fight_starts_afresh():
    game = moving(ADA, BRAN, ORC)
    play(game, Move("ada", [(0, 1), (0, 2)]), Explore())
    assert (game.state.phase, game.state.awaiting) == ("ready", ())
    refused(game, Fight(["orc", "ada"]), "invalid")
    game.submit(Fight(["orc", "bran", "ada"]))
    assert (game.state.round, game.state.turn, game.state.creatures["ada"].pools["seconds"]) == (2, "orc", 6)
    assert turns(game, 3) == ["bran", "ada", "orc"]


# Scenes


def test_those_who_come_to_a_new_scene_keep_what_they_had():
    game = start(creature("horse", 1, 0), ADA, BRAN, foe("orc", 9, 9))
    play(game, Attach("ada", "horse", "rider"), Damage("ada", 2), SetData({"hp": 5}, "ada"))
    play(
        game,
        Effect("haste", "ada", speed={"times": 2}),
        Effect("web", area={"at": (3, 3)}, tile={"difficult": True}),
    )
    before = picture(game)
    game.submit(Scene(grid("..2", "..."), {"horse": (2, 0), "bran": (0, 0)}))
    ada = game.state.creatures["ada"]
    assert (ada.at, ada.damage, ada.data, ada.speeds) == ((2, 0, 2), 2, {"hp": 5}, {"walk": 12})
    assert (game.state.order, list(game.state.effects)) == (("horse", "ada", "bran"), ["haste"])
    assert (game.board.rows, game.board.painted, game.board.scene) == (("..2", "..."), (), 1)
    game.submit(Undo())
    assert picture(game) == before


def test_the_turn_passes_if_its_creature_is_left_behind():
    game = moving(ORC, ADA, BRAN)
    game.submit(Scene(grid(".."), {"bran": (0, 0)}))
    assert (game.state.turn, game.state.phase) == ("bran", "ready")


def test_a_new_scene_keeps_its_secrets():
    game = start(ADA, foe("thief", 5, 5, hidden=True))
    game.submit(
        Scene(
            grid("....", traps=(Trap((1, 0), kind="needle", hidden=True),)), {"ada": (0, 0), "thief": (3, 0)}
        )
    )
    told = b"".join(game.seat("ann").handle(f'{{"ask": "{ask}"}}') for ask in ("commits", "board", "state"))
    assert (b"scene_changed" in told, b"needle" in told, b"thief" in told) == (True, False, False)


def test_a_later_scene_comes_back_from_a_snapshot(tmp_path):
    with open_store(tmp_path / "games.db") as store:
        game = Encounter.start(scenario(ADA), store)
        play(
            game,
            Scene(grid(".^."), {"ada": (0, 0)}),
            Effect("web", area={"at": (2, 0)}, tile={"difficult": True}),
        )
        turns(game, 130)
        assert picture(Encounter.load(store)) == picture(game)
        assert audit(store)


@pytest.mark.parametrize(
    ("scene", "code"),
    [
        (Scene(grid("..", "."), {"ada": (0, 0)}), "invalid"),
        (Scene(Map(), {"ada": (0, 0)}), "invalid"),
        (Scene(grid(".."), {}), "invalid"),
        (Scene(grid(".."), {"eda": (0, 0)}), "invalid"),
        (Scene(grid("#."), {"ada": (0, 0)}), "blocked"),
        (Scene(grid(".."), {"ada": (5, 0)}), "blocked"),
        (Scene(grid(".."), {"ada": (0, 0), "bran": (0, 0)}), "occupied"),
    ],
)
def test_a_scene_that_cannot_be_played_is_refused(scene, code):
    refused(start(ADA, BRAN), scene, code)


# Ambushers


def test_a_waiting_creature_comes_in_at_its_place_in_the_order():
    game = start(ADA, foe("lurker", 5, 5, waiting=True), BRAN)
    assert turns(game, 1) == ["bran"]
    game.submit(Change("lurker", waiting=False))
    assert turns(game, 3) == ["ada", "lurker", "bran"]


def test_a_creature_that_is_told_to_wait_gives_up_its_turn():
    game = moving(ADA, BRAN)
    game.submit(Change("ada", waiting=True))
    assert (game.state.turn, turns(game, 1)) == ("bran", ["bran"])
    refused(game, Change("bran", waiting=True), "invalid")
    refused(game, Remove("bran"), "invalid")
    with pytest.raises(BadInput, match="not waiting"):
        scenario(creature("ada", 0, 0, waiting=True))


def test_several_hidden_turns_in_a_row_look_like_one():
    game = start(ADA, *(foe(f"ghost{n}", 5, n, hidden=True) for n in range(3)), BRAN)
    turns(game, 4)
    events = [event for report in game.seat("ann").commits() for event in report.events]
    assert [event.who for event in every("turn_started", events)] == ["?", "bran"]


def test_a_hidden_creature_is_seen_by_those_that_it_is_known_to():
    game = start(ADA, BRAN, ORC, creature("rogue", 3, 3, controller="di"))

    def seen_by():
        return [seat for seat in ("ann", "bo", "cy", "di") if "rogue" in game.seat(seat).state.order]

    game.submit(Hide("rogue", known_to=["ann", "cy"]))
    assert seen_by() == ["ann", "cy", "di"]
    assert [game.seat(seat).state.creatures["rogue"].known_to for seat in ("ann", "di")] == [("ann",), ()]
    game.submit(Hide("rogue", known_to=["bo"]))
    assert seen_by() == ["bo", "di"]
    assert [kinds(next(game.seat(seat).commits(1)).events) for seat in ("ann", "bo", "di")] == [
        ["hidden"],
        ["revealed"],
        [],
    ]
    play(game, Reveal("rogue"), Hide("rogue"))
    assert seen_by() == ["di"]


# Standing orders


def test_a_standing_order_to_decline_answers_every_window_in_one_commit():
    game = moving(creature("ada", 0, 1, controller="ann"), ORC)
    game.seat("cy").submit(StandingOrder("orc", "decline"))
    assert len(game.preview(move := Move("ada", [(1, 1), (2, 1), (3, 1)])).provokes) == 3
    assert len(every("reaction_answered", play(game, move))) == 3
    assert (where(game, "ada"), game.state.phase) == ((3, 1, 0), "moving")


def test_a_standing_order_to_take_answers_an_open_window_and_waits_for_the_host():
    game = moving(ADA, ORC)
    play(game, Move("ada", [(0, 1)]), StandingOrder("orc", "take", by="cy"))
    assert [(ruling.who, ruling.target) for ruling in game.state.rulings] == [("orc", "ada")]
    game.submit(Resolve("orc", damage=2))
    assert where(game, "ada") == (0, 1, 0)


def test_a_standing_order_is_its_controllers_own():
    game = start(ADA, ORC)
    refused(game.seat("ann"), StandingOrder("orc", "decline"), "forbidden")
    game.seat("cy").submit(StandingOrder("orc", "take"))
    assert [game.seat(seat).state.creatures["orc"].standing_order for seat in ("cy", "ann")] == [
        "take",
        "ask",
    ]
    assert next(game.seat("ann").commits()).events == ()


def test_a_turns_own_move_goes_on_in_the_next_scene():
    game = start(creature("ada", 0, 0, walk=30), rules="srd5")
    play(game, Move("ada", [(1, 0)]), Scene(Map(size=(4, 4)), {"ada": (0, 0)}), Move("ada", [(1, 0)]))
    assert game.state.left == 20


@pytest.mark.parametrize("rules", [*BOOKS, "srd5", "pf2"])
def test_an_explorer_works_a_door_and_takes_other_actions_for_nothing(rules):
    game = start(ADA, map=grid("...", doors=(Door("gate", ((1, 0), (1, 1))),)), rules=rules)
    game.submit(Explore())
    assert kinds(game.seat("ann").submit(SetDoor("gate", True, "ada")).events) == ["door_set"]
    for _ in range(4):
        assert the("action_taken", play(game, Act("ada", "other", seconds=1 if rules == "unbound" else None)))


@pytest.mark.parametrize("interlude", [(), (Explore(),)])
@pytest.mark.parametrize(("edge", "turns_it_lasts"), [("start", 1), ("end", 2)])
def test_an_effect_waits_for_a_turn_that_a_new_fight_has_put_off(interlude, edge, turns_it_lasts):
    game = start(ADA, BRAN, ORC)
    play(game, Effect("ward", "ada", until={edge: "bran"}), *interlude, Fight(["orc", "bran", "ada"]))
    turns(game, turns_it_lasts - 1)
    assert list(game.state.effects) == ["ward"]
    turns(game, 1)
    assert not game.state.effects


@pytest.mark.parametrize("command", [Explore(), Fight()])
def test_an_effect_ends_with_a_turn_that_is_cut_short(command):
    game = start(ADA, BRAN)
    events = play(game, Effect("burst", "ada", speed={"times": 2}, until={"end": "ada"}), command)
    assert the("effect_ended", events).name == "burst"
