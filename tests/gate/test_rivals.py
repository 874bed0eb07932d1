import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_tools import Gate
from agent_tools.gate.grounding import Scene, objects_in, readings
from agent_tools.gate.misfits import misfits
from agent_tools.gate.planning import option_key
from agent_tools.gate.rivals import rivals

DESK = Scene(objects=["pen", "mug", "green tea"], description="A desk with two drawers, a left one and a deep one.")
KITCHEN = Scene(
    objects=["steel bowl", "glass bowl", "corn chips", "pita chips", "pear", "pear juice", "oven"],
    description="There is a paper bin and a glass bin, and two drawers, a top one and a bottom one.",
)


def test_a_given_list_is_doubted_only_for_objects_that_it_never_names():
    assert rivals(["put the pen on the mug"], DESK, written=False) == [
        "put the green tea on the mug",
        "put the pen on the green tea",
    ]
    assert rivals(["put the pen on the mug", "drink the tea"], DESK, written=False) == []


def test_a_written_list_may_lack_a_place_or_have_a_step_too_many():
    scene = KITCHEN.model_copy(update={"objects": ["pear"]})
    assert rivals(["take the pear and put it in the paper bin"], scene, written=True) == [
        "take the pear and put it in the glass bin",
        "take the pear",
    ]


def test_among_sets_of_a_kind_a_thing_gives_way_to_its_own_kind():
    scene = Scene(objects=["red cup", "blue cup", "red tray", "blue tray"])
    assert sorted(rivals(["put the red cup on the red tray"], scene, written=True)) == [
        "put the blue cup on the blue tray",
        "put the blue cup on the red tray",
        "put the red cup on the blue tray",
    ]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from([*KITCHEN.objects, "Put", "the", "in", "and", "bowl", "bin", "İ", "ß", "(", "."]))
        .map(" ".join)
        .filter(str.strip),
        min_size=1,
        max_size=3,
    ),
    st.booleans(),
)
def test_rivals_are_new_distinct_and_the_same_in_any_order(options, written):
    found = rivals(options, KITCHEN, written)
    keys = [*map(option_key, found)]
    assert len(set(keys) - set(map(option_key, options))) == len(found)
    assert rivals(options[::-1], KITCHEN, written) == found


@pytest.mark.parametrize(
    ("option", "ways"),
    [
        ("put the bowl in the oven", 2),
        ("put the chips in the drawer", 4),
        ("put the pear in the top drawer", 1),
        ("put the glass bowl in the bin", 2),
        ("wash the bowls", 1),
        ("fetch a bowl", 1),
    ],
)
def test_a_vague_option_has_several_readings(option, ways):
    assert readings(option, objects_in(option), KITCHEN) == ways


def test_an_option_that_leaves_the_choice_open_is_not_acted_on():
    options = ["put the bowl in the oven", "eat the pear"]
    assert Gate().choose("Put the bowl in the oven.", options=options, scene=KITCHEN).action == "ask"
    assert Gate().choose("Put the bowl in the oven.", options=options, scene=["glass bowl", "oven", "pear"]).choice


@pytest.mark.parametrize(
    ("request_", "option", "unfit"),
    [
        ("Set the pear by the chips.", "pick up the pear", True),
        ("It is off, so get rid of it.", "pick up the pear", True),
        ("Set it beside the bowl.", "put the pear in the glass bowl", True),
        ("Drop it into the bowl.", "put the pear next to the glass bowl", True),
        ("Leave it by the bowl.", "put the pear next to the glass bowl", False),
        ("Bring me the fruit by the bowl.", "pick up the pear", False),
        ("Throw me the fruit.", "pick up the pear", False),
        ("Hand me the fruit that I put in the bowl.", "pick up the pear", False),
        ("Get rid of it.", "take the pear away", False),
        ("I want a drink that is not fizzy.", "put the pear juice in the glass bin", True),
        ("I want you to clear it away.", "put the pear in the paper bin", False),
        ("Get me the paper bin.", "fetch the paper bin", False),
        ("Wash both bowls.", "wash the glass bowl", True),
        ("Wash one of the two bowls.", "wash the glass bowl", False),
        ("Wash all the bowls.", "wash two bowls", False),
        ("Fetch a few chips.", "pick up the corn chips", False),
    ],
)
def test_an_option_must_do_as_much_as_is_asked(request_, option, unfit):
    assert misfits(request_, [option], KITCHEN) == [unfit]
