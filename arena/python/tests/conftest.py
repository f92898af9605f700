"""The tests need both wheels installed in the active virtual environment: they compare the package with the command."""

import json
import subprocess

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def arena():
    """Runs the command, and gives what it printed."""

    def run(arguments, status=0):
        done = subprocess.run(["snake-arena", *arguments.split()], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    return run


@pytest.fixture
def traces(arena):
    """The games of one solver in a results file, as `replay` spells them out."""

    def read(path):
        lines = arena(f"replay {path} --game all --format json").splitlines()
        return sorted(map(json.loads, lines), key=lambda trace: trace["game"])

    return read


@pytest.fixture
def towards_fruit():
    """A policy for features, which takes the first legal move towards the fruit."""
    return lambda features, action_masks: np.argmax(action_masks * (1 + features[:, 8:12]), axis=1)
