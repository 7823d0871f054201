"""What the first release's notebooks call. `kugiri.display` has these now."""

from kugiri.display import absent, banner, provenance, say, table, verdicts

__all__ = ["absent", "banner", "provenance", "say", "table", "verdicts"]
