"""A pickle is its game, and a seat's fork is a game that can be played, at any point of a random one."""

import pickle
from dataclasses import replace

from games import every
from properties.brawling import Brawling
from properties.playing import examples, in_every_book, played
from properties.scenarios import scenarios

from footfall.core import Encounter, MemoryStore, Undo, audit


@examples(1 / 2)
@in_every_book
def test_copies_of_random_games(book, data):
    game = Encounter.start(replace(data.draw(scenarios(book)), extensions=[Brawling]), seed="dice")
    twin = pickle.loads(pickle.dumps(game))
    for commit in played(data, game, 25):
        if commit.restores is None:
            assert twin.submit(commit.command).events == commit.events
            assert twin.state.key == game.state.key
        twin = pickle.loads(pickle.dumps(game))
        if (seen := game.seat("ann").state).order and any(not c.waiting for c in seen.creatures.values()):
            fork = game.seat("ann").fork("other dice")
            key = fork.state.key
            if "?" not in (seen.turn, seen.actor, *(ruling.target for ruling in seen.rulings)):
                assert key == seen.key
            if not seen.exploring:
                answers = (fork.submit(fork.default_command()) for _ in range(40))
                assert any(every("turn_started", answer.events) for answer in answers)
                fork.submit(Undo(game.version))
                assert fork.state.key == key
    game.fork().save_as(store := MemoryStore(), "saved")
    assert audit(store, rulebooks=[game.rulebook], extensions=[Brawling])
