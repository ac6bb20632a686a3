"""Speed targets, each measured beside its baseline in one run: `nox -s bench`."""
