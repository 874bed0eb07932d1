"""The most that a screen may hold."""

from agent_tools.errors import InputError

MAX_BYTES = 32_000_000
MAX_NODES = 50_000
MAX_JSON_VALUES = 3_000_000
MAX_DEPTH = 250
MAX_CHARACTERS = 2_000_000
MAX_PHRASE_CHARACTERS = 100_000
MAX_PIXELS = 50_000_000


class DumpError(InputError):
    """A fault in a dump, at a line if one is known. `read_screen` adds the dump's name."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def check_limit(count: float, limit: int, unit: str, line: int | None = None) -> None:
    if count > limit:
        raise DumpError(f"over the limit of {limit:,} {unit}", line)


def check_depth(depth: int, line: int | None = None) -> None:
    check_limit(depth, MAX_DEPTH, "levels of nesting", line)
