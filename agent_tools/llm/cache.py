"""Answers on disk, so that a rerun costs nothing and works offline."""

import logging
import uuid
from pathlib import Path

from agent_tools.errors import file_errors
from agent_tools.llm.questions import Answer


class DiskCache:
    """A file for each answer, named by a hash of its question. Failures are never kept."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        with file_errors(f"cache: {folder}"):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def get(self, key: str) -> Answer | None:
        try:
            answer = Answer.model_validate_json((self.folder / f"{key}.json").read_bytes())
        except (OSError, ValueError):
            return None
        return answer if answer.kind else None

    def put(self, key: str, answer: Answer) -> None:
        if answer.error:
            return
        draft = self.folder / f"{uuid.uuid4().hex}.tmp"
        try:
            draft.write_text(answer.model_dump_json(), "utf-8")
            draft.replace(self.folder / f"{key}.json")
        except (OSError, ValueError) as error:
            logging.getLogger("refgate").warning("An answer could not be cached (%s)", type(error).__name__)
