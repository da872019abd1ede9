"""What a host's own rules leave in the log, so that it can be read without them."""

from .values import Event


class Extended(Event, tag="extended"):
    """An extension has acted in this commit. It may have read secrets, so no seat may take that back."""

    extension: str


class Narrated(Event, tag="narrated"):
    """An extension's own words."""

    text: str
    secret: bool = False
    hidden: tuple[str, ...] = ()
    """The hidden creatures that they are about. Only a seat that sees them all is told."""


class Prevented(Event, tag="prevented"):
    """A seat's command has met a secret or a die that stops it. What it had done by then stands."""

    command: str
    who: str | None = None
    reason: str = ""
    """For the host alone."""
