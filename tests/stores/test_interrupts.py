"""Ctrl+C may come between any two lines of a submit, and must leave the game playable from any thread."""

import signal
from contextlib import suppress
from random import Random
from threading import Thread

from stores.logs import played

from footfall.core import Encounter, Note, audit


def test_a_game_survives_interrupts_at_random_moments(store):
    game, rng, heard, armed = played(store, 0), Random(1), [], False
    game.subscribe(lambda commit: heard.append(commit.version))

    def interrupt(*_):
        if armed:
            raise KeyboardInterrupt

    usual = signal.signal(signal.SIGALRM, interrupt)
    try:
        for _ in range(300):
            with suppress(KeyboardInterrupt):
                try:
                    armed = True
                    signal.setitimer(signal.ITIMER_REAL, rng.uniform(1e-6, rng.choice([5e-5, 5e-4])))
                    game.submit(Note())
                finally:
                    armed = False
            other = Thread(target=game.submit, args=[Note()], daemon=True)
            other.start()
            other.join(30)
            assert not other.is_alive()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
    game.refresh()
    assert Encounter.load(store).version == game.version == heard[-1] >= 300
    assert heard == sorted(set(heard))
    assert audit(store)
