"""Run trials and turn what happened into verdicts and records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from forge.lab.formats import Run, Verdict
from forge.lab.runner.messages import Outcome, Report
from forge.lab.runner.pool import Pool
from forge.lab.trials import Trial
from forge.lab.verdict import judge


@dataclass(frozen=True)
class Result:
    trial: Trial
    report: Report

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """Every listed test, even one that never reported, and then any that is not listed."""
        missing: dict[str, Outcome] = dict.fromkeys(self.trial.listed, "missing")
        return missing | self.report.outcomes

    @property
    def verdict(self) -> Verdict:
        return judge(self.trial.listed, self.outcomes, self.report.problem)

    def tests_that(self, outcome: Outcome) -> list[str]:
        return [name for name, seen in self.outcomes.items() if seen == outcome]

    def record(self) -> Run:
        on_hosts = self.trial.job.starts_programs
        return Run(
            variant=self.trial.variant,
            expected=self.trial.expected,
            verdict=self.verdict,
            problem=self.report.problem,
            level="integration" if on_hosts else "offline",
            tests=self.outcomes,
            inputs=self.trial.inputs,
            observed=self.report.observed if on_hosts else None,
        )


def verify(pool: Pool, trials: Sequence[Trial]) -> Iterator[Result]:
    """Run trials on every core, and give their results in the same order."""
    return pool.map(lambda trial: Result(trial, trial.refusal or pool.run(trial.job)), trials)
