"""A result as a stored thing: its format version, what produced it, and its file."""

import json
import platform
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

from agent_tools.errors import InputError, check_version, file_errors

FORMAT_VERSION = 1
Result = dict[str, Any]


def versions(*also: str) -> dict[str, str]:
    """Of Python and of the packages that decide an answer; in a checkout, the commit too."""
    found = {name: version(name) for name in ("refgate", "numpy", "onnxruntime", *also)}
    found["python"] = platform.python_version()
    if ((root := Path(__file__).parents[1]) / ".git").exists():
        command = ["git", "--no-optional-locks", "-C", str(root)]
        try:
            found["commit"] = subprocess.check_output([*command, "rev-parse", "--short", "HEAD"], text=True).strip()
            found["commit"] += "-dirty" if subprocess.check_output([*command, "status", "--porcelain", "-uno"]) else ""
        except (OSError, subprocess.CalledProcessError):
            found["commit"] = "unknown"
    return found


def sets_of(result: Result) -> dict[str, Result]:
    """The result of each set by name, whether the run was of a folder or of one file."""
    return dict(result["sets"]) if "sets" in result else {result["name"]: result}


def save_text(path: Path, text: str) -> None:
    with file_errors(path):
        path.write_text(text, "utf-8", "backslashreplace")


def load_result(path: Path) -> Result:
    """A result that `refgate eval` wrote."""
    with file_errors(path):
        stored = path.read_bytes()
    try:
        result: Result = json.loads(stored)
        found = result["format_version"]
        whole = found != FORMAT_VERSION or all({"task", "data", "passed"} <= s.keys() for s in sets_of(result).values())
    except (ValueError, KeyError, TypeError, AttributeError):
        whole = False
    if not whole:
        raise InputError(f"{path}: is not a result of `refgate eval`")
    check_version(path, found, FORMAT_VERSION)
    return result
