"""The papers' own figures, as `PAPER["senses"]["scws"]["local_sim"]`. In the SCWS lists, index n is iteration n."""

import tomllib
from pathlib import Path
from typing import Any

PAPER: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
