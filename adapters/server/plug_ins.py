"""The host's code that a server's games may need."""

from typing import NamedTuple, Self

from ...core import Extension, Rulebook
from ...core.toolkit import BUILT_IN, ExtensionClasses, Rulebooks, combined, extensions_by_name
from ..extensions import installed_extensions
from ..scenarios import installed_rulebooks


class PlugIns(NamedTuple):
    """Of two with one name, the later is used."""

    rulebooks: tuple[type[Rulebook], ...]
    extensions: tuple[type[Extension], ...]

    @classmethod
    def installed(cls) -> Self:
        return cls((*BUILT_IN, *installed_rulebooks()), installed_extensions())

    def adding(self, rulebooks: Rulebooks, extensions: ExtensionClasses) -> Self:
        by_name = extensions_by_name((*self.extensions, *extensions))
        for extension in by_name.values():
            combined([extension])  # A mistake in it is raised now, and not at some later request.
        return type(self)(tuple(dict.fromkeys((*self.rulebooks, *rulebooks))), tuple(by_name.values()))
