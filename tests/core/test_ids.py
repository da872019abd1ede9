"""Command ids make a retry safe, and `expect` makes a stale command harmless."""

from games import creature, refusal, refused, start

from footfall.core import Act, Damage, Encounter, EndTurn, MemoryStore, Move, Note, Undo

ADA, BO = creature("ada", 0, 0, controller="ann"), creature("bo", 5, 5, controller="bob")
WALK = Act("ada", "walk", id="one")


def test_a_command_sent_again_gets_its_first_answer_and_changes_nothing():
    game = start(ADA, BO)
    first = game.submit(WALK)
    game.submit(EndTurn("ada"))
    assert game.submit(WALK) == first
    assert game.version == 2


def test_an_id_outlives_an_undo_and_a_restart():
    game = start(ADA, store=(store := MemoryStore()))
    first = game.submit(WALK)
    game.submit(Undo())
    for copy in game, Encounter.load(store), game.fork():
        assert copy.submit(WALK) == first
        assert (copy.version, copy.state.phase) == (2, "ready")


def test_an_id_reused_for_another_command_is_a_conflict():
    game = start(ADA)
    game.submit(WALK)
    refused(game, EndTurn("ada", id="one"), "conflict")


def test_ids_are_per_seat():
    game = start(ADA, BO)
    game.seat("ann").submit(EndTurn("ada", id="1"))
    game.seat("bob").submit(EndTurn("bo", id="1"))
    assert game.submit(EndTurn("ada", id="1")).version == 3


def test_a_seats_retry_gets_the_same_bytes():
    ann = start(ADA).seat("ann")
    request = '{"do": "act", "who": "ada", "action": "walk", "id": "x", "expect": 0}'
    assert ann.handle(request) == ann.handle(request)
    assert ann.version == 1


def test_a_refusal_is_not_remembered():
    game, move = start(ADA), Move("ada", [(1, 0)], id="go")
    refused(game, move, "no_movement")
    game.submit(WALK)
    assert game.submit(move).version == 2


def test_an_id_used_in_a_fork_is_still_free_in_the_game_and_the_other_way_round():
    game = start(ADA)
    fork = game.fork()
    game.submit(WALK)
    assert fork.submit(EndTurn("ada", id="one")).command == EndTurn("ada", id="one")
    fork.submit(EndTurn("ada", id="two"))
    assert game.submit(Damage("ada", 1, id="two")).version == 2


def test_a_command_applies_only_to_the_version_that_it_expects():
    game = start(ADA)
    game.submit(Act("ada", "walk", expect=0))
    refused(game, EndTurn("ada", expect=0), "conflict")
    refused(game, EndTurn("ada", expect=2), "conflict")
    refused(game, Undo(expect=0), "conflict")


def test_a_mere_note_does_not_make_a_command_stale_but_a_binding_one_does():
    game = start(ADA)
    game.submit(Note("hello"))
    game.submit(Note("again"))
    assert game.submit(Act("ada", "walk", expect=0)).version == 3
    game.submit(Note("an arrow hits", binding=True))
    with refusal("conflict"):
        game.submit(EndTurn("ada", expect=3))
