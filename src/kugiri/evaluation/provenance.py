"""What lies beside an experiment's records: the commit, the packages and the machine that made them."""

import json
import os
import platform
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

from kugiri._core.sources import ROOT
from kugiri.evaluation.resampling import RESAMPLES

PACKAGES = (
    "kugiri numpy numba scipy pandas gensim torch spacy en_core_web_sm ginza sil-thot sacrebleu nltk transformers "
    "lemminflect"
)


def environment() -> dict[str, Any]:
    installed = {name: _version(name) for name in PACKAGES.split()}
    return {
        **_commit(),
        "resamples": RESAMPLES,
        "packages": {"python": platform.python_version(), **{name: v for name, v in installed.items() if v}},
        "hardware": {"processor": _processor(), "cores": os.cpu_count(), "system": platform.system()},
    }


def _commit() -> dict[str, Any]:
    """The commit that this code was checked out or installed from, and whether its code is as committed."""
    if not (ROOT / ".git").exists():
        origin = json.loads(metadata.distribution("kugiri").read_text("direct_url.json") or "{}")  # PEP 610
        commit = origin.get("vcs_info", {}).get("commit_id")
        return {"commit": commit, "clean": True if commit else None}

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True, check=True).stdout

    try:
        return {"commit": git("rev-parse", "HEAD").strip(), "clean": not git("status", "--porcelain", "src")}
    except (OSError, subprocess.CalledProcessError):
        return {"commit": None, "clean": None}


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _processor() -> str:
    description = Path("/proc/cpuinfo")
    lines = description.read_text().splitlines() if description.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor() or platform.machine()
