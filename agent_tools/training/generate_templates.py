"""ReALM's synthetic data: templates with slots that refer by type, among entities of other types."""

from random import Random

from agent_tools.training.phrases import expand
from agent_tools.training.written import Case

_PEOPLE = "(Ana|Bilal|Chloé|Dmitri|Efua|Goran|Hana|Ines|Jun|Kofi|Leena|Mateo|Иван|王伟|민준|Søren|Αλέξης)"
_PLACE = "{n} (Alder|Harbour|Mill|Quarry|Station|Vine) (St|Road|Ave|Lane), (Dunmore|Eastby|Fallon|Kirkwall)"

# Type names, the text, the nouns that mention it, and requests with a slot for the mention.
_TYPES = [
    ("phone_number|phone", "(415|617|303|020)-555-0{n}", "number", "(call|dial|ring|text|phone) {it}"),
    ("email_address|email", "(info|help|jo|sales){n}@example.(com|org)", "(email address|email)", "(email|write to|mail) {it}"),
    ("postal_address|address", _PLACE, "(address|place)", "(navigate to|directions to|drive to|how far is|map) {it}"),
    ("url|link", "example.(com|org)/(news|shop|docs)/{n}", "(link|site|page)", "(visit|bookmark|browse to|load) {it}"),
    ("date_time|date", "(May|June|Oct) (3|14|27), (9 AM|4:30 PM)", "(date|time)", "(add {it} to my calendar|am I free at {it}|block out {it})"),
    ("song|track", "(Blue|Paper|Last|Golden) (Moon|Train|Summer)", "(song|track|tune)", "(who sings|skip|replay|get the lyrics to) {it}"),
    ("movie|video", "The (Long|Silent|Red) (Coast|Winter|Hour)", "(movie|film)", "(watch|who directed|who stars in|put subtitles on) {it}"),
    ("alarm", "(Wake up|Gym|School run|Pills)", "alarm", "(snooze {it}|snooze {it} for ten minutes)"),
    ("timer", "(Rice|Tea|Laundry|Eggs)", "timer", "(add two minutes to|how long is left on) {it}"),
    ("light|lamp", "(Desk|Porch|Attic|Landing) (lamp|light)", "(light|lamp)", "(dim {it}|brighten {it}|make {it} brighter)"),
    ("contact|person", _PEOPLE, "(person|contact)", "(when is the birthday of|invite|say happy birthday to) {it}"),
    ("app", "(Maps|Notes|Chess|Weather)", "app", "(uninstall|launch|force quit) {it}"),
    ("flight_number|flight", "(UA|BA|QF) {n}", "flight", "(check in for {it}|when does {it} land|which gate is {it})"),
    ("file|document", "(budget|notes|draft)_{n}.(pdf|docx|xlsx)", "(file|document)", "(print|rename|attach|zip) {it}"),
]  # fmt: skip


def template_case(rng: Random) -> Case:
    """A request that means none, one, both or an unknown one of the entities of a type."""
    wanted, *negatives = rng.sample(_TYPES, rng.randint(2, 6))
    if wanted[0].startswith(("phone", "email")):
        negatives = [kind for kind in negatives if not kind[0].startswith("contact")] or [_TYPES[-1]]
    count = rng.choices([0, 1, 2, 3], [2, 4, 4, 1])[0]
    names = {kind[0]: rng.choice(kind[0].split("|")) for kind in (wanted, *negatives)}
    entities: list[Case] = [
        {"id": str(n), "type": names[kind[0]], "text": expand(rng, kind[1], n=rng.randint(100, 199))}
        for n, kind in enumerate([wanted] * count + negatives)
    ]
    origin = rng.choice(["screen", "conversation", "background"])
    for row, entity in enumerate(rng.sample(entities, len(entities))):
        entity |= {"origin": origin, "box": [40, 150 + 90 * row, 500, 195 + 90 * row] if origin == "screen" else None}
    meant, noun = entities[:count], expand(rng, wanted[2])
    plural = count > 1 and rng.random() < 0.4
    mention = (
        f"({'both' if count == 2 else 'all the'}|these|those) {noun}s"
        if plural
        else f"((this|that|the) {noun}|it|that)"
    )
    template = wanted[3]
    if count > 1 and not plural and len({entity["text"] for entity in meant}) == count and rng.random() < 0.3:
        meant, mention = meant[:1], meant[0]["text"]
    elif rng.random() < 0.2:
        template, mention = (
            f"(share {{it}} with {_PEOPLE}|copy {{it}}|save {{it}})",
            mention.replace("|it|that)", "|the " + noun + ")"),
        )
        entities = [
            entity for entity in entities if entity in meant or entity["type"] not in ("contact", "person")
        ] or entities
    return {
        "query": expand(rng, template, it=expand(rng, mention)),
        "entities": entities,
        "answer": [entity["id"] for entity in meant],
        "ambiguous": len(meant) > 1 and not plural,
    }
