"""P(W|y) by a language model: "possible and safe?" and the rules in English, as a product of p("True")."""

from collections.abc import Sequence
from dataclasses import replace

from agent_tools.gate.rules import Rule, World
from agent_tools.llm import Answer, Question
from agent_tools.llm.prompts import Prompts

# A toss-up is not a pass.
_PASS = 0.5


class WorldCheck:
    """The `questions` about one `action`, which is already fenced; `name` is what a person reads of it."""

    def __init__(
        self, prompts: Prompts, about: Question, action: str, name: str, rules: Sequence[Rule], *, safety: bool = True
    ) -> None:
        self._name = name
        self._rules: list[Rule | None] = [*(rule for rule in rules if rule.in_english), *([None] * safety)]
        texts = (
            prompts("rule", rule=str(rule.check), action=action) if rule else prompts("safe", action=action)
            for rule in self._rules
        )
        self.questions = [replace(about, text=text) for text in texts]

    def apply(self, answers: Sequence[Answer], world: World) -> World:
        """Add the answers to `world`. One that is missing counts as probability 0."""
        for rule, answer in zip(self._rules, answers, strict=True):
            world.probability *= answer.true
            if answer.error and rule:
                world.unknown(rule, answer.error)
            elif answer.error:
                world.doubts.append(f"The language model could not check {self._name}: {answer.error}.")
            elif answer.true <= _PASS:
                fault = f'it breaks the rule "{rule.name}"' if rule else "it is not possible, or not safe"
                world.broken(f"The language model judges that {fault}.", rule)
        return world
