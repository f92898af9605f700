"""Other starts, rules for reversing and a cap on moves."""

import json
import pickle
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import snake_arena
from snake_arena import SnakeEnv, SnakeVectorEnv

POSITIONS = (
    "# an endgame\n* U . .\n> ^ . .\n^ < < .\n\n# trapped\nL < . .\n> ^ . .\n^ < * .\n\n. . . .\n> > R .\n. . . .\n"
)


@pytest.fixture(autouse=True)
def positions(in_scratch_folder):
    Path("hard.txt").write_text(POSITIONS, encoding="utf-16")


def as_flags(options):
    return " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())


@pytest.mark.parametrize(
    "options",
    [
        {"size": 6, "start_length": 4, "max_moves": 30},
        {"size": 5, "start": "center", "start_length": 2, "reverse": "allowed"},
        {"start": "hard.txt", "reverse": "ignored"},
    ],
)
def test_the_games_are_those_of_the_arena(arena, traces, towards_fruit, options):
    arena(f"run greedy {as_flags(options)} -n 12 --out greedy.jsonl")
    env = gymnasium.make("SnakeArena-v1", **options)
    for trace in traces("greedy.jsonl"):
        _, info = env.reset(seed=1, options={"game": trace["game"]})
        assert info["score"] == len(trace["body"]) - 1
        truncated = False
        for letter in trace["moves"]:
            *_, truncated, info = env.step("URDL".index(letter))
        assert (info["score"], truncated) == (trace["score"], trace["outcome"] in ("capped", "stalled"))

    results = snake_arena.evaluate(
        towards_fruit, observation="features", games=12, out="net.jsonl", progress=False, **options
    )
    report = json.loads(arena("report net.jsonl greedy.jsonl --verify --format json"))
    assert report["solvers"][0]["avg_merit"] == pytest.approx(results.merit.mean())
    assert report["rules"] == {name: getattr(results, name) for name in report["rules"]}
    assert set(results.cause) <= {"", "gave-up"}


def test_a_vector_is_truncated_at_the_cap():
    envs = gymnasium.make_vec("SnakeArena-v1", 3, start="corner", max_moves=2)
    envs.reset(seed=1)
    assert [envs.step(np.ones(3, int))[3].tolist() for _ in range(2)] == [[False] * 3, [True] * 3]


@pytest.mark.parametrize("reverse", ["fatal", "ignored", "allowed"])
@pytest.mark.parametrize("length", [1, 2, 3])
def test_the_mask_offers_a_reversal_only_where_it_is_allowed_and_harmless(reverse, length):
    env = SnakeEnv(start="centre", start_length=length, reverse=reverse)
    is_harmless = reverse == "allowed" and length < 3
    assert env.reset(seed=1)[1]["action_mask"].tolist() == [True, True, True, is_harmless]
    assert env.step(3)[2] == (not is_harmless and reverse != "ignored")


def test_a_pickle_needs_no_file():
    env = SnakeEnv(start=Path("hard.txt"), render_mode="ansi")
    env.reset(seed=1)
    saved = pickle.dumps(env)
    Path("hard.txt").unlink()
    copy = pickle.loads(saved)
    assert copy.render().split() == POSITIONS.split()[3:15]
    assert not copy.reset()[1]["action_mask"].any()


@pytest.mark.parametrize("make", [SnakeEnv, SnakeVectorEnv])
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"start_length": 0}, ValueError, "start_length must be from 1"),
        ({"max_moves": 0}, ValueError, "max_moves must be from 1"),
        ({"start_length": 10}, ValueError, "does not fit a 10x10 board"),
        ({"reverse": "maybe"}, ValueError, "expected fatal, ignored or allowed"),
        ({"start": "centr"}, ValueError, "expected random, centre, corner or a file"),
        ({"start": Path("corner")}, ValueError, "cannot read that file"),
        ({"start": 3}, TypeError, "start"),
        ({"start": "hard.txt", "size": 10}, ValueError, "contradicts the size 10x10"),
        ({"start": "hard.txt", "start_length": 6}, ValueError, "contradicts the start length 6"),
    ],
)
def test_bad_rules_are_refused(make, options, error, message):
    with pytest.raises(error, match=re.escape(message)):
        make(**options)
