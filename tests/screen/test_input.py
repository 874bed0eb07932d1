"""Files as people save them, broken files and limits."""

import asyncio
import json
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_tools import InputError
from agent_tools.screen import aread_screen, read_screen
from agent_tools.screen.limits import MAX_BYTES, MAX_DEPTH, MAX_NODES
from agent_tools.text import one_line

DUMPS = {
    "android": '<?xml version="1.0"?>\n<hierarchy>\n<node text="Save" bounds="[0,0][9,9]"/>\n</hierarchy>',
    "xcuitest": '<AppiumAUT>\n<XCUIElementTypeButton label="Save" x="0" y="0" width="9" height="9"/>\n</AppiumAUT>',
    "aria": '- main [box=0,0,9,9]:\n  - button "Save" [ref=e1] [box=0,0,9,9]',
    "chrome": '{"nodes": [\n{"nodeId": "1", "role": {"value": "button"}, "name": {"value": "Save"}}]}',
    "tesseract": "level\tpage_num\tblock_num\tpar_num\tline_num\tleft\ttop\twidth\theight\ttext\n"
    "5\t1\t1\t1\t1\t0\t0\t9\t9\tSave",
    "hocr": '<html>\n<div class="ocr_page"><p class="ocr_line" title="bbox 0 0 9 9">Save</p></div>\n</html>',
    "json": '{"entities": [\n{"id": "1", "text": "Save", "box": [0, 0, 9, 9]}]}',
}
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("format", DUMPS)
def test_byte_order_mark_crlf_and_blank_lines_change_nothing(format, tmp_path):
    clean = read_screen(DUMPS[format])
    assert (clean.format, [entity.text for entity in clean.entities]) == (format, ["Save"])
    path = tmp_path / "dump.txt"
    path.write_bytes(f"\ufeff\n{DUMPS[format]}\n".replace("\n", "\r\n\r\n").encode())
    assert read_screen(path) == read_screen(str(path)) == asyncio.run(aread_screen(path.read_bytes())) == clean


@pytest.mark.parametrize("format", DUMPS)
def test_a_truncated_file_is_named_with_its_line(format, tmp_path):
    path = tmp_path / "dump"
    path.write_text(DUMPS[format][:-9])
    with pytest.raises(InputError, match=r"dump, line \d+: .*cut short"):
        read_screen(path)


def test_plain_text_must_be_meant(tmp_path):
    (tmp_path / "note.txt").write_text("- milk\n- eggs")
    assert len(read_screen(tmp_path / "note.txt").entities) == 2
    with pytest.raises(InputError, match="not a known screen format"):
        read_screen(b"- milk\n- eggs")
    with pytest.raises(InputError, match="No such file"):
        read_screen(str(tmp_path / "missing.xml"))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: DUMPS["android"].encode("utf-16"), "not UTF-8"),
        (lambda: b"\x89PNG\r\n\x1a\n", "cut short"),
        (lambda: '<!DOCTYPE a [<!ENTITY e "x">]><hierarchy><node text="&e;"/></hierarchy>', "declares entities"),
        (lambda: '<hierarchy><node bounds="[0,0][nan,9]"/></hierarchy>', "line 1: a box needs four finite"),
        (lambda: '- button "a"\n- &x [link]\n', "line 2: expected an item"),
        (lambda: '{"entities": [{"id": "1"}, {"id": "1"}]}', "2 entities have the id"),
        (lambda: "warning\n" + DUMPS["android"], "line 1: the XML"),
        (lambda: 'Snapshot\n- textbox "Key": hunter2', "line 2: the snapshot|line 1: expected an item"),
        (lambda: b" " * (MAX_BYTES + 1), "limit of .* bytes"),
        (lambda: "<hierarchy>" + "<a>" * (MAX_DEPTH + 1), "limit of .* levels"),
        (lambda: "".join(f"{'  ' * n}- list:\n" for n in range(MAX_DEPTH + 1)), "limit of .* levels"),
        (lambda: "<hierarchy>" + "<a/>" * MAX_NODES, "limit of .* nodes"),
        (lambda: "word\n" * 20_001, "limit of .* entities"),
    ],
)
def test_bad_input_gets_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_screen(make())


def test_nesting_up_to_the_limit_is_read():
    depth = MAX_DEPTH - 3
    aria = "".join(f"{'  ' * n}- list:\n" for n in range(depth)) + "  " * depth + '- button "Save"'
    xml = f'<hierarchy>{"<a>" * depth}<a text="Save" bounds="[0,0][9,9]"/>{"</a>" * depth}</hierarchy>'
    assert [read_screen(dump).entities[0].text for dump in (aria, xml)] == ["Save", "Save"]


def test_ten_thousand_nodes():
    screen = read_screen("".join(f'- button "Item {n}"\n' for n in range(10_000)))
    assert [entity.text for entity in screen.entities] == [f"Item {n}" for n in range(10_000)]


@quick
@given(st.sampled_from(sorted(DUMPS.values())), st.data())
def test_a_damaged_dump_is_read_or_refused_in_one_line(dump, data):
    start = data.draw(st.integers(0, len(dump)))
    patch = data.draw(st.text("<>[]{}\"':-,=&*\\\t\n 1ae", max_size=3))
    try:
        screen = read_screen((dump[:start] + patch + dump[start + data.draw(st.integers(0, 6)) :]).encode())
    except InputError as error:
        assert str(error).startswith("the screen") and "\n" not in str(error)
    else:
        assert len(screen.entities) <= 2


@quick
@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=20))
def test_any_label_comes_through(label):
    android = f'<hierarchy><node class="Button" text={quoteattr(label)} bounds="[0,0][9,9]"/></hierarchy>'
    key = f"button {json.dumps(label, ensure_ascii=False)}".replace("'", "''")
    assert [read_screen(dump).entities[0].text for dump in (android, f"- '{key}'\n")] == [one_line(label)] * 2


@pytest.mark.parametrize("format", ["chrome", "json"])
def test_parsed_json_reads_as_its_text_does(format):
    assert read_screen(json.loads(DUMPS[format])) == read_screen(DUMPS[format])


def test_a_line_of_text_taken_for_a_path_is_explained():
    with pytest.raises(InputError, match='format="text"'):
        read_screen("Call us at 415-555-0199")


@pytest.mark.parametrize("language", ["", "yaml", "text"])
@pytest.mark.parametrize("dump", ['- button "Save" [ref=e1]', '[{"id": "1", "type": "button", "text": "Save"}]'])
def test_a_code_fence_around_a_dump_is_ignored(dump, language):
    assert [(e.type, e.text) for e in read_screen(f"```{language}\n{dump}\n```\n").entities] == [("button", "Save")]
