"""Timing side by side. Contenders take turns, so that a busy moment slows them alike."""

import gc
from statistics import median
from time import perf_counter

ROUNDS = 9


def seconds(action):
    gc.collect()
    start = perf_counter()
    action()
    return perf_counter() - start


def race(*contenders, rounds=ROUNDS):
    """Median seconds of each. A contender sets a round up, and returns the action to be timed."""
    samples = [[seconds(prepare()) for prepare in contenders] for _ in range(rounds)]
    return [median(column) for column in zip(*samples, strict=True)]


def duration(took):
    if took >= 1:
        return f"{took:.2f} s"
    return f"{took * 1e3:,.2f} ms" if took >= 1e-3 else f"{took * 1e6:,.1f} µs"


def heading(*columns):
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|", flush=True)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def versus(work, peer, ours, theirs):
    row(work, peer, duration(ours), duration(theirs), f"{theirs / ours:.{2 if theirs < 3 * ours else 1}f}×")


VERSUS = "work", "peer", "Footfall", "peer's time", "times faster"
