import pytest
from games import creature, foe, grid, picture, play, refused, start, where

from footfall.core import Act, Damage, EndTurn, Move, Note, React, Redo, Trap, Undo

ADA, ORC = creature("ada", 0, 0, controller="ann"), foe("orc", 9, 9, controller="bob")
WALK, EAST = Act("ada", "walk"), Move("ada", [(1, 0)])


def test_undo_and_redo_walk_back_and_forth_across_turns_and_erase_nothing():
    game = start(ADA, ORC)
    seen = [picture(game)]
    for command in WALK, EAST, EndTurn("ada"), Act("orc", "run"):
        game.submit(command)
        seen.append(picture(game))
    for earlier in seen[-2::-1]:
        game.submit(Undo())
        assert picture(game) == earlier
    refused(game, Undo(), "nothing_to_undo")
    for later in seen[1:]:
        game.submit(Redo())
        assert picture(game) == later
    refused(game, Redo(), "nothing_to_redo")
    assert game.version == len(list(game.commits())) == 12


def test_a_new_command_ends_the_chance_to_redo():
    game = start(ADA)
    play(game, WALK, Undo(), Act("ada", "run"))
    refused(game, Redo(), "nothing_to_redo")
    game.submit(Undo())
    refused(game, Undo(), "nothing_to_undo")


def test_undo_to_the_turn_goes_to_its_start_and_from_there_to_the_one_before():
    game = start(ADA, ORC)
    play(game, WALK, EAST, EndTurn("ada"), Act("orc", "walk"), Move("orc", [(8, 8)]))
    assert game.submit(Undo("turn")).restores == 3
    assert game.submit(Undo("turn")).restores == 0
    play(game, Redo(), Redo())
    assert where(game, "orc") == (8, 8, 0)


def test_undo_reaches_back_through_a_long_game():
    game = start(ADA)
    play(game, *[Damage("ada", 1)] * 300)
    for damage in range(299, -1, -1):
        game.submit(Undo())
        assert game.state.creatures["ada"].damage == damage


def test_undo_reopens_a_reaction_window():
    game = start(ADA, foe("orc", 0, 1))
    play(game, WALK, EAST, React("orc", True), Undo())
    assert (game.state.awaiting, game.state.creatures["orc"].pools["reactions"]) == (("orc",), 1)


def test_a_seat_undoes_its_own_commands_of_this_turn_and_redoes_its_own_undo():
    game = start(ADA, ORC)
    ann, bob = game.seat("ann"), game.seat("bob")
    play(ann, WALK, EAST)
    refused(bob, Undo(), "forbidden")
    assert ann.can_undo("turn")
    ann.submit(Undo("turn"))
    refused(bob, Redo(), "forbidden")
    ann.submit(Redo())
    assert where(game, "ada") == (1, 0, 0)
    game.submit(Undo())
    refused(ann, Redo(), "forbidden")


@pytest.mark.parametrize(
    ("others", "trap", "last", "reason"),
    [
        ([], [], EndTurn("ada"), "turn"),
        ([], [Trap((1, 0))], EAST, "trap"),
        ([], [Trap((1, 0), damage="1d4")], EAST, "dice"),
        ([foe("lurker", 1, 0, hidden=True)], [], EAST, "revealed"),
    ],
)
def test_a_seat_cannot_undo_what_ended_rolled_sprang_or_revealed(others, trap, last, reason):
    game = start(ADA, *others, map=grid("...", traps=trap))
    ann = game.seat("ann")
    play(ann, WALK, last)
    assert reason in refused(ann, Undo(), "forbidden").message
    refused(ann, Undo("turn"), "forbidden")
    assert (ann.can_undo().allowed, game.can_undo().allowed) == (False, True)


def test_a_seat_cannot_undo_its_answer_to_a_reaction():
    game = start(ADA, foe("orc", 0, 1, controller="bob"))
    play(game, WALK, EAST)
    game.seat("bob").submit(React("orc", False))
    refused(game.seat("bob"), Undo(), "forbidden")


def test_a_seat_cannot_undo_past_a_command_of_the_hosts():
    game = start(ADA)
    ann = game.seat("ann")
    ann.submit(WALK)
    game.submit(Damage("ada", 1))
    ann.submit(EAST)
    refused(ann, Undo("turn"), "forbidden")
    ann.submit(Undo())
    refused(ann, Undo(), "forbidden")


def test_undo_and_redo_pass_over_a_mere_note_but_not_a_binding_one():
    game = start(ADA)
    ann = game.seat("ann")
    for command, phase in (WALK, "moving"), (Undo(), "ready"), (Redo(), "moving"):
        ann.submit(command)
        game.submit(Note("chatter"))
        assert game.state.phase == phase
    game.submit(Note("an arrow hits", binding=True))
    refused(ann, Undo(), "forbidden")
