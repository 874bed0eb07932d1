import json
from types import SimpleNamespace

import numpy as np
import pytest

from agent_tools import InputError, resolve_reference
from agent_tools.resolve.decoding import Mode
from agent_tools.resolve.model import SHIPPED, load_model

torch = pytest.importorskip("torch")

from agent_tools.resolve.encodings import Encoding  # noqa: E402
from agent_tools.resolve.seq2seq import _Grammar  # noqa: E402
from agent_tools.training import run, weights  # noqa: E402
from agent_tools.training.batch import Reference, batched  # noqa: E402
from agent_tools.training.examples import example  # noqa: E402
from agent_tools.training.objective import forward  # noqa: E402
from agent_tools.training.plain import write_plain  # noqa: E402
from agent_tools.training.recipe import Recipe  # noqa: E402
from agent_tools.training.seq2seq import train_seq2seq  # noqa: E402
from agent_tools.training.validation import fit_temperatures  # noqa: E402

PARTS = [{"id": name, "type": "part", "text": name} for name in ("flange", "gasket", "spindle")]
JARGON = {"query": "order the zorp", "entities": PARTS, "answer": ["gasket"]}


def recipe(tmp_path, case=JARGON, **options):
    (tmp_path / "own.jsonl").write_text(json.dumps(case))
    defaults = {"data": None, "start": None, "steps": 12, "rate": 2e-4, "seed": 0}
    defaults |= {"tokens": 1800, "dropout": 0, "layers": None, "teachers": []}
    return Recipe([tmp_path / "own.jsonl"], **defaults | options)


def test_the_shipped_file_is_the_network_that_training_starts_from():
    model = load_model()
    found = example(JARGON | {"query": "the gasket"}, model.vocabulary)
    with torch.no_grad():
        exact = [output[0] for output in forward(weights.from_folder(SHIPPED), batched([found]))[:3]]
    for trained, shipped, temperature in zip(
        exact, model.logits(found.reading), model.config["temperatures"], strict=True
    ):
        assert np.allclose(trained.numpy(), shipped * temperature, atol=0.5)


