"""What happens off the grid: travel, rests, voyages, skill checks and challenges."""

from .values import Event, Number, Scalar, Value, Working


class Voyage(Value):
    """A departure that takes time to prepare. Without `seconds`, the host says when it is over."""

    scale: str
    means: str
    to: str
    seconds: int | None = None
    waited: int = 0
    distance: Number = 0
    unit: str = ""
    conditions: tuple[str, ...] = ()
    """What holds for the traveller until it arrives."""
    through_time: bool = False


class Challenge(Value):
    """It is won by so many `successes` before so many `failures`."""

    name: str
    successes: int
    failures: int
    dc: int | None = None
    passed: int = 0
    failed: int = 0


class Travelled(Event, tag="travelled"):
    """One leg for a whole party, which `who` leads."""

    who: str
    party: tuple[str, ...]
    scale: str
    distance: Number
    unit: str
    seconds: Number | None = None
    means: str | None = None
    pace: str | None = None
    activity: str | None = None
    to: str | None = None
    effects: dict[str, Scalar] = {}
    working: Working = ()


class JourneyCutShort(Event, tag="journey_cut_short"):
    """So many of the periods asked for are not travelled, because `who` has too little left in a pool."""

    who: str
    periods: int
    pool: str


class Rested(Event, tag="rested"):
    who: str


class Embarked(Event, tag="embarked"):
    who: str
    voyage: Voyage


class Waited(Event, tag="waited"):
    who: str
    seconds: int | None = None


class Arrived(Event, tag="arrived"):
    """The creature is in another `place`, `era` or `dimension`, and any voyage of its is over."""

    who: str
    place: str | None = None
    era: str | None = None
    dimension: str | None = None


class ParadoxCaused(Event, tag="paradox"):
    who: str


class Afflicted(Event, tag="afflicted"):
    """A condition that lasts until a rest."""

    who: str
    condition: str


class Checked(Event, tag="checked"):
    who: str
    skill: str
    dc: int
    total: int
    success: bool
    working: Working = ()


class ChallengeSet(Event, tag="challenge_set"):
    """A challenge has begun, or its tally has changed."""

    challenge: Challenge


class ChallengeEnded(Event, tag="challenge_ended"):
    name: str
    success: bool
