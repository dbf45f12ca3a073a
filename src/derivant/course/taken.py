"""A step that a student took, and what is kept of it for the others who take it too."""

from dataclasses import dataclass, replace
from functools import cached_property

from derivant.check.parts import CheckedStep, check_step
from derivant.check.verdicts import StepReport, StepVerdict
from derivant.course.route import Stop, is_one_move
from derivant.document.model import Step
from derivant.explain import explained_step
from derivant.notation.tree import Line


@dataclass(frozen=True)
class Known:
    """What is kept of a step for every student who takes it."""

    line: Line
    checked: CheckedStep
    stops: tuple[Stop, ...]
    # It needs a condition that the model does not.
    is_narrower: bool

    @cached_property
    def report(self) -> StepReport:
        """To name a mistake costs far more than to find it, so that waits until the step is shown."""
        report = explained_step(self.checked)
        is_unchecked = report.verdict == "given"
        return report._replace(reason="not checked: the line before has no value") if is_unchecked else report

    @cached_property
    def is_one_move(self) -> bool:
        """A slip is judged by the step that was meant."""
        if self.report.mended is None:
            return is_one_move(self.checked, self.report)
        meant = check_step(
            self.checked.step._replace(math=self.report.mended), self.checked.chain, "given", None
        )
        return is_one_move(meant, explained_step(meant))


@dataclass(frozen=True)
class Taken:
    """One step of the student's."""

    step: Step
    known: Known
    # It goes back to the line before a slip, which is therefore not on the route.
    takes_back: bool = False

    @property
    def checked(self) -> CheckedStep:
        return self.known.checked

    @property
    def verdict(self) -> StepVerdict:
        return self.checked.outcome.verdict

    @cached_property
    def report(self) -> StepReport:
        texts, why = self.step.source.math, self.step.source.why
        text = "\n".join(text.value for text in texts)
        return self.known.report._replace(place=texts[0].place(), text=text, math=self.step.math, why=why)

    def as_claimed(self, claim: CheckedStep) -> Taken:
        """With the verdict on what was written, and the progress of the equation that it stands for."""
        checked = claim._replace(following=self.checked.following)
        return replace(self, known=replace(self.known, checked=checked))
