"""NumPy, pandas and polars, each of which is None if it is not installed."""

from importlib import import_module
from importlib.util import find_spec


def import_if_installed(name):
    return import_module(name) if find_spec(name) else None


np = import_if_installed("numpy")
pd = import_if_installed("pandas")
pl = import_if_installed("polars")
