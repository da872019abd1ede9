"""A host's own rules, as it declares them: a subclass of `Extension`, with its methods marked."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from inspect import signature
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar, get_args, get_type_hints

from msgspec.structs import fields

from ...events import Event, limits
from ..commands import Command, Redo, Undo
from ..errors import BadInput
from ..rulebooks.catalogue import Amend, Recorded

if TYPE_CHECKING:
    from .host import Host

M = TypeVar("M", bound=Callable[[Any, "Host", Any], None])
_MARK = "_footfall_role"
BUILT_IN_COMMANDS = [str(kind.__struct_config__.tag) for kind in get_args(Recorded)]


def rule(method: M) -> M:
    """The method decides a command of the extension's own: the one that its last annotation names."""
    setattr(method, _MARK, "rule")
    return method


def veto(method: M) -> M:
    """The method may refuse the commands that its last annotation names. It only reads the game."""
    setattr(method, _MARK, "veto")
    return method


def answer(method: M) -> M:
    """The method answers the events that its last annotation names, in the same commit."""
    setattr(method, _MARK, "answer")
    return method


class Extension:
    """Subclass it, name it, and mark its methods. All games share one, so it keeps no state of its own."""

    name: ClassVar[str]
    revision: ClassVar[int] = 1
    """Raise it whenever a command could be decided differently, so that audit knows what it can judge."""

    def offers(self, host: "Host", who: str) -> Iterable[Command]:
        """What `legal` should try for a creature. By default, the commands that need at most a `target`."""
        for kind, aimed in _simple_commands(type(self)):  # type: ignore[arg-type]
            if aimed:
                yield from (kind(who=who, target=other) for other in host.state.order if other != who)
            else:
                yield kind(who=who)


class Handler(NamedTuple):
    """A marked method, and the commands or events that it is for."""

    role: str
    extension: str
    name: str
    call: Callable[["Host", Any], Any]
    kinds: tuple[type[Any], ...] = ()


@cache
def _handlers(kind: type[Extension]) -> list[Handler]:
    """In the order in which they are written, a base class's first."""
    extension, found = kind(), []
    for name in dict.fromkeys(name for base in reversed(kind.__mro__) for name in vars(base)):
        if role := getattr(getattr(kind, name, None), _MARK, None):
            method = getattr(extension, name)
            found.append(Handler(role, kind.name, name, method, _subjects(method, role)))
    return [*found, Handler("offers", kind.name, "offers", extension.offers)]


def _subjects(method: Any, role: str) -> tuple[type[Any], ...]:
    base, parameters = Event if role == "answer" else Command, list(signature(method).parameters)
    try:
        hint = get_type_hints(method).get(parameters[1]) if len(parameters) == 2 else None
    except NameError as error:
        raise BadInput(f"{method.__qualname__}: Its annotations cannot be read: {error}.") from None
    kinds: tuple[Any, ...] = get_args(hint) or (hint,)
    if not all(isinstance(kind, type) and issubclass(kind, base) for kind in kinds):
        noun = base.__name__.lower()
        raise BadInput(
            f"{method.__qualname__}: It takes (self, host, {noun}), with the {noun}'s class as annotation."
        )
    return kinds


@cache
def _simple_commands(extension: Any) -> list[tuple[Any, bool]]:
    """Those that a seat may send with only `who`, or `who` and `target`; and whether each has a target."""
    kinds = [kind for handler in _handlers(extension) if handler.role == "rule" for kind in handler.kinds]
    needs = {kind: {f.name for f in fields(kind) if f.required} for kind in kinds if kind.open_to_seats}
    return [(kind, "target" in names) for kind, names in needs.items() if names - {"target"} == {"who"}]


ExtensionClasses = Iterable[type[Extension]]


def extensions_by_name(classes: ExtensionClasses) -> dict[str, type[Extension]]:
    """Of two with one name, the later is taken."""
    return {_name_of(kind): kind for kind in classes}


def _name_of(kind: Any) -> str:
    if not (isinstance(kind, type) and issubclass(kind, Extension)):
        raise BadInput(f"extensions: {kind!r} is not a subclass of Extension. Give the class itself.")
    name = getattr(kind, "name", None)
    if not (isinstance(name, str) and 0 < len(name) <= limits.NAME and type(kind.revision) is int):
        raise BadInput(
            f"{kind.__name__} needs a `name` of 1 to {limits.NAME} characters, and a whole `revision`."
        )
    return name


class Extensions:
    """Those of one game together. Mistakes in them are found here, before any play."""

    def __init__(self, classes: tuple[type[Extension], ...]) -> None:
        self.classes = classes
        self.revisions = {name: kind.revision for name, kind in extensions_by_name(classes).items()}
        if len(self.revisions) < len(classes):
            raise BadInput("extensions: Two have the same name.")
        self._handlers = [handler for kind in classes for handler in _handlers(kind)]  # type: ignore[arg-type]
        self._found: dict[tuple[str, type], list[Handler]] = {}
        self.offers = [handler for handler in self._handlers if handler.role == "offers"]
        self.rules: dict[type[Command], Handler] = {}
        self.commands: dict[str, type[Command]] = {}
        """Their own commands, by `do`."""
        for handler in self._handlers:
            for kind in handler.kinds if handler.role == "rule" else ():
                self._add_rule(handler, kind)

    def _add_rule(self, handler: Handler, kind: type[Command]) -> None:
        do, place = kind.__struct_config__.tag, f"{handler.extension}.{handler.name}"
        if not isinstance(do, str) or do == kind.__name__:
            raise BadInput(f'{place}: Give {kind.__name__} a tag, such as tag="{kind.__name__.lower()}".')
        if do in BUILT_IN_COMMANDS or do in self.commands:
            raise BadInput(f"{place}: '{do}' already has a rule. Use another tag, or a veto or an answer.")
        self.commands[do], self.rules[kind] = kind, handler

    def handlers(self, role: str, kind: type) -> list[Handler]:
        """The vetoes of a kind of command, or the answers to a kind of event."""
        if (found := self._found.get((role, kind))) is None:
            found = self._found[role, kind] = list(self._find(role, kind))
        return found

    def _find(self, role: str, kind: type) -> Iterator[Handler]:
        """A veto of every `Command` spares corrections, or a game could be stuck for good."""
        by_name_only = kind in (Undo, Redo, Amend)
        for handler in self._handlers:
            if handler.role == role and (
                kind in handler.kinds if by_name_only else issubclass(kind, handler.kinds)
            ):
                yield handler


@lru_cache(maxsize=64)
def _combined(classes: tuple[type[Extension], ...]) -> Extensions:
    return Extensions(classes)


def combined(classes: ExtensionClasses) -> Extensions:
    extensions_by_name(classes := tuple(classes))  # What is not a class may not be hashable.
    return _combined(classes)  # type: ignore[arg-type]
