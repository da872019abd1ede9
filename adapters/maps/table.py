"""A scenario's `[map]` table."""

from pathlib import Path

from msgspec.structs import asdict

from ...events.terrain import Map


class MapTable(Map):
    rows: tuple[str, ...] | str = ()  # type: ignore[assignment]

    def build(self, scenario: Path) -> Map:
        lines = self.rows.splitlines() if isinstance(self.rows, str) else self.rows
        return Map(**asdict(self) | {"rows": tuple(filter(None, map(str.strip, lines)))})
