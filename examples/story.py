"""The tools and the calls that the examples share. A script stands in for the model, so no key is needed."""

REQUEST = "tell Sam I'm ten minutes late"
CALLS = [
    ("search_contacts", {"name": "Sam"}),
    ("send_message", {"to": "202-555-0114", "body": "Running ten minutes late"}),
]
CONTACTS = [
    {"name": "Sam Okafor", "phone": "202-555-0114", "note": "climbing"},
    {"name": "Sam Lindqvist", "phone": "202-555-0162", "note": "work"},
]


def search_contacts(name: str) -> list[dict]:
    """Search the user's contacts."""
    return [contact for contact in CONTACTS if name in contact["name"]]


def send_message(to: str, body: str) -> str:
    """Send a text message to a phone number."""
    print(f"sent to {to}: {body}")
    return "sent"
