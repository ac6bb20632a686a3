"""Most tests change one file of the toy course. Its other runs are made once for them all."""

import copy
from dataclasses import replace


class RememberingPool:
    """A job holds the text of its modules and tests, so an edit to any of them is really run."""

    def __init__(self, pool):
        self.pool, self.reports = pool, {}

    def __getattr__(self, name):
        return getattr(self.pool, name)

    def run(self, job):
        key = repr(replace(job, root=""))
        report = self.reports.get(key) or self.pool.run(job)
        # A problem may be the machine's, and a report that names its folder fits no other.
        if not report.problem and job.root not in repr(report):
            self.reports[key] = report
        return copy.deepcopy(report)
