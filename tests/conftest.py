import os
import sqlite3
from contextlib import suppress

import pytest

from forge.lab.runner.pool import Pool

# Tests run in English, whatever the developer's own language. So do the programs they start.
for _name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
    os.environ.pop(_name, None)
os.environ["LANG"] = "C.UTF-8"
if os.name == "nt":  # There, LANG does not choose the encoding of a pipe.
    os.environ["PYTHONIOENCODING"] = "utf-8"


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """Syncing guards against a power cut. All else is the same without it, and much quicker."""

    def connect(*arguments, real_connect=sqlite3.connect, **options):
        database = real_connect(*arguments, **options)
        with suppress(sqlite3.Error):  # Some tests damage the journal.
            database.execute("PRAGMA synchronous = OFF")
        return database

    monkeypatch.setattr(sqlite3, "connect", connect)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture(scope="session")
def pool():
    with Pool() as pool:
        yield pool
