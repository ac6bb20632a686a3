"""Run tests on code that may misbehave: pool -> worker -> child. Nothing here gives a verdict."""
