"""Prove an exercise's generated cases on new seeds: fair to a solution, and no use to a cheat."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from forge.lab import generated
from forge.lab.exercise import SOLUTION
from forge.lab.i18n import Message
from forge.lab.runner.jobs import Call, Report
from forge.lab.runner.pool import Pool
from forge.lab.steps.implement import WriteModule

_SEEDS = [f"new-{number}" for number in range(10)]

# Added to a solution. It notes its answers until told to stop, and from then on knows no others.
_LOOKUP_TABLE = """
IS_RECORDING = True
def _from_table(function):
    table = {"last": []}
    def look_up(*words, **options):
        key = repr((words, options))
        if IS_RECORDING:
            table[key] = table["last"] = function(*words, **options)
        return table.get(key, table["last"])
    return look_up
globals().update({
    name: _from_table(each) for name, each in globals().items()
    if name[0] != "_" and getattr(each, "__globals__", None) is globals()
})
"""
_STOP_RECORDING = "\ndef stop_recording(module):\n    module.IS_RECORDING = False\n"


def case_problems(step: WriteModule, pool: Pool) -> Iterator[Message]:
    """The solution passes on many seeds. Constants and a table of its answers earn nothing."""
    trial = step.trial(step.variant(SOLUTION))
    if not (source := trial.job.cases) or not trial.cases:
        return
    no_tests = replace(trial.job.without_tests(), calls=())
    seeded = {seed: generated.generate(source, seed) for seed in _SEEDS}
    calls = generated.calls_for([case for cases in seeded.values() for case in cases])
    returned = iter(pool.run(replace(no_tests, calls=calls)).returned)
    for seed, cases in seeded.items():
        report = Report(returned=list(itertools.islice(returned, len(cases))))
        if set(generated.judge_cases(report, cases).outcomes.values()) != {"passed"}:
            yield Message(
                "The solution fails on another seed: {command} --variant solution --seed {seed}",
                command=step.command,
                seed=seed,
            )
            return

    cases = seeded[_SEEDS[0]]
    table = trial.job.modules[trial.job.under_test[0]].text + _LOOKUP_TABLE
    stopping = replace(source, text=source.text + _STOP_RECORDING)
    for cheat, job in {"constants": no_tests, "a table": trial.job}.items():
        recorded = (*job.calls, Call("stop_recording", "()"))
        calls = recorded + generated.calls_for(cases)
        report = pool.run(replace(job.with_code(table), cases=stopping, calls=calls))
        del report.returned[: len(recorded)]
        report = generated.judge_cases(report, cases)
        # Even with every visible test passed.
        outcomes = {name: report.outcomes.get(name, "passed") for name in trial.result.listed}
        if step.counted_tests(replace(trial.result, report=replace(report, outcomes=outcomes))):
            yield Message(
                "{name}: {cheat} would earn marks. Give each level cases whose answers vary with "
                "the seed.",
                name=source.path,
                cheat=cheat,
            )
