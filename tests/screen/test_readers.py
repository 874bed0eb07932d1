"""Each format, on small dumps written here."""

import json
from pathlib import Path

import pytest

from agent_tools import InputError
from agent_tools.screen import Screen, read_screen
from agent_tools.screen.layout import screen_rows

SAMPLES = Path(__file__).parents[3] / "shared/data/screens"
FOLDERS = {
    "appium_android": "android",
    "uiautomator": "android",
    "xcuitest": "xcuitest",
    "playwright_aria": "aria",
    "chrome_ax": "chrome",
    "tesseract_tsv": "tesseract",
    "hocr": "hocr",
}
HEADER = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n"


def seen(screen: Screen) -> list[tuple[str, str]]:
    return [(entity.type, entity.text) for entity in screen.entities]


def rows(screen: Screen) -> list[list[str]]:
    return [[item.text for item in row] for row in screen_rows([*screen.entities, *screen.screen_text])]


def tsv(*lines: list[tuple[str, int]]) -> str:
    return HEADER + "".join(
        f"5\t1\t1\t1\t{n}\t{k}\t{left}\t{20 * n}\t{10 * len(word)}\t14\t95\t{word}\n"
        for n, line in enumerate(lines)
        for k, (word, left) in enumerate(line)
    )


@pytest.mark.skipif(not SAMPLES.exists(), reason="the sample dumps are not here")
@pytest.mark.parametrize("folder", FOLDERS)
def test_sample_dumps_load_and_survive_json(folder):
    paths = list((SAMPLES / folder).iterdir())
    assert paths
    for path in paths:
        screen = read_screen(path)
        assert screen.format == FOLDERS[folder]
        assert screen.entities and all(entity.box for entity in screen.entities)
        assert read_screen(screen.model_dump_json()).entities == screen.entities


def test_android_row_is_one_switch_with_its_handle():
    screen = read_screen("""<hierarchy>
      <node class="android.widget.LinearLayout" clickable="true" bounds="[0,0][400,60]">
        <node class="android.widget.ImageView" resource-id="android:id/icon" bounds="[0,10][40,50]"/>
        <node class="android.widget.TextView" text="Airplane mode" bounds="[50,10][200,50]"/>
        <node class="Switch" text="ON" checked="true" resource-id="a.b:id/mode" bounds="[300,10][390,50]"/>
      </node>
      <node class="ImageButton" resource-id="a.b:id/shareButton" enabled="false" bounds="[-4.5,70][40,99]"/>
      <node class="android.widget.TextView" text="Gone" bounds="[0,0][0,0]"/>
      <node class="android.widget.TextView" text="Unseen" displayed="false" bounds="[0,0][9,9]"/>
    </hierarchy>UI hierchary dumped to: /dev/tty""")
    switch, share = screen.entities
    assert (switch.type, switch.text, switch.properties) == ("switch", "Airplane mode", {"state": "on"})
    assert switch.handle == {"resource_id": "a.b:id/mode", "box": "300,10,390,50"}
    assert share.properties == {"resource_id": "share button", "state": "disabled"}
    assert screen.click_box(share) == (-4.5, 70, 40, 99)


def test_ios_cell_and_its_text_are_one_entity():
    screen = read_screen("""<AppiumAUT>
      <XCUIElementTypeCell label="General" x="0" y="0" width="390" height="44">
        <XCUIElementTypeStaticText name="GENERAL" label="General" x="60" y="10" width="60" height="20"/>
        <XCUIElementTypeButton label="chevron" visible="false" x="350" y="10" width="10" height="20"/>
      </XCUIElementTypeCell></AppiumAUT>""")
    assert seen(screen) == [("text", "General")]
    assert screen.entities[0].handle["name"] == "GENERAL"


def test_a_table_without_boxes_keeps_rows_and_columns_and_cannot_be_clicked():
    screen = read_screen("""
- table:
  - row "Kind Name Moons":
    - columnheader "Kind"
    - columnheader "Name"
    - columnheader "Moons"
  - row "Rocky Earth 1":
    - rowheader "Rocky"
    - cell "Earth"
    - cell "1"
  - row "Mars 2":
    - cell "Mars"
    - cell "2"
""")
    assert rows(screen) == [["Kind", "Name", "Moons"], ["Rocky", "Earth", "1"], ["Mars", "2"]]
    lefts = {entity.text: entity.box[0] for entity in screen.entities}
    assert lefts["Name"] == lefts["Earth"] == lefts["Mars"]
    assert all(max(entity.box) < 0 and screen.click_box(entity) is None for entity in screen.entities)


