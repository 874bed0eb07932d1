"""Fine-tunes FLAN-T5 as the paper does, on a CPU or, under `accelerate launch`, on one or many GPUs."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import Accelerator
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from agent_tools.context import Request
from agent_tools.errors import InputError, cause_of
from agent_tools.resolve.encodings import Encoding, model_input
from agent_tools.resolve.seq2seq import FORMAT_VERSION, MAX_TOKENS, answer_text, input_ids
from agent_tools.training.batch import Batch
from agent_tools.training.loop import drawn, prepared, rate_share, reporter
from agent_tools.training.objective import half_precision
from agent_tools.training.recipe import Recipe
from agent_tools.training.resuming import Checkpoint, resumable
from agent_tools.training.sources import drawing
from agent_tools.training.written import Case

Pair = tuple[list[int], list[int]]


def _pair(case: Case, encoding: Encoding, tokenizer: Any, rng: Random) -> Pair:
    text, ids = model_input(Request.model_validate(case), encoding, rng)
    numbers = [ids.index(str(id_)) + 1 for id_ in case["answer"]]
    return input_ids(tokenizer, text), tokenizer(answer_text(numbers, case.get("ambiguous", False))).input_ids


def _batches(pairs: list[Pair]) -> list[Batch]:
    """Pairs of like length share a batch, which keeps padding low. On a GPU, fewer batches matter more."""
    spread = 4 if torch.cuda.is_available() else 1.3
    groups: list[list[Pair]] = []
    for pair in sorted(pairs, key=lambda pair: -len(pair[0])):
        if not groups or len(pair[0]) * spread < len(groups[-1][0][0]):
            groups.append([])
        groups[-1].append(pair)

    def padded(rows: list[list[int]], value: int) -> torch.Tensor:
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, value)

    inputs = [padded([source for source, _ in group], 0) for group in groups]
    labels = [padded([target for _, target in group], -100) for group in groups]
    return [{"input_ids": x, "attention_mask": x != 0, "labels": y} for x, y in zip(inputs, labels, strict=True)]


def train_seq2seq(recipe: Recipe, encoding: Encoding, out: Path) -> None:
    """Write a folder that `Seq2SeqResolver` loads. Each process takes its own cases at each step."""
    accelerator, start = Accelerator(), recipe.start or "google/flan-t5-small"
    draw, report = drawing(recipe.sources(calls=False)), reporter(recipe.steps)
    try:
        tokenizer = AutoTokenizer.from_pretrained(start)
        model = AutoModelForSeq2SeqLM.from_pretrained(start, dropout_rate=recipe.dropout)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"--start: {start} is not a T5 model ({cause_of(error)})") from None
    # cuDNN plans its attention anew for each shape, and no two batches here have the same.
    torch.backends.cuda.enable_cudnn_sdp(False)
    model.config.refgate = {"format_version": FORMAT_VERSION, **asdict(encoding)}

    def make(step: int) -> list[Batch]:
        rng = Random(f"{recipe.seed}/{step}/{accelerator.process_index}")

        def readable() -> Pair:
            while len((pair := _pair(draw(rng), encoding, tokenizer, rng))[0]) > MAX_TOKENS:
                pass
            return pair

        return _batches(drawn(readable, lambda pair: len(pair[0]), recipe.tokens))

    with resumable(out, asdict(recipe) | asdict(encoding), owner=accelerator.is_main_process) as state:
        optimiser = torch.optim.AdamW(model.to(accelerator.device).parameters(), fused=True)
        checkpoint = Checkpoint(state, model, optimiser)
        left = range(checkpoint.restore() + 1, recipe.steps + 1)
        shared, stepper = accelerator.prepare(model.train(), optimiser)
        for step, batches in zip(left, prepared(make, left, accelerator.num_processes), strict=True):
            count, mean = sum(len(batch["labels"]) for batch in batches), 0.0
            for batch in batches:
                with nullcontext() if batch is batches[-1] else accelerator.no_sync(shared):
                    with half_precision(accelerator.device):
                        inputs = {name: tensor.to(accelerator.device) for name, tensor in batch.items()}
                        loss = shared(**inputs).loss * len(batch["labels"]) / count
                    accelerator.backward(loss)
                mean += loss.item()
            optimiser.param_groups[0]["lr"] = recipe.rate * rate_share(step, recipe.steps)
            accelerator.clip_grad_norm_(model.parameters(), 1.0)
            stepper.step()
            stepper.zero_grad()
            if accelerator.is_main_process:
                report(step, mean)
                checkpoint.save(step)
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:
            model.save_pretrained(out)
            tokenizer.save_pretrained(out)
            print(f"Wrote {out}")
