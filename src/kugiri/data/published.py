"""The papers' own figures, as `PAPER["senses"]["scws"]["local_sim"]`. In the SCWS lists, index n is iteration n."""

import tomllib
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_suffix(".toml")
PAPER: dict[str, Any] = tomllib.loads(FILE.read_text(encoding="utf-8"))
