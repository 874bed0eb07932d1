import pytest

from agent_tools.values import detect


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("phone", "(202) 555-0114"),
        ("phone", "202.555.0114"),
        ("phone", "1-800-555-0114"),
        ("phone", "+1 (202) 555-0114 ext. 12"),
        ("phone", "2025550114"),
        ("phone", "555-0199"),
        ("phone", "202/555-0114"),
        ("phone", "202 - 555 - 0114"),
        ("phone", "202 555 01 14"),
        ("address", "12-14 High Street"),
        ("money", "1 200,50 €"),
        ("phone", "+44 20 7946 0958"),
        ("phone", "020 7946 0958"),
        ("phone", "010-1234-5678"),
        ("email", "sam.o+work@Example.co.uk"),
        ("url", "https://example.com/a_(b)?c=1&to=x@y.com"),
        ("url", "www.example.md"),
        ("url", "example.org/menu"),
        ("address", "12 Main St, Springfield, IL 62704"),
        ("address", "1600 Pennsylvania Avenue NW"),
        ("address", "350 5th Ave, Suite 200"),
        ("address", "221B Baker Street, London NW1 6XE"),
        ("address", "PO Box 12"),
        ("money", "$1,275.50"),
        ("money", "-€4"),
        ("money", "19,99 €"),
        ("money", "USD 40"),
        ("date", "2026-03-04"),
        ("date", "3/4/26"),
        ("date", "Fri, Mar 6, 2026"),
        ("date", "6 March"),
        ("time", "6:30 PM"),
        ("time", "18:30"),
        ("time", "7am"),
        ("account", "GB29 NWBK 6016 1331 9268 19"),
        ("account", "DE89370400440532013000"),
        ("account", "4111 1111 1111 1111"),
        ("account", "1Z999AA10123456784"),
    ],
)
@pytest.mark.parametrize("frame", ["{}", "See {}, thanks.", '{{"value": "{}"}}', "a\t{}\nb"])
def test_entities(kind: str, text: str, frame: str) -> None:
    assert [(m.kind, m.text) for m in detect(frame.format(text))] == [(kind, text)]


@pytest.mark.parametrize(
    "text",
    [
        "v1.2.3 of main.py and README.md",
        "192.168.1.10",
        "2019-2020, or 2019 2020 2021",
        "500-1000 words",
        "37.7749295, -122.4194155",
        "a 10 minute drive, 5 miles down the road",
        "all 3 may go",
        "It is done.It works",
        "4.5 stars (1,234 reviews)",
        "timestamp 1700000000",
    ],
)
def test_look_alikes(text: str) -> None:
    assert detect(text) == []


def test_a_label_makes_digits_an_account() -> None:
    assert [m.kind for m in detect("Account number: 2025550114. Phone: 2025550114")] == ["account", "phone"]