def test_aria_quoting_frames_and_the_mcp_reply():
    screen = read_screen(r"""### Page state
- Page URL: about:blank
```yaml
- 'link "say: \"hi\" [x]" [ref=e2] [box=0,0,50,20]'
- paragraph [ref=e3] [box=0,30,50,20]: "yes"
- iframe [ref=e4] [box=100,200,300,150]:
  - button "Pay" [ref=f1e2] [box=8,8,40,20]
```""")
    assert seen(screen) == [("link", 'say: "hi" [x]'), ("text", "yes"), ("button", "Pay")]
    assert screen.entities[2].handle == {"ref": "f1e2", "role": "button", "box": "108,208,148,228"}


def test_chrome_tree_with_a_cycle_reads_each_node_once():
    def node(id_, role, name, *children):
        return {"nodeId": id_, "role": {"value": role}, "name": {"value": name}, "childIds": children}

    nodes = [node(1, "RootWebArea", "Title", 2), node(2, "link", "Home", 3), node(3, "StaticText", "Home", 2)]
    assert seen(read_screen(json.dumps(nodes))) == [("link", "Home")]


def test_ocr_words_join_into_phrases_and_values_keep_their_own_box():
    screen = read_screen(tsv([("Night", 0), ("line", 56), ("Closed", 300)], [("Tel:", 0), ("202-555-0114", 46)]))
    assert rows(screen) == [["Night line", "Closed"], ["Tel:", "202-555-0114"]]
    assert screen.click_box(screen.entities[-1]) == (46, 20, 166, 34)


def test_a_tsv_saved_by_a_spreadsheet():
    clean = tsv([('"Hi"', 0), ("there", 46)])
    quoted = "\n".join('"' + line.replace('"', '""').replace("\t", '"\t"') + '"' for line in clean.splitlines())
    assert seen(read_screen(quoted)) == seen(read_screen(clean)) == [("text", '"Hi" there')]
    with pytest.raises(InputError, match=r"line 3: .*thousands separator"):
        read_screen(clean.replace(HEADER, HEADER + "1\t1\t0\t0\t0\t0\t0\t0\t1.280\t720\t-1\t\n"))


def test_blank_lines_in_plain_text_change_nothing():
    assert read_screen("\nTea\t$3\n \nCake\t$4\n\n") == read_screen("Tea\t$3\nCake\t$4")


def test_hocr_with_named_characters():
    screen = read_screen("""<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "xhtml1-transitional.dtd">
      <html><div class="ocr_page"><span class="ocr_line" title="bbox 0 0 90 20">
        <span class="ocrx_word" title="bbox 0 0 40 20; x_wconf 90"><b>Caf&eacute;</b></span>
        <span class="ocrx_word" title="bbox 48 0 90 20">menu</span></span></div></html>""")
    assert seen(screen) == [("text", "Café menu")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Email: sam@example.com", [("email_address", "sam@example.com")]),
        ("7:00 AM to 8:00 PM", [("date_time", "7:00 AM to 8:00 PM")]),
        ("$20.00 $18.00", [("money", "$20.00"), ("money", "$18.00")]),
        ("9 Oak Street\nGolden Valley, Minnesota", [("postal_address", "9 Oak Street, Golden Valley, Minnesota")]),
        ("9 Oak Street\nContact", [("postal_address", "9 Oak Street"), ("text", "Contact")]),
        (
            "See www.example.org for the rest",
            [("text", "See www.example.org for the rest"), ("url", "www.example.org")],
        ),
    ],
)
def test_values_in_text(text, expected):
    assert seen(read_screen(text, format="text")) == expected


@pytest.mark.parametrize(
    "dump",
    [
        '<hierarchy><node password="true" text="hunter2" content-desc="hunter2" bounds="[0,0][9,9]"/></hierarchy>',
        '<hierarchy><node class="EditText" resource-id="a:id/userPwd" text="hunter2" bounds="[0,0][9,9]"/></hierarchy>',
        '<XCUIElementTypeSecureTextField name="hunter2" label="hunter2" x="0" y="0" width="9" height="9"/>',
        '<XCUIElementTypeTextField label="Passcode" value="hunter2" x="0" y="0" width="9" height="9"/>',
        '- textbox "Key": hunter2',
        '- textbox "Key":\n  - /placeholder: hint\n  - text: hunter2',
        '- button "Key hunter2":\n  - text: Key\n  - textbox: hunter2',
        '- checkbox "Use key hunter2"\n- text: Use key\n- textbox: hunter2',
        '[{"nodeId": 1, "role": {"value": "textbox"}, "name": {"value": "PIN"}, "value": {"value": "hunter2"}}]',
    ],
)
def test_a_password_reaches_nothing(dump):
    screen = read_screen(dump)
    assert "textbox" in dict(seen(screen))
    assert "hunter2" not in screen.model_dump_json()
