import sys

import pytest

from agent_tools import Call, InputError
from agent_tools.errors import MissingExtraError
from agent_tools.gate.planner import Planner
from agent_tools.gate.planning import Choice
from agent_tools.gate.posterior import EPSILON, Assessment, candidate
from agent_tools.gate.vision import Detection, OwlDetector, Sight, objects_of, read_image
from agent_tools.screen.boxes import overlap

PICTURE = pytest.importorskip("PIL.Image").new("RGB", (8, 8))
SEEN = {
    "cup": Detection(0.8, (0, 0, 2, 2)),
    "red cup": Detection(0.6, (0, 0, 2, 2)),
    "vase": Detection(0.5, (0, 0, 2, 2.1)),
    "plate": Detection(0.4, (4, 4, 6, 6)),
}


def detect(image, names):
    return [SEEN.get(name, Detection(0.0, (7, 7, 8, 8))) for name in names]


def broken(image, names):
    raise RuntimeError("out of memory")


def test_overlap():
    assert overlap((0, 0, 2, 2), (1, 0, 3, 2)) == pytest.approx(1 / 3)
    assert overlap((0, 0, 1, 1), (2, 2, 3, 3)) == overlap((0, 0, 0, 0), (0, 0, 0, 0)) == 0


@pytest.mark.parametrize(("combine", "both"), [("product", 0.32), ("mean", 0.6)])
def test_raw_scores_combine(combine, both):
    factors = Sight(detect, combine, seen=1).factors(PICTURE, [["cup", "plate"], ["dog"], []])
    assert factors == pytest.approx([both, EPSILON, 1])


def test_a_second_name_for_one_box_gets_epsilon_unless_it_only_adds_detail():
    assert Sight(detect).scores(PICTURE, list(SEEN)) == {"cup": 1, "red cup": 1, "vase": EPSILON, "plate": 1}


def test_a_call_names_objects_by_its_argument_names():
    arguments = {"target_object": "red_cup", "items": [{"name": "plate", "note": "x"}], "item_id": "a1", "to": "Sam"}
    assert objects_of(Call(name="move", arguments=arguments)) == ["red cup", "plate"]


def grounded(detector, **arguments):
    assessment = Assessment([candidate(Call(name="pick", arguments=arguments), 0.9)], "")
    Sight(detector).ground(assessment, PICTURE)
    return assessment


def test_a_call_on_an_object_that_is_not_in_the_picture_loses_its_probability():
    assert grounded(detect, object="cup").options[0].scene == 1
    missing = grounded(detect, object="dog")
    assert (missing.options[0].scene, missing.concern) == (EPSILON, "The picture may not show dog.")


def test_a_detector_that_fails_holds_the_call_and_one_without_objects_needs_none():
    assert "out of memory" in grounded(broken, object="cup").holds[0]
    assert grounded(broken, to="Sam").holds == []


@pytest.mark.parametrize(
    ("detector", "thing", "action"), [(detect, "cup", "act"), (detect, "dog", "ask"), (broken, "cup", "ask")]
)
def test_the_planner_acts_only_on_what_the_picture_shows(detector, thing, action):
    choice = Choice(request="Get it.", options=[f"pick up the {thing}"], prior_logprobs=[0], image=PICTURE)
    assert Planner(sight=Sight(detector), use_resolver=False).choose(choice).action == action


def test_images_come_as_paths_or_bytes(tmp_path):
    PICTURE.save(path := tmp_path / "scene.png")
    assert read_image(path).size == read_image(path.read_bytes()).size == (8, 8)


@pytest.mark.parametrize(
    ("image", "message"), [("nowhere.png", "nowhere.png: No such file"), (b"text", "damaged"), (3, "not int")]
)
def test_a_bad_image_is_named(image, message):
    with pytest.raises(InputError, match=message):
        read_image(image)


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtraError, match=r"\[torch\]"):
        OwlDetector()(PICTURE, ["cup"])
