import pytest
from games import creature, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import Act, EndTurn, Hide, Move, Note, Reorder, Reveal, Teleport, Trap, Undo

ADA, LURKER = creature("ada", 0, 0, controller="ann"), foe("lurker", 2, 0, hidden=True, controller="bob")
EAST = Move("ada", [(1, 0), (2, 0), (3, 0)])


def test_a_hidden_creature_is_known_only_to_the_host_and_its_own_seat():
    game = start(ADA, LURKER)
    assert game.state.order == game.seat("bob").state.order == ("ada", "lurker")
    assert game.seat("ann").state.order == game.spectator().state.order == ("ada",)


def test_walking_into_a_hidden_creature_stops_the_move_and_reveals_it():
    game = moving(ADA, LURKER)
    ann = game.seat("ann")
    assert ann.reachable("ada")[2, 0, 0] == 2
    assert ann.preview(EAST).cost == 3
    assert kinds(play(ann, EAST)) == ["moved", "revealed"]
    assert (where(ann, "ada"), where(ann, "lurker"), ann.state.left) == ((1, 0, 0), (2, 0, 0), 5)


def test_walking_onto_a_hidden_trap_stops_the_move_and_reveals_it():
    ann = moving(ADA, map=grid(".....", traps=[Trap((2, 0), hidden=True, repeat=True)])).seat("ann")
    assert ann.board.traps == ann.preview(EAST).traps == ()
    assert kinds(play(ann, EAST)) == ["moved", "trap_triggered"]
    assert (where(ann, "ada"), ann.board.traps) == ((2, 0, 0), (Trap((2, 0), repeat=True),))


def test_a_fall_that_is_turned_aside_by_a_hidden_creature_reveals_it():
    game = start(ADA, creature("pal", 2, 1), LURKER)
    assert kinds(play(game, Teleport("ada", (2, 1, 3)))) == ["teleported", "revealed", "fell"]


def test_a_hidden_commit_appears_empty_and_a_hidden_actor_anonymous():
    game = start(ADA, LURKER)
    ann = game.seat("ann")
    assert the("turn_started", play(ann, EndTurn("ada"))).who == "?"
    play(game, Act("lurker", "walk"), Move("lurker", [(3, 0)]))
    assert [report.events for report in ann.commits(1)] == [(), ()]
    assert (ann.state.turn, ann.state.phase, ann.state.left) == ("?", "ready", 0)
    assert "lurker" not in refused(ann, Act("ada", "walk"), "not_your_turn").message


def test_the_host_hides_and_reveals_creatures_and_traps():
    game = start(ADA, LURKER, map=grid("...^"))
    ann = game.seat("ann")
    play(game, Reveal("lurker"), Hide(at=(3, 0)))
    assert (ann.state.order, ann.board.traps, ann.board.rows) == (("ada", "lurker"), (), ("....",))
    play(game, Hide("lurker"), Reveal(at=(3, 0)))
    assert (ann.state.order, ann.board.traps) == (("ada",), (Trap((3, 0)),))


@pytest.mark.parametrize(
    "commands",
    [
        lambda game: [Note("thunder", binding=True), Undo()],
        lambda game: [Reorder(game.state.order)],
        lambda game: [Act("orc", "walk"), Move("orc", [(2, 0)])],
    ],
    ids=["an idle undo", "an idle reordering", "a square shared with it"],
)
def test_no_event_tells_a_seat_that_something_is_hidden(commands):
    orc = foe("orc", 3, 0)
    games = start(orc, ADA), start(orc, ADA, foe("lurker", 2, 0, hidden=True))
    for game in games:
        play(game, *commands(game))
    assert list(games[0].seat("ann").commits()) == list(games[1].seat("ann").commits())


def test_the_seed_and_hashes_never_leave_the_host():
    game = start(ADA, seed="open sesame")
    ann = game.seat("ann")
    requests = (
        '{"do": "end_turn", "who": "ada"}',
        '{"ask": "commits"}',
        '{"ask": "state"}',
        '{"ask": "board"}',
    )
    answers = b"".join(map(ann.handle, requests))
    assert answers.count(b'"ok":true') == 4
    assert b"sesame" not in answers
    assert game.hash.encode() not in answers
