"""SLURP's and HWU64's spoken commands, among entities generated to suit their intent and slot labels."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from agent_tools.evals.datasets.household import MAKERS, ROOMS, alarm, bystanders, light
from agent_tools.evals.datasets.records import Record, Rows, lot, reference_case
from agent_tools.evals.datasets.upstreams import HWU64, SLURP, Clones

_HOURS = {word: n for n, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)}
_FILLERS = {"please", "olly", "alexa", "hey", "siri", "the", "my"}
_ABOUT_NOTHING = (
    "qa_factoid qa_currency qa_stock qa_maths qa_definition general_joke news_query transport_ticket transport_traffic "
    "weather_query alarm_set datetime_convert"
).split()


class _Command(NamedTuple):
    split: str
    id: str
    sentence: str
    intent: str
    annotation: str


class _Scene(NamedTuple):
    """`rivals` are of the same kind of `device` as the entities `meant`."""

    slice: str
    device: str | None = None
    meant: Sequence[Record] = ()
    rivals: Sequence[Record] = ()


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9']+", text.lower())


def _commands(clones: Clones) -> Iterator[_Command]:
    for split, file in (("test", "test"), ("train", "devel")):
        for row in clones.json_lines(SLURP, f"dataset/slurp/{file}.jsonl"):
            intent = f"{row['scenario']}_{row['action']}"
            yield _Command(split, f"slurp{row['slurp_id']}", row["sentence"], intent, row["sentence_annotation"])
    # The two sides of any one fold make up the corpus.
    for path in clones.paths(HWU64, "CrossValidation/autoGeneFromRealAnno"):
        if re.search(r"KFold_1/(trainset|testset/csv)/\w+\.csv", path):
            for row in csv.DictReader(io.StringIO(clones.text(HWU64, path)), delimiter=";"):
                if sentence := row.get("answer_from_anno"):
                    intent = f"{row['scenario']}_{row['intent']}"
                    yield _Command("train", f"hwu{row['answerid']}", sentence, intent, row["answer_annotation"])


def _lights(rng: Random, said: str, slots: dict[str, str]) -> _Scene | None:
    named = [room for room in ROOMS if room.replace(" ", "") in said.replace(" ", "")]
    if len(named) > 1 or not re.search("light|lamp|dim|bright|dark|bulb", said):
        return None
    if named:
        meant, others = light(rng, named[0]), rng.sample([r for r in ROOMS if r not in named], rng.randint(1, 3))
        return _Scene("described", "light", [meant], [light(rng, room) for room in others])
    if slots.keys() & {"house_place", "device_type"}:
        return None
    if re.search(r"\ball\b", said):
        return _Scene("all", "light", [light(rng, room) for room in rng.sample(ROOMS, rng.randint(2, 3))])
    return _Scene("type", "light", [light(rng)])


def _alarms(rng: Random, said: str, slots: dict[str, str]) -> _Scene | None:
    match _words(slots.get("time", "")):
        case [word, "am" | "pm" as half] if word in _HOURS and len(slots) == 1:
            meant = alarm(rng, f"{_HOURS[word]}:00 {half.upper()}")
            hours = rng.sample([hour for other, hour in _HOURS.items() if other != word], 2)
            rivals = [alarm(rng, f"{hour}:00 {rng.choice(['AM', 'PM'])}") for hour in hours]
            return _Scene("described", "alarm", [meant], rivals)
    if slots:
        return None
    if re.search(r"\ball\b", said):
        return _Scene("all", "alarm", [alarm(rng, f"{h}:30 AM") for h in rng.sample(range(5, 10), rng.randint(2, 3))])
    return _Scene("type", "alarm", [alarm(rng)])


def _only_device(intent: str, said: str, slots: dict[str, str]) -> str | None:
    """The device meant, for the kinds of which a household has one."""
    if intent.startswith("music_") and slots.keys() <= {"player_setting"}:
        playing = re.search(r"\b(this|that|current|currently|playing)\b", said)
        return "song" if playing and not re.search("last|previous|radio|station|playlist", said) else None
    if intent.startswith("iot_wemo") and re.search("plug|socket|wemo|outlet", said):
        return "plug"
    return {"iot_cleaning": "vacuum", "iot_coffee": "coffee"}.get(intent)


def _scene(rng: Random, command: _Command) -> _Scene | None:
    """`None` where the labels do not settle what the command is about."""
    intent, said = command.intent, " ".join(_words(command.sentence))
    slots = {name.strip(): value for name, value in re.findall(r"\[(.*?):(.*?)\]", command.annotation)}
    if " " not in said:
        return None
    if intent.startswith("iot_hue"):
        return _lights(rng, said, slots)
    if intent == "alarm_remove" and "alarm" in said:
        return _alarms(rng, said, slots)
    if device := _only_device(intent, said, slots):
        return _Scene("type", device, [MAKERS[device](rng)])
    may_refer = re.search(r"\b(this|that|song|music|temperature|timer)\b", said)
    return _Scene("none") if intent in _ABOUT_NOTHING and not may_refer and lot(said, 100) < 22 else None


def _case(command: _Command) -> Record | None:
    id_ = f"commands-{command.id}"
    rng = Random(f"make{id_}")
    if not (scene := _scene(rng, command)):
        return None
    if scene.meant and not scene.rivals and rng.random() < 0.12:
        scene = _Scene("absent", scene.device)
    entities = [*scene.meant, *scene.rivals]
    # The total is drawn, so that the length of the list does not tell the answer.
    entities += bystanders(rng, scene.device, max(1, rng.randint(4, 8) - len(entities)))
    return reference_case(id_, scene.slice, command.sentence, entities, range(len(scene.meant)))


def derive(clones: Clones) -> Rows:
    """SLURP reuses HWU64's sentences. Each is taken once, and `test` has first pick."""
    seen: set[str] = set()
    for command in _commands(clones):
        keys = {command.id, " ".join(word for word in _words(command.sentence) if word not in _FILLERS)}
        if seen.isdisjoint(keys):
            seen |= keys
            if case := _case(command):
                yield command.split, case
