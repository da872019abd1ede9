import pytest
from games import creature, foe, grid, kinds, moving, picture, play, refused, start, the, where

from footfall import core
from footfall.core import (
    Act,
    Add,
    Change,
    EndTurn,
    Enter,
    Move,
    Note,
    Paint,
    Put,
    React,
    Remove,
    Reorder,
    Trap,
)

ADA, ORC, IMP = creature("ada", 1, 1, fly=8), foe("orc", 2, 1), foe("imp", 0, 1)
SOUTH = Move("ada", [(1, 2), (1, 3)])

PHASES = {
    "ready": [],
    "moving": [Act("ada", "walk")],
    "reaction": [Act("ada", "walk"), SOUTH],
    "ruling": [Act("ada", "walk"), Enter("ada", "orc")],
    "upkeep": [Put("ada", (1, 1, 2)), EndTurn("ada"), EndTurn("orc"), EndTurn("imp")],
}


def game_in(phase):
    game = start(ADA, ORC, IMP)
    play(game, *PHASES[phase])
    assert game.state.phase == phase
    return game


@pytest.mark.parametrize("phase", PHASES)
def test_removing_the_active_creature_passes_the_turn(phase):
    game = game_in(phase)
    game.submit(Remove("ada"))
    state = game.state
    assert (state.turn, state.phase, state.window, state.rulings) == ("orc", "ready", None, ())


def test_removing_the_last_in_the_order_on_its_turn_starts_a_round():
    game = start(ADA, ORC)
    play(game, EndTurn("ada"), Remove("orc"))
    assert (game.state.turn, game.state.round) == ("ada", 2)
    refused(game, Remove("ada"), "invalid")


@pytest.mark.parametrize("ending", [Remove("imp"), Change("imp", can_react=False)])
def test_the_path_resumes_once_the_last_awaited_creature_is_gone_or_unable(ending):
    game = game_in("reaction")
    play(game, React("orc", False), ending)
    assert (where(game, "ada"), game.state.awaiting) == ((1, 2, 0), ("orc",))


def test_removing_the_target_of_a_ruling_resumes_the_move():
    game = game_in("ruling")
    game.submit(Remove("orc"))
    assert (game.state.phase, game.state.left) == ("moving", 6)


def test_a_creature_that_is_removed_springs_nothing_on_its_way_out():
    game = start(creature("ada", 0, 0, fly=8), foe("orc", 3, 0), map=grid(".^.."))
    play(game, Act("ada", "walk", "fly"), Move("ada", [(1, 0)]), Remove("ada"))
    assert game.board.traps == (Trap((1, 0)),)


@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize(
    "change",
    [
        Add(creature("pal", 9, 9)),
        Remove("imp"),
        Put("orc", (9, 9)),
        Change("orc", side="party", speeds={"swim": 3}, stats={"body": 2}),
        Reorder(("ada", "imp", "orc")),
        Paint((5, 5), "#", to=(6, 7)),
        core.SetTrap(Trap((5, 5))),
        core.Damage("ada", 2),
    ],
    ids=lambda command: type(command).__name__,
)
def test_a_change_can_be_made_in_any_phase_and_undone(phase, change):
    game = game_in(phase)
    before = picture(game)
    game.submit(change)
    assert game.state.phase == phase
    assert picture(game) != before
    game.submit(core.Undo())
    assert picture(game) == before


def test_an_added_creature_joins_the_end_of_the_order():
    game = start(ADA, ORC)
    refused(game, Add(creature("orc", 9, 9)), "invalid")
    refused(game, Add(creature("pal", 1, 1)), "occupied")
    refused(game, Add(creature("pal", 9, 9, stats={"boddy": 1})), "invalid")
    game.submit(Add(creature("pal", 9, 9)))
    assert game.state.order == ("ada", "orc", "pal")


def test_a_new_order_names_everyone_once():
    refused(start(ADA, ORC, IMP), Reorder(("ada", "orc")), "invalid")


def test_a_change_of_speed_changes_what_is_left_of_an_open_move():
    game = moving(creature("ada", 0, 0), action="run")
    play(game, Move("ada", [(1, 0), (2, 0), (3, 0)]), Change("ada", speeds={"walk": 4}))
    assert game.state.left == 2 * 4 - 3
    game.submit(Change("ada", speeds={"walk": 1}))
    assert game.state.phase == "ready"


def test_a_creature_unable_to_move_loses_its_move_and_can_still_end_its_turn():
    game = moving(ADA, ORC)
    game.submit(Change("ada", can_move=False))
    refused(game, Act("ada", "step"), "action_unavailable")
    assert the("turn_started", play(game, EndTurn("ada"))).who == "orc"


def test_placing_a_creature_triggers_nothing():
    game = moving(creature("ada", 0, 0), foe("orc", 1, 0), map=grid("...^"))
    assert kinds(play(game, Put("ada", (3, 0)))) == ["placed"]
    refused(game, Put("orc", (2, 0, 3)), "no_footing")


def test_paint_changes_prices_at_once_but_only_in_its_own_game():
    game, other = moving(creature("ada", 0, 0)), moving(creature("ada", 0, 0))
    assert game.reachable("ada")[1, 0, 0] == 1
    game.submit(Paint((1, 0), ","))
    assert (game.reachable("ada")[1, 0, 0], other.reachable("ada")[1, 0, 0]) == (2, 1)


def test_paint_buries_nobody():
    game = start(ADA)
    refused(game, Paint((1, 1), "#"), "occupied")
    refused(game, Paint((99, 1), "#"), "invalid")
    refused(game, Change("ada", size=0), "invalid")


def test_a_note_is_kept_in_the_log_and_a_secret_one_only_for_the_host():
    game = start(ADA)
    before = picture(game)
    play(game, Note("Hit!", "attack", "ada", {"roll": 17}), Note("It lies.", secret=True))
    told, withheld = game.seat("ann").commits()
    assert (told.events[0].kind, told.events[0].data, withheld.events) == ("attack", {"roll": 17}, ())
    assert picture(game) == before
