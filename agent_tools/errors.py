"""The errors that users see."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pydantic import BaseModel
    from pydantic_core import ErrorDetails

Model = TypeVar("Model", bound="BaseModel")


class InputError(ValueError):
    """Input that refgate cannot use. The message says where and why."""


class MissingExtraError(ImportError):
    """A feature needs packages that the base install leaves out."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an extra, so that a missing one names the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{error.name} is not installed. In a clone of refgate, run: pip install ".[{extra}]"'
        ) from error


@contextmanager
def file_errors(name: object, *also: type[Exception]) -> Iterator[None]:
    """Wrap the use of a file, so that a fault in it, or an error in `also`, is an `InputError` that names it."""
    faults: tuple[type[Exception], ...] = (OSError, *also)
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(f"{name}: not UTF-8 text; save it as UTF-8") from None
    except faults as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None


def check_version(name: object, found: object, expected: int) -> None:
    """Refuse something that was stored in another format version."""
    if found != expected:
        raise InputError(f"{name}: has format version {found!r}; this refgate reads {expected}")


def _cause(fault: "ErrorDetails") -> str:
    if fault["type"] == "model_type":
        return f"expected a dict, not {type(fault['input']).__name__}"
    return "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")


def validated(model: type[Model], data: Any, where: str = "") -> Model:
    """Build `model` from `data`, or raise an `InputError` that names the fields at fault, but not their values."""
    from pydantic import ValidationError

    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = []
        for fault in error.errors()[:3]:
            field = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"]).lstrip(".")
            faults.append(": ".join(filter(None, [field, _cause(fault)])))
        raise InputError(": ".join(filter(None, [where, "; ".join(faults)]))) from None


def cause_of(error: Exception) -> str:
    """An error on one short line, for a verdict's reason."""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
