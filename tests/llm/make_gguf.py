"""Write SmolLM2 or SmolLM3 as a GGUF file for llama.cpp: `python tests/llm/make_gguf.py MODEL FILE`."""

import json
import sys
from pathlib import Path

import gguf
import torch
from huggingface_hub import snapshot_download
from safetensors import safe_open


def _add_tokenizer(writer, folder, config):
    stored = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    added = {token["id"]: token for token in stored["added_tokens"]}
    tokens = {n: text for text, n in stored["model"]["vocab"].items()} | {n: t["content"] for n, t in added.items()}
    kinds = {n: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for n, t in added.items()}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm" if config["model_type"] == "llama" else "smaug-bpe")
    writer.add_token_list([tokens[n] for n in range(len(tokens))])
    writer.add_token_types([kinds.get(n, gguf.TokenType.NORMAL) for n in range(len(tokens))])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in stored["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = folder / "chat_template.jinja"
    settings = json.loads((folder / "tokenizer_config.json").read_text("utf-8"))
    writer.add_chat_template(template.read_text("utf-8") if template.exists() else settings["chat_template"])


def make_gguf(model, path):
    folder = Path(snapshot_download(model, allow_patterns=["config.json", "token*.json", "*.safetensors", "*.jinja"]))
    config = json.loads((folder / "config.json").read_text("utf-8"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, config["model_type"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, "pt") as tensors:
            for name in tensors.keys():  # noqa: SIM118
                tensor = tensors.get_tensor(name)
                if count := heads.get(name.split(".")[-2]):
                    # transformers rotates a head's two halves, and llama.cpp its adjacent pairs.
                    tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).transpose(1, 2).reshape(tensor.shape)
                tensor = tensor.to(torch.float32 if tensor.ndim == 1 else torch.float16)
                writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), tensor.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    make_gguf(*sys.argv[1:])
