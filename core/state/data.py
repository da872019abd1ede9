"""The host's own data: JSON that is patched in part, shared between states, and shown by audience."""

from functools import cached_property
from typing import Any, NoReturn, get_args

from msgspec import Struct

from ...events import Audience, Json

AUDIENCES: tuple[Audience, ...] = get_args(Audience)
"""From the narrowest to the widest."""
GAME = ""
"""The owner of the game's own data, since no creature has this id."""


def _read_only(*_: object, **__: object) -> NoReturn:
    raise TypeError("A game's data is read-only: change it with the command `set`.")


class Table(dict[str, Any]):
    """A dictionary that cannot be changed, and so is handed out as it is. A `deepcopy` of it is plain."""

    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _read_only

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Items(list[Any]):
    """The same for a list."""

    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _read_only
    append = clear = extend = insert = pop = remove = reverse = sort = _read_only

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def frozen(value: Any) -> Any:
    if type(value) is dict:
        return Table({key: frozen(item) for key, item in value.items()})
    return Items(map(frozen, value)) if type(value) in (list, tuple) else value


def merged(old: Any, patch: Any) -> Any:
    """A JSON merge patch (RFC 7386). Only the tables that it names are copied."""
    if not isinstance(patch, dict):
        return frozen(patch)
    new = Table(old if isinstance(old, dict) else ())
    for key, change in patch.items():
        if change is None:
            dict.pop(new, key, None)
        else:
            dict.__setitem__(new, key, merged(new.get(key), change))
    return new


def size(value: Any, within: Any = None) -> int:
    """Its values and their characters; with a patch, only those that the patch names."""
    if isinstance(value, dict):
        named = within if isinstance(within, dict) else dict.fromkeys(value)
        return 1 + sum(len(key) + size(value[key], part) for key, part in named.items() if key in value)
    return 1 + (sum(map(size, value)) if isinstance(value, list) else len(value) if type(value) is str else 0)


class Data(Struct, frozen=True, dict=True):
    """What one creature or the game holds, with a table for each audience."""

    tables: dict[Audience, Any] = {}
    size: int = 0

    def __post_init__(self) -> None:
        self.tables.update({audience: frozen(table) for audience, table in self.tables.items()})

    @cached_property
    def whole(self) -> Table:
        whole = Table()
        for audience in reversed(AUDIENCES):
            dict.update(whole, self.tables.get(audience, ()))
        return whole

    @cached_property
    def views(self) -> dict[Audience, "Data"]:
        """What a member of each audience sees: its own keys, and those of every wider one."""
        return {
            member: Data({wider: self.tables[wider] for wider in AUDIENCES[n:] if wider in self.tables})
            for n, member in enumerate(AUDIENCES)
        }

    def audience(self, key: str) -> Audience | None:
        return next((audience for audience, table in self.tables.items() if key in table), None)

    def patched(self, patch: Json, seen_by: dict[str, Audience]) -> "Data":
        """Each key of `seen_by` takes its part of the patch, if there is one, and goes to that audience."""
        touched = {audience for key, given in seen_by.items() for audience in (given, self.audience(key))}
        tables = {
            audience: Table(self.tables.get(audience, ())) for audience in AUDIENCES if audience in touched
        }
        total = self.size
        for key, audience in seen_by.items():
            old = new = dict.pop(tables[self.audience(key) or audience], key, None)
            if key in patch:
                new = None if patch[key] is None else merged(old, patch[key])
                total += _entry_size(key, new, patch[key]) - _entry_size(key, old, patch[key])
            if new is not None:
                dict.__setitem__(tables[audience], key, new)
        return Data({audience: table for audience, table in (self.tables | tables).items() if table}, total)


def _entry_size(key: str, value: Any, patch: Any) -> int:
    return 0 if value is None else len(key) + size(value, patch)


NO_DATA = Data()
