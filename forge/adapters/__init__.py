"""The seven stage modules: pure functions that use the standard library only.

A learner may replace any of them, so they rely on each other's public names alone. That is why
each of the three host adapters checks its own folder instead of sharing a private helper.
"""
