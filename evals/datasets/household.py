"""Generated background entities for spoken commands, which come with none."""

from collections.abc import Callable
from random import Random

from agent_tools.evals.datasets.records import Record, entity

ROOMS = "kitchen,bedroom,bathroom,living room,garage,hall,porch,dining room,office,basement".split(",")
_SONGS = {
    "Yellow": "Coldplay",
    "Jolene": "Dolly Parton",
    "So What": "Miles Davis",
    "Halo": "Beyonce",
    "Africa": "Toto",
    "Hurt": "Johnny Cash",
}


def alarm(rng: Random, time: str = "") -> Record:
    name = rng.choice(["Alarm", "Wake up", "Alarm"])
    return entity("alarm", "background", name, time=time or rng.choice(["6:45 AM", "7:15 AM", "8:20 AM"]))


def light(rng: Random, room: str = "") -> Record:
    room = room or rng.choice(ROOMS)
    return entity("light", "background", f"{room.title()} {rng.choice(['light', 'lights', 'lamp'])}")


def _song(rng: Random) -> Record:
    title = rng.choice(list(_SONGS))
    return entity("song", "background", title, artist=_SONGS[title], status="playing")


def _one_of(type_: str, *names: str) -> Callable[[Random], Record]:
    return lambda rng: entity(type_, "background", rng.choice(names))


MAKERS: dict[str, Callable[[Random], Record]] = {
    "alarm": alarm,
    "song": _song,
    "light": light,
    "vacuum": _one_of("vacuum", "Roomba", "Robot vacuum", "Roborock S7"),
    "coffee": _one_of("appliance", "Coffee maker", "Nespresso", "Espresso machine"),
    "plug": _one_of("plug", "Wemo", "Smart plug", "Socket"),
    "thermostat": lambda _: entity("thermostat", "background", "Nest", temperature="68 F"),
    "lock": lambda _: entity("lock", "background", "Front door"),
    "timer": lambda _: entity("timer", "background", "Pasta", remaining="4 min"),
}


def bystanders(rng: Random, device: str | None, count: int) -> list[Record]:
    """Up to `count` things that a command for `device` cannot mean. A plug might power a light."""
    others = [other for other in MAKERS if other != device and (device, other) != ("light", "plug")]
    return [MAKERS[other](rng) for other in rng.sample(others, min(count, len(others)))]
