"""A trained model's folder, and the ONNX sessions that run it."""

import hashlib
import json
import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from agent_tools.errors import InputError, check_version
from agent_tools.resolve.decoding import Doubles, softmax
from agent_tools.resolve.geometry import Floats
from agent_tools.resolve.reading import Reading
from agent_tools.resolve.tokens import Vocabulary, Window

SHIPPED = Path(__file__).parent / "weights"
FORMAT_VERSION = 1
PLAIN = "plain.npy"

# ONNX Runtime's official builds store a device id and upload usage events unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def read_config(folder: Path) -> dict[str, Any]:
    """The settings of the encoder in `folder`."""
    try:
        config: dict[str, Any] = json.loads((folder / "refgate.json").read_bytes())
        version = config["format_version"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not a folder that `refgate train` wrote: {error}") from None
    check_version(folder, version, FORMAT_VERSION)
    return config


class Model:
    """The encoder and its heads. Safe to share between threads."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        self.folder = folder
        self.config = read_config(folder)
        self.vocabulary = Vocabulary(folder)
        self._plain = np.load(folder / PLAIN) if (folder / PLAIN).exists() else None

        def session(name: str, count: int) -> Any:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = count
            options.enable_mem_pattern = False
            options.add_session_config_entry("session.force_spinning_stop", "1")
            # On a CPU, the fused residual and normalisation is slower than the two apart.
            return onnxruntime.InferenceSession(
                str(folder / name), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
            )

        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._encoder, self._head = session("encoder.onnx", threads or min(4, cores)), session("head.onnx", 1)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the weights do."""
        files = (self.folder / name for name in ("encoder.onnx", "head.onnx", PLAIN))
        return hashlib.sha256(b"".join(file.read_bytes() for file in files if file.exists())).hexdigest()[:16]

    def _encode(self, windows: Sequence[Window], output: str) -> Floats:
        """A row for the request, averaged over the windows, then a row for each item."""
        inputs = ({"tokens": w.tokens, "pool": w.pool, "features": w.features} for w in windows)
        found = [self._encoder.run([output], given)[0] for given in inputs]
        if len(found) > 1:
            return np.vstack([np.mean([rows[0] for rows in found], 0), *(rows[1:] for rows in found)])
        return np.asarray(found[0])

    def logits(self, reading: Reading) -> list[Doubles]:
        """The arguments of `decode`, at the fitted temperatures."""
        vectors = self._encode(reading.windows, "vectors")
        inputs = {
            "request": vectors[:1],
            "vectors": vectors[1:],
            "features": reading.features,
            "neighbours": reading.neighbours,
            "candidates": reading.candidates,
        }
        found = zip(self._head.run(None, inputs), self.config["temperatures"], strict=True)
        pick, *others = (logits.astype(np.float64) / temperature for logits, temperature in found)
        if self._plain is not None and reading.is_wordy:
            pick = (pick + reading.features[reading.candidates] @ self._plain) / 2
        return [pick, *others]

    def judge(self, windows: Sequence[Window]) -> list[Doubles]:
        """For a call's action, and then each of its arguments, the probability of each kind of verdict."""
        return [softmax(logits) for logits in self._encode(windows, "kinds").astype(np.float64)]


@lru_cache(maxsize=4)
def load_model(folder: Path = SHIPPED, threads: int | None = None) -> Model:
    """The model in `folder`, loaded once."""
    return Model(folder, threads)
