"""Finding extensions: in a file or module that the host names, or among installed packages.

A log, a scenario or a request only ever picks from these by name. None of them can make anything be imported.
"""

import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from zlib import crc32

from ..core import BadInput, Extension
from ..core.toolkit import ExtensionClasses, extensions_by_name, no_such


def import_extensions(source: str) -> list[type[Extension]]:
    """Those that `FILE.py` or `MODULE` defines, or the one that `FILE.py:Class` or `MODULE:Class` names."""
    place, colon, name = source.rpartition(":")
    if not (colon and name.isidentifier()):
        place, name = source, ""
    try:
        module = _module_at(Path(place).resolve()) if place.endswith(".py") else import_module(place)
    except Exception as error:  # The host's code may raise anything.
        raise BadInput(f"{place} cannot be imported: {type(error).__name__}: {error}") from error
    classes = {key: kind for key, kind in vars(module).items() if _is_extension(kind)}
    if name and name not in classes:
        raise BadInput(f"{place}: {no_such('extension class', name, classes)}")
    own = [kind for kind in classes.values() if kind.__module__ == module.__name__ and hasattr(kind, "name")]
    if not (name or own):
        raise BadInput(f"{place} defines no subclass of Extension that has a `name`.")
    return [classes[name]] if name else own


def _is_extension(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Extension) and kind is not Extension


@cache
def _module_at(path: Path) -> ModuleType:
    """It gets a name of its own, so that a file called `random.py` takes the place of nothing."""
    spec = spec_from_file_location(f"{path.stem}_{crc32(bytes(path)):08x}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def installed_extensions() -> tuple[type[Extension], ...]:
    """Those that other packages offer, in the entry point group `footfall.extensions`."""
    from importlib.metadata import entry_points  # Slow to import, and few games need it.

    return tuple(
        kind for entry in entry_points(group="footfall.extensions") for kind in import_extensions(entry.value)
    )


def extensions_for(names: Iterable[str], given: ExtensionClasses = ()) -> dict[str, type[Extension]]:
    """The given ones by name, with the installed ones if a name is not among them."""
    known = extensions_by_name(given)
    return known if known.keys() >= set(names) else extensions_by_name(installed_extensions()) | known


def named_extensions(names: Iterable[str], given: ExtensionClasses = ()) -> list[type[Extension]]:
    """Each of those that a scenario names."""
    known = extensions_for(names := list(names), given)
    if absent := [name for name in names if name not in known]:
        raise BadInput(f"extensions: {no_such('extension', absent[0], known)} Give it, or install it.")
    return [known[name] for name in names]
