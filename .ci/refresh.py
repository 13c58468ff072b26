"""Rerun the tour and regenerate the README's figures. --check only tests it."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

EXAMPLES_DIRECTORY = Path(__file__).resolve().parent.parent / "examples"
TOUR_PATH = EXAMPLES_DIRECTORY / "tour.ipynb"

# Import this clone, not an installed copy.
os.environ["PYTHONPATH"] = str(EXAMPLES_DIRECTORY.parent)
stored = nbformat.read(TOUR_PATH, as_version=4)
executed = nbformat.read(TOUR_PATH, as_version=4)
NotebookClient(executed, record_timing=False, coalesce_streams=True).execute()

if "--check" not in sys.argv:
    executed.metadata = stored.metadata  # has no machine-specific Python version
    nbformat.write(executed, TOUR_PATH)
    subprocess.run(
        [sys.executable, "house_prices.py"], cwd=EXAMPLES_DIRECTORY, check=True
    )
elif executed.cells != stored.cells:
    sys.exit("The tour's stored outputs are stale. Run: python3 .ci/refresh.py")
