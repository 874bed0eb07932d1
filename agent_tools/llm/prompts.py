"""The prompt files, and the hashes that tell one wording from another."""

import hashlib
import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from agent_tools.errors import InputError, file_errors


class Prompts:
    """The shipped prompts, each replaced by the file of the same name in `folder`, if it has one."""

    def __init__(self, folder: str | Path | None = None) -> None:
        shipped = (file for file in files("agent_tools.prompts").iterdir() if file.name.endswith(".txt"))
        self._templates = {file.name: Template(file.read_text("utf-8").strip()) for file in shipped}
        if folder is not None and not Path(folder).is_dir():
            raise InputError(f"prompts: {folder} is not a folder")
        for path in Path(folder).glob("*.txt") if folder is not None else ():
            if path.name not in self._templates:
                raise InputError(f"{path}: the prompts are {', '.join(sorted(self._templates))}")
            with file_errors(path):
                own = Template(path.read_text("utf-8-sig").strip())
            needed = self._templates[path.name].get_identifiers()
            if not own.is_valid() or set(own.get_identifiers()) != set(needed):
                fields = ", ".join(f"${name}" for name in needed) or "none"
                raise InputError(f"{path}: must have exactly these fields: {fields}. Write $$ for a dollar sign")
            self._templates[path.name] = own

    def __call__(self, name: str, **fields: str) -> str:
        return self._templates[f"{name}.txt"].substitute(fields)

    @property
    def fingerprint(self) -> str:
        texts = sorted((name, template.template) for name, template in self._templates.items())
        return digest(texts)[:8]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
