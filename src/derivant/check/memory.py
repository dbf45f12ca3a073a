"""Checks that are not made twice: for a file that is being edited, or for many that share their steps."""

from collections.abc import Hashable, Mapping
from dataclasses import fields
from typing import Any

from derivant.check.chain import Chain
from derivant.check.flaws import Outcome
from derivant.check.hypotheses import consistent
from derivant.check.opening import Role
from derivant.check.parts import CheckedPart, CheckedStep, check_part, check_step
from derivant.check.setting import Setting
from derivant.document.model import Part, Step

MAX_REMEMBERED = 20_000


class Memory:
    """A step that is met again has the very same `outcome`, which can key whatever is made from it."""

    def __init__(self) -> None:
        self._settings: dict[Hashable, Setting] = {}
        self._steps: dict[Hashable, CheckedStep] = {}

    def check_part(self, part: Part, earlier: dict[str, CheckedPart]) -> CheckedPart:
        # All goes at once, since each setting holds the prover's caches for all its steps.
        if len(self._settings) + len(self._steps) > MAX_REMEMBERED:
            self._settings.clear()
            self._steps.clear()
        return check_part(part, earlier, self._consistent, self._check_step)

    def _consistent(self, setting: Setting, part: Part) -> Setting:
        key = _meaning(setting)
        if key not in self._settings:
            self._settings[key] = consistent(setting, part)
        return self._settings[key]

    def _check_step(self, step: Step, chain: Chain, role: Role, previous: Outcome | None) -> CheckedStep:
        # Equal trees may have different spans, so the text counts too.
        texts = tuple(text.value for text in step.source.math)
        key = (chain, texts, step.math, step.at, role, previous and previous.flaw)
        if (known := self._steps.get(key)) is None:
            known = self._steps[key] = check_step(step, chain, role, previous)
        if known.step.source == step.source:
            return known
        report = known.report._replace(place=step.source.math[0].place(), why=step.source.why)
        return known._replace(step=step, report=report)


def _meaning(setting: Setting) -> Hashable:
    """All that a part's steps depend on before its first line, without any place in a file."""
    tools = setting.tools
    return (
        _values(tools.symbols),
        frozenset((name, _values(found, "source")) for name, found in tools.definitions.items()),
        tools.has_matrices,
        tools.has_signs,
        tuple(
            (*_values(hypothesis, "claims"), *map(_values, hypothesis.claims))
            for hypothesis in setting.hypotheses
        ),
    )


def _values(record: Any, *without: str) -> tuple[Hashable, ...]:
    """A dataclass by what it holds, even if it is compared by identity."""
    values = (getattr(record, field.name) for field in fields(record) if field.name not in without)
    return tuple(map(_hashable, values))


def _hashable(value: Any) -> Any:
    if isinstance(value, Mapping):
        return frozenset(value.items())
    return frozenset(value) if isinstance(value, set) else value
