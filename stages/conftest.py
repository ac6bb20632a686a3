"""Lets plain pytest swap a variant in: `python -m pytest -q tests/test_stage.py --variant V`."""

from forge.lab.plugin import pytest_addoption, pytest_configure, pytest_report_collectionfinish

__all__ = ["pytest_addoption", "pytest_configure", "pytest_report_collectionfinish"]
