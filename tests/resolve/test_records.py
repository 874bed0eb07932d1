import json
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from agent_tools import Message
from agent_tools.resolve.records import record_groups


@dataclass
class Order:
    name: str
    placed: date
    total: Decimal


def records(text):
    groups = record_groups([Message(role="tool", name="list_orders", text=text)])
    return [(entity.text, entity.facts) for group in groups if not group.in_prose for entity in group.entities]


def test_a_result_that_was_turned_to_text_with_str_reads_as_its_json_does():
    expected = records(json.dumps([{"name": "Lamp", "placed": "2026-03-02", "total": "19.90"}]))
    assert expected == [("Lamp", {"placed": "2026-03-02", "total": "19.90"})]
    assert records(str([Order("Lamp", date(2026, 3, 2), Decimal("19.90"))])) == expected
    assert records(str([{"name": "Lamp", "at": datetime(2026, 3, 2, 9, 30)}])) == [
        ("Lamp", {"at": "2026-03-02T09:30:00"})
    ]


def test_an_order_is_known_by_its_items_and_not_by_its_status():
    orders = [{"order_id": "7", "status": "shipped", "items": [{"name": "Lamp"}, {"name": "Rug"}]}]
    assert records(json.dumps(orders))[0] == ("Lamp, Rug", {"order_id": "7", "status": "shipped"})


def test_a_record_is_named_by_its_own_field_before_a_nested_one():
    assert records(json.dumps([{"from": {"name": "Ana"}, "subject": "Lunch"}])) == [("Lunch", {"from.name": "Ana"})]


def test_code_in_a_result_is_not_run(tmp_path):
    assert records(f"[open({str(tmp_path / 'made')!r}, 'w'), datetime.date(1, 99, 1)]") == []
    assert not list(tmp_path.iterdir())
