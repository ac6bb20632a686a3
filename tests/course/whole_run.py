"""The whole course, run once. `.ci/run` names this file, and runs it in place of plain `nox`."""

import json
import shutil

from tests.checkout import nox, snapshot, use_crlf


def course_part(verification):
    """A learner's clone has their runs in verification.json as well."""
    data = json.loads(verification.read_text(encoding="utf-8"))
    del data["standing"]
    data.pop("changedWork", None)
    for stage in [*data["stages"], data["capstone"], *data["projects"]]:
        stage["runs"] = [
            run
            for run in stage["runs"]
            if not any(name.startswith("work/") for name in run["inputs"])
        ]
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()


def test_nox_reproduces_the_committed_evidence_even_from_crlf_files(download):
    expected = snapshot(download / "evidence"), course_part(download / "verification.json")
    shutil.rmtree(download / "evidence")
    (download / "verification.json").unlink()
    use_crlf(download / "stages")
    sources = snapshot(download / "stages"), snapshot(download / "forge")

    done = nox(download)
    assert done.returncode == 0, done.stdout + done.stderr
    made = snapshot(download / "evidence"), course_part(download / "verification.json")
    assert made == expected, "run nox, and commit what it changes"
    assert (snapshot(download / "stages"), snapshot(download / "forge")) == sources