def test_a_killed_run_goes_on_and_learns_the_users_word(tmp_path, monkeypatch, capsys):
    def killed_at_three(steps):
        def report(step, loss):
            if step == 3:
                raise KeyboardInterrupt

        return report

    out = tmp_path / "model"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("agent_tools.training.resuming._CHECKPOINT_SECONDS", 0)
        patch.setattr(run, "reporter", killed_at_three)
        run.train_encoder(recipe(tmp_path), out)
    with pytest.raises(InputError, match="other options"):
        run.train_encoder(recipe(tmp_path, seed=1), out)
    run.train_encoder(recipe(tmp_path), out)
    progress = capsys.readouterr().err
    assert "step 3/12" in progress
    assert "step 2/12" not in progress
    before, after = (resolve_reference("order the zorp", PARTS, resolver=folder) for folder in (None, out))
    assert before.probabilities["gasket"] < 0.5 < after.probabilities["gasket"]
    assert load_model(out).config["temperatures"] == load_model().config["temperatures"]
    with pytest.raises(InputError, match="not an empty folder"):
        run.train_encoder(recipe(tmp_path), out)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"answer": ["bolt"]}, "answer: no entity has the id 'bolt'"),
        ({"ambiguous": "false"}, "ambiguous: Input should be a valid boolean"),
        ({"messages": [{"role": "user", "content": "hello"}]}, 'the conversation goes under "history"'),
    ],
)
def test_a_faulty_case_is_named_before_anything_is_written(tmp_path, fault, message):
    with pytest.raises(InputError, match=f"line 1: {message}"):
        run.train_encoder(recipe(tmp_path, JARGON | fault), tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_a_temperature_brings_the_stated_chance_to_the_share_right():
    # Logits that are 2 ln 3 apart say 90%. Where 3 picks in 4 are right, the odds are 3, so the temperature is 2.
    logits = [np.array([2 * np.log(3), 0]), np.zeros(2), np.zeros(len(Mode))]
    examples = [Reference(None, [meant], Mode(1)) for meant in (0, 0, 0, 1)]
    pick, member, _ = fit_temperatures([examples], SimpleNamespace(logits=lambda reading: logits))
    assert (pick, member) == (pytest.approx(2, rel=0.03), 1)


@pytest.fixture(scope="module")
def tokenizer():
    from transformers import AutoTokenizer

    try:
        return AutoTokenizer.from_pretrained("google/flan-t5-small")
    except OSError:
        pytest.skip("google/flan-t5-small cannot be downloaded")


@pytest.mark.parametrize(("written", "expected"), [("", {"0", "1", "2", "3"}), ("0", {"</s>"}), ("2", {"and", "or", "</s>"}), ("2 or", {"1", "2", "3"}), ("2 or 3", {"or", "</s>"})])  # fmt: skip
def test_decoding_is_held_to_valid_answers(tokenizer, written, expected):
    so_far = torch.tensor([0, *tokenizer(written, add_special_tokens=False).input_ids])
    assert {tokenizer.decode([token]).strip() or "0" for token in _Grammar(tokenizer, 3)(0, so_far)} == expected


def test_the_papers_model_trains_and_loads(tmp_path, tokenizer):
    train_seq2seq(recipe(tmp_path, steps=1), Encoding("grab", tabs=False), tmp_path / "t5")
    found = resolve_reference("the gasket", PARTS, resolver=tmp_path / "t5")
    assert 0 < found.confidence <= 1
    assert json.loads((tmp_path / "t5/config.json").read_text())["refgate"]["screen"] == "grab"


def test_an_example_gets_the_same_logits_alone_and_in_a_batch(monkeypatch):
    monkeypatch.setattr("agent_tools.training.objective.has_half_precision", lambda device: False)
    network, vocabulary = weights.from_folder(SHIPPED), load_model().vocabulary
    many = [{"id": str(n), "text": f"spare part {n}", "box": [0, 9 * n, 50, 9 * n + 8]} for n in range(150)]
    said = [{"role": "user", "content": "order two gaskets"}]
    cases = [
        {"messages": said, "call": {"name": "order", "arguments": {"part": "gasket", "count": 2}}, "correct": True},
        JARGON,
        {"messages": said, "call": {"name": "cancel", "arguments": {}}, "correct": False},
        {"query": "the one under part 70", "entities": many, "answer": ["71"]},
    ]
    first, jargon, second, long = examples = [example(case, vocabulary) for case in cases]
    assert len(long.windows) > 1
    with torch.no_grad():
        together = forward(network, batched(examples))
        for n, (reference, call) in enumerate([(jargon, first), (long, second)]):
            alone = [*forward(network, batched([reference]))[:3], forward(network, batched([call])).kinds]
            for among, [own] in zip(together, alone, strict=True):
                assert torch.allclose(among[n, : len(own)], own, atol=1e-3)


def test_a_smaller_model_learns_from_its_teacher(tmp_path):
    with pytest.raises(InputError, match="--layers: expected 3 to"):
        run.train_encoder(recipe(tmp_path, layers=1), tmp_path / "small")
    run.train_encoder(recipe(tmp_path, layers=3, teachers=[SHIPPED], dropout=0.1, steps=20), tmp_path / "small")
    assert load_model(tmp_path / "small").config["shape"]["layers"] == 3
    assert resolve_reference("the spindle", PARTS, resolver=tmp_path / "small").entities[0].id == "spindle"


def test_the_plain_scorer_learns_which_long_description_fits(tmp_path):
    vocabulary, filler = load_model().vocabulary, " and then some more words about it" * 6
    entities = [{"id": name, "text": f"{name}{filler}"} for name in ("walnut", "copper", "velvet")]
    cases = [{"query": f"the {e['id']} one", "entities": entities, "answer": [e["id"]]} for e in entities]
    *trained, unseen = (example(case, vocabulary) for case in cases)
    assert unseen.reading.is_wordy
    assert not example(JARGON, vocabulary).reading.is_wordy
    write_plain(trained, tmp_path / "plain.npy")
    assert [(unseen.reading.features @ np.load(tmp_path / "plain.npy")).argmax()] == unseen.answer
