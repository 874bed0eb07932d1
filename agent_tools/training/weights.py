"""Moves weights between their three forms: a pretrained BERT, the trainable network and the int8 ONNX folder."""

import json
import logging
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from agent_tools.errors import InputError, cause_of
from agent_tools.resolve.features import FEATURES
from agent_tools.resolve.geometry import NEIGHBOURS
from agent_tools.resolve.model import FORMAT_VERSION, read_config
from agent_tools.training.network import Network

# The temperatures of a network whose own are not yet fitted.
UNSCALED = [1.0, 1.0, 1.0]
_BERT_PARTS = {
    "merge": "attention.output.dense",
    "attended": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "finished": "output.LayerNorm",
}


def from_pretrained(name: str, folder: Path) -> Network:
    """A network whose encoder is the BERT model `name`. That model's vocabulary is written to `folder`."""
    from transformers import AutoModel, AutoTokenizer

    try:
        bert = AutoModel.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--start: {name} is neither a trained folder nor a pretrained model ({cause_of(error)})"
        ) from None
    config, source = bert.config, bert.state_dict()
    if config.model_type != "bert":
        raise InputError(f"{name} is a {config.model_type} model; the encoder needs an uncased BERT, such as MiniLM")
    network = Network(config.vocab_size, config.hidden_size, config.num_hidden_layers, config.num_attention_heads)
    tables = {"words": "word", "places": "position", "sides": "token_type"}
    state = {f"{ours}.weight": source[f"embeddings.{theirs}_embeddings.weight"] for ours, theirs in tables.items()}
    for kind in ("weight", "bias"):
        state[f"embedded.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for n in range(config.num_hidden_layers):
            layer = f"encoder.layer.{n}"
            joined = [source[f"{layer}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            state[f"layers.{n}.attend.{kind}"] = torch.cat(joined).t()
            state |= {
                f"layers.{n}.{ours}.{kind}": source[f"{layer}.{theirs}.{kind}"].t()
                for ours, theirs in _BERT_PARTS.items()
            }
    network.encoder.load_state_dict(state, strict=False)
    pieces = AutoTokenizer.from_pretrained(name).get_vocab()
    (folder / "vocab.txt").write_text("\n".join([*sorted(pieces, key=pieces.get), ""]), "utf-8", newline="\n")
    return network


def from_folder(folder: Path) -> Network:
    """The network that an exported folder holds, with its weights brought back from int8."""
    network = Network(**read_config(folder)["shape"])
    for name, module in network.named_children():
        stored = {t.name: onnx.numpy_helper.to_array(t) for t in onnx.load(folder / f"{name}.onnx").graph.initializer}
        for key in [key.removesuffix("_quantized") for key in stored if key.endswith("_quantized")]:
            steps, zero, scale = (stored[f"{key}_{part}"] for part in ("quantized", "zero_point", "scale"))
            stored[key] = (steps.astype(np.float32) - zero) * scale
        module.load_state_dict({key: torch.tensor(stored[key]) for key in module.state_dict()})
    return network


def _export(module: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str], path: Path) -> None:
    axes = {name: {0: f"{name}_rows"} for name in inputs if name != "request"}
    if "pool" in axes:
        axes["pool"][1] = "tokens_rows"
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=20,
            do_constant_folding=False,
            dynamo=False,
        )


def to_folder(network: Network, folder: Path) -> None:
    """Write the weights and settings that `EncoderResolver` loads."""
    folder.mkdir(parents=True, exist_ok=True)
    width, features = network.shape["width"], torch.zeros(3, FEATURES)
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch) / "encoder.onnx"
        inputs = {"tokens": torch.zeros(9, 5, dtype=torch.long), "pool": torch.zeros(3, 9), "features": features}
        _export(network.encoder, inputs, ["vectors", "kinds"], exact)
        graph = onnx.load(exact).graph
        large = [
            n.name
            for n in graph.node
            if any(i == "words.weight" or (i.startswith("layers") and i.endswith("weight")) for i in n.input)
        ]
        logging.disable(logging.WARNING)
        try:
            # Seven-bit weights cannot overflow the 16-bit sums of x86 CPUs without VNNI.
            quantize_dynamic(exact, folder / "encoder.onnx", ["MatMul", "Gather"], True, True, nodes_to_quantize=large)
        finally:
            logging.disable(logging.NOTSET)
    inputs = {
        "request": torch.zeros(1, width),
        "vectors": torch.zeros(3, width),
        "features": features,
        "neighbours": torch.zeros(3, NEIGHBOURS, dtype=torch.long),
        "candidates": torch.arange(2),
    }
    _export(network.head, inputs, ["pick", "member", "modes"], folder / "head.onnx")
    write_config(network, folder, UNSCALED)


def write_config(network: Network, folder: Path, temperatures: list[float]) -> None:
    config = {"format_version": FORMAT_VERSION, "shape": network.shape, "temperatures": temperatures}
    (folder / "refgate.json").write_text(json.dumps(config, indent=1) + "\n")
