import json
import pickle
import signal
import time
from pathlib import Path

import numpy as np
import pytest

import snake_arena

FROZEN = Path(__file__).parents[2] / "tests" / "fixtures" / "results-v1.jsonl"


@pytest.fixture
def games(arena):
    arena("run champion greedy --size 6x4 --seed 5 -n 6 --out games.jsonl")
    return Path("games.jsonl")


def as_lists(results):
    return {name: column.tolist() for name, column in results.columns().items()}


def test_the_columns_are_those_of_the_file():
    results = snake_arena.read_results(FROZEN)
    lines = [line for line in map(json.loads, FROZEN.read_text().splitlines()) if "game" in line]
    names = ("solver", "game", "outcome", "cause", "score", "moves", "time_ns")
    expected = [tuple("" if line[name] is None else line[name] for name in names) for line in lines]
    assert sorted(zip(*(as_lists(results)[name] for name in names), strict=True)) == sorted(expected)
    assert (results.size, results.seed, results.stall) == ((4, 4), 7, 13)
    assert [len(results.replay(row).actions) for row in range(len(results))] == results.moves.tolist()


@pytest.mark.parametrize("observation", ["grid", "features"])
def test_a_replay_is_what_the_environment_shows(games, observation):
    results = snake_arena.read_results(games)
    assert results.solver.tolist() == ["champion"] * 6 + ["greedy"] * 6
    env = snake_arena.SnakeEnv(results.size, observation=observation)
    for row in range(len(results)):
        seen, info = env.reset(seed=results.seed, options={"game": results.game[row]})
        for expected, action_mask, action, reward in zip(*results.replay(row, observation=observation), strict=True):
            assert np.array_equal(expected, seen)
            assert np.array_equal(action_mask, info["action_mask"])
            seen, earned, *_, info = env.step(action)
            assert earned == reward
        assert info["score"] == results.score[row]


@pytest.mark.parametrize(("start", "stop"), [(3, 9), (-4, None), (5, 10**30), (9, 3), (10**30, None)])
def test_part_of_a_replay_is_a_slice_of_it(games, start, stop):
    results = snake_arena.read_results(games)
    for part, whole in zip(results.replay(-12, start=start, stop=stop), results.replay(0), strict=True):
        assert np.array_equal(part, whole[start:stop])


def test_a_pickle_has_the_columns_and_the_replays(games):
    results = snake_arena.read_results(games)
    twin = pickle.loads(pickle.dumps(results))
    assert (repr(twin), as_lists(twin)) == (repr(results), as_lists(results))
    np.testing.assert_equal(twin.replay(7), results.replay(7))


def test_changing_a_column_changes_no_replay(games):
    results = snake_arena.read_results(games)
    expected = results.replay(0)
    results.moves.sort()
    results.game += 1
    np.testing.assert_equal(results.replay(0), expected)


def test_a_signal_stops_a_long_read(arena):
    arena("run hamiltonian --size 40 -n 60 --out games.jsonl")
    before = time.process_time()
    snake_arena.read_results("games.jsonl")
    whole = time.process_time() - before

    # This timer and the clock count CPU time, so that a busy machine changes neither.
    handler = signal.signal(signal.SIGPROF, signal.default_int_handler)
    try:
        before = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, whole / 20)
        with pytest.raises(KeyboardInterrupt):
            snake_arena.read_results("games.jsonl")
        assert time.process_time() - before < 0.7 * whole
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)


def test_a_replay_that_would_fill_the_memory_is_refused(arena):
    arena("run greedy --size 128 -n 5 --out games.jsonl")
    results = snake_arena.read_results("games.jsonl")
    with pytest.raises(ValueError, match="replay the game in parts"):
        results.replay(results.moves.argmax())
    with pytest.raises(IndexError, match="no row 5 among 5 games"):
        results.replay(5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_has_saved_reads_the_same(games, encoding):
    Path("saved.jsonl").write_text(games.read_text(), encoding, newline="\r\n")
    assert as_lists(snake_arena.read_results("saved.jsonl")) == as_lists(snake_arena.read_results(games))


def test_an_unfinished_line_is_dropped_with_a_warning(games):
    games.write_text(games.read_text()[:-20])
    with pytest.warns(UserWarning, match="line 13 was left unfinished"):
        assert len(snake_arena.read_results(games)) == 11


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"score":23', '"score":22', r"game \d of `champion` is false: its moves score 23, not 22"),
        ('"score":23', '"score":99', r"line \d+: .*99"),
        ('"seed":5', '"seed":6', "is false"),
        ('"width":6', '"width":600', "line 1: the board is 600x4"),
        ('"packed":"', '"packed":"!', "not base64"),
    ],
)
def test_damage_is_named(games, old, new, message):
    games.write_text(games.read_text().replace(old, new))
    with pytest.raises(ValueError, match=message):
        snake_arena.read_results(games)


def test_files_that_cannot_be_read_together_are_named(games):
    with pytest.raises(FileNotFoundError, match=r"cannot read lost\.jsonl"):
        snake_arena.read_results(games, "lost.jsonl")
    with pytest.raises(IsADirectoryError, match="it is a folder"):
        snake_arena.read_results(".")
    with pytest.raises(ValueError, match="board size 4x4, not 6x4"):
        snake_arena.read_results(games, FROZEN)
