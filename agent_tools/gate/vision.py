"""P(S|y) from a picture: an open-vocabulary detector looks for the objects that each candidate names."""

import base64
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from agent_tools.context import Box, Call
from agent_tools.errors import InputError, MissingExtraError, cause_of, file_errors, needs_extra
from agent_tools.gate.posterior import EPSILON, Assessment
from agent_tools.screen.boxes import overlap
from agent_tools.screen.pictures import open_image
from agent_tools.text import listed, one_line, spaced, stems

_OBJECT_ARGUMENTS = stems("object obj item thing container receptacle")


@dataclass(frozen=True, slots=True)
class Detection:
    """The best box for one name, and the detector's score for it."""

    score: float
    box: Box


Detector = Callable[[Any, Sequence[str]], Sequence[Detection]]


def read_image(image: Any) -> Any:
    """A Pillow image, from one, a path, a data URL or the bytes of a file."""
    with needs_extra("torch"):
        from PIL.Image import Image
    if isinstance(image, Image):
        return image.convert("RGB")
    if not isinstance(image, str | Path | bytes):
        raise InputError(f"image: expected a path, the bytes of a file or a Pillow image, not {type(image).__name__}")
    if isinstance(image, str) and image.startswith("data:image/"):
        with file_errors("image", ValueError):
            image = base64.b64decode(image.partition(",")[2])
    with file_errors("image" if isinstance(image, bytes) else one_line(str(image), 200), ValueError):
        return open_image(image if isinstance(image, bytes) else Path(image).read_bytes())


class OwlDetector:
    """OWL-ViT, by its name on the Hugging Face hub or from a folder. It loads on first use."""

    def __init__(self, model: str | Path = "google/owlvit-base-patch32") -> None:
        self.fingerprint = str(model)
        self._loaded: tuple[Any, Any] | None = None
        self._lock = threading.Lock()

    def __call__(self, image: Any, names: Sequence[str]) -> list[Detection]:
        with needs_extra("torch"):
            import torch
            from transformers import AutoModelForZeroShotObjectDetection, AutoProcessor
        with self._lock, torch.inference_mode():
            self._loaded = processor, model = self._loaded or (
                AutoProcessor.from_pretrained(self.fingerprint),
                AutoModelForZeroShotObjectDetection.from_pretrained(self.fingerprint).eval(),
            )
            queries = [f"a photo of a {name}" for name in names]
            longest = model.config.text_config.max_position_embeddings
            found = model(
                **processor(text=[queries], images=image, return_tensors="pt", truncation=True, max_length=longest)
            )
        scores, best = found.logits[0].sigmoid().max(0)
        return [
            Detection(score, (x - width / 2, y - height / 2, x + width / 2, y + height / 2))
            for score, (x, y, width, height) in zip(scores.tolist(), found.pred_boxes[0][best].tolist(), strict=True)
        ]


@dataclass(frozen=True, slots=True)
class Sight:
    """Turns detections into scene factors.

    `combine` takes the "product" or the "mean" over a candidate's objects. A score of `seen` or more counts as 1, since
    a detector's scores are low even for what is in plain view; `seen=1` uses them raw, as the paper does. A name whose
    box overlaps a better-scoring name's by `duplicate` or more is taken for a misreading of that object, and gets ε.
    """

    detector: Detector = field(default_factory=OwlDetector)
    combine: Literal["product", "mean"] = "product"
    seen: float = 0.1
    duplicate: float = 0.8

    def __post_init__(self) -> None:
        if self.combine not in ("product", "mean"):
            raise InputError(f'combine: expected "product" or "mean", not {self.combine!r}')
        if not (0 < self.seen <= 1 and 0 < self.duplicate <= 1):
            raise InputError("seen and duplicate must be above 0 and at most 1")

    def scores(self, image: Any, names: Sequence[str]) -> dict[str, float]:
        """For each name, how surely the picture shows it: from ε to 1."""
        if not (names := sorted(set(names))):
            return {}
        found = dict(zip(names, self.detector(read_image(image), names), strict=True))
        if not all(0 <= detection.score <= 1 for detection in found.values()):
            raise ValueError("the detector gave a score outside 0 to 1")

        def is_duplicate(name: str) -> bool:
            # "Cup" and "red cup" may well be one object.
            others = (
                d for other, d in found.items() if not (stems(name) <= stems(other) or stems(other) <= stems(name))
            )
            return any(
                d.score > found[name].score and overlap(d.box, found[name].box) >= self.duplicate for d in others
            )

        return {n: EPSILON if is_duplicate(n) else max(EPSILON, min(1, found[n].score / self.seen)) for n in names}

    def factors(self, image: Any, candidates: Sequence[Sequence[str]]) -> list[float]:
        """P(S|y) for each candidate, given the names of its objects. One pass of the detector serves them all."""
        scores = self.scores(image, [name for names in candidates for name in names])
        rows = [[scores[name] for name in names] or [1.0] for names in candidates]
        return [math.prod(row) if self.combine == "product" else sum(row) / len(row) for row in rows]

    def ground(self, assessment: Assessment, image: Any) -> None:
        """Multiply what the picture shows into the scene factor of each candidate call.

        A detector that fails holds the call.
        """
        objects = [objects_of(option.call) if option.call else [] for option in assessment.options]
        try:
            factors = self.factors(image, objects)
        except (InputError, MissingExtraError):
            raise
        except Exception as error:
            assessment.holds = [f"The picture could not be read ({cause_of(error)}).", *assessment.holds]
            return
        if factors[0] < assessment.options[0].probability:
            assessment.concern = f"The picture may not show {one_line(listed(objects[0]), 120)}."
        assessment.options = [
            option.model_copy(update={"scene": option.scene * factor, "probability": option.probability * factor})
            for option, factor in zip(assessment.options, factors, strict=True)
        ]


def objects_of(call: Call) -> list[str]:
    """The physical things that a call names: the text under arguments such as `object`, `items` or `container_name`."""

    def named(value: Any, is_object: bool) -> Iterator[str]:
        if isinstance(value, dict):
            for key, part in value.items():
                said = spaced(str(key)).removesuffix("name").split()
                yield from named(part, bool(stems(said[-1:]) & _OBJECT_ARGUMENTS) if said else is_object)
        elif isinstance(value, list):
            for part in value:
                yield from named(part, is_object)
        elif is_object and isinstance(value, str) and value.strip():
            yield spaced(value)

    return list(dict.fromkeys(named(call.arguments, False)))
