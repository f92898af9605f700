"""The example's arguments. `.ci/python` runs the example itself."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "training"


@pytest.mark.parametrize(("argument", "status", "message"), [("--help", 0, "usage:"), ("old.jsonl", 2, "exists")])
def test_it_does_not_train_unless_it_can_save_the_games(argument, status, message):
    shutil.copytree(EXAMPLE, "net", ignore=shutil.ignore_patterns("weights.npz"))
    Path("old.jsonl").touch()
    done = subprocess.run([sys.executable, "net/train.py", argument], capture_output=True, text=True, check=False)
    assert (done.returncode, message in done.stdout + done.stderr) == (status, True)
    assert not Path("net/weights.npz").exists()
