"""AltEntities: indirect answers to "Did you mean A or B?"."""

import re
from itertools import product

from agent_tools.evals.datasets.records import Record, Rows, entity, reference_case, tidy
from agent_tools.evals.datasets.upstreams import ALT_ENTITIES, Clones

_FILES = {"test": "test", "train": "dev"}
_SONG_FACT = re.compile(r"\b(?:album|artist|genre|released|length|writer|producer|label): .*?(?=\. [\w ]+: |$)", re.S)


def _described(type_: str, choice: Record) -> Record:
    """A book or recipe has the description that the raters read. A song has its infobox and article."""
    if type_ == "song":
        facts = "; ".join(tidy(fact, 90) for fact in _SONG_FACT.findall(choice["infobox"]))
        description = f"{facts}. {choice['unshown_background'][len(choice['infobox']) :].lstrip('. ')}"
    else:
        description = re.sub(r"<[^>]+>", " ", choice["description"])
    return entity(type_, "conversation", choice["name"], description=tidy(description, 900))


def derive(clones: Clones) -> Rows:
    """A question is left out of `train` if both of its entities occur in `test`."""
    tested: set[str] = set()
    for (split, file), domain in product(_FILES.items(), ("books", "recipes", "songs")):
        for n, asked in enumerate(clones.json(ALT_ENTITIES, f"data/{domain}/{file}.json")):
            pages = {choice["wikipedia_url"] for choice in asked["choices"]}
            if split == "test":
                tested |= pages
            elif pages <= tested:
                continue
            entities = [_described(domain.removesuffix("s"), choice) for choice in asked["choices"]]
            history, meant = [{"role": "assistant", "text": asked["question"]}], [asked["target_index"]]
            for k, expression in enumerate(asked["expressions"]):
                id_ = f"altentities-{domain}-{file}{n}-{k}"
                yield split, reference_case(id_, domain, tidy(expression, 400), entities, meant, history)
