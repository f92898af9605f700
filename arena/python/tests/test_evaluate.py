import json
from pathlib import Path

import numpy as np
import pytest

import snake_arena


def evaluate(policy, **options):
    usual = {"size": (6, 5), "games": 40, "observation": "features", "name": "net", "progress": False}
    return snake_arena.evaluate(policy, **usual | options)


def first_legal(_, action_masks):
    return action_masks.argmax(axis=1)


def never_asked(*_):
    pytest.fail("the policy was asked")


def test_its_file_merges_with_the_ladder_and_verifies(arena, towards_fruit):
    results = snake_arena.evaluate(towards_fruit, observation="features", name="net", out="net.jsonl")
    arena("run greedy --out ladder.jsonl")
    report = json.loads(arena("report ladder.jsonl net.jsonl --verify --format json"))
    _, net = report["solvers"]
    assert (net["name"], net["games"], report["missing"]) == ("net", 2000, 0)
    assert net["avg_score"] == pytest.approx(results.score.mean())
    assert net["avg_merit"] == pytest.approx(results.merit.mean())
    assert results.time_ns.all()
    assert set(results.cause[results.outcome == "died"]) == {"gave-up"}


def test_it_plays_the_games_that_the_policy_plays_as_a_program(arena, traces, towards_fruit):
    Path("net.py").write_text(
        "import numpy as np, snake_arena\n"
        "def policy(features, action_masks):\n"
        "    print('.', end='')\n"
        "    return np.argmax(action_masks * (1 + features[:, 8:12]), axis=1)\n"
        "snake_arena.serve(policy, name='net', observation='features', size=(6, 5))\n"
    )
    arena("run ./net.py --size 6x5 --seed 3 --stall 12 -n 40 -j 1 --move-timeout off --out program.jsonl")
    evaluate(towards_fruit, seed=3, stall=12, batch_size=7, out="net.jsonl")
    assert traces("net.jsonl") == traces("program.jsonl")
    assert "it plays only on 6x5" in arena("run ./net.py -n 1", status=2)


def test_a_policy_is_known_by_its_name_and_its_play(towards_fruit):
    evaluate(towards_fruit, out="a.jsonl")
    evaluate(towards_fruit, out="again.jsonl", batch_size=3)
    evaluate(towards_fruit, out="renamed.jsonl", name="twin")
    evaluate(first_legal, out="other.jsonl")
    results = snake_arena.read_results(*sorted(Path().glob("*.jsonl")))
    assert results.solver.tolist() == ["net#1"] * 40 + ["net#2"] * 40 + ["twin"] * 40


def test_the_policy_gets_full_batches_of_new_arrays():
    seen = []

    def policy(observations, action_masks):
        seen.append((observations, observations.copy()))
        return first_legal(observations, action_masks).tolist()

    results = evaluate(policy, observation="grid", batch_size=16, stall=9)
    assert seen[0][0].shape == (16, 5, 6, 6)
    assert max(len(observations) for observations, _ in seen) == 16
    assert all(np.array_equal(*pair) for pair in seen)
    assert (results.game.tolist(), set(results.outcome)) == (list(range(40)), {"stalled"})


def test_an_illegal_action_loses_the_game(arena):
    results = evaluate(lambda _, action_masks: action_masks.argmin(axis=1), out="net.jsonl")
    assert (set(results.cause), results.moves.max()) == ({"wall", "reversed"}, 0)
    arena("report --verify net.jsonl")


def test_it_shows_progress_unless_told_not_to(capsys, towards_fruit):
    evaluate(towards_fruit)
    assert capsys.readouterr() == ("", "")
    evaluate(towards_fruit, progress=True)
    printed = capsys.readouterr()
    assert (printed.out, "40/40" in printed.err) == ("", True)


def test_a_file_is_replaced_only_on_request(towards_fruit):
    Path("net.jsonl").write_text("precious")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        evaluate(never_asked, out="net.jsonl")
    assert Path("net.jsonl").read_text() == "precious"
    evaluate(towards_fruit, out="net.jsonl", overwrite=True)
    assert len(snake_arena.read_results("net.jsonl")) == 40


def test_a_file_that_appears_meanwhile_is_kept(towards_fruit):
    def policy(*arrays):
        Path("net.jsonl").write_text("precious")
        return towards_fruit(*arrays)

    with pytest.raises(FileExistsError):
        evaluate(policy, out="net.jsonl", stall=5)
    assert Path("net.jsonl").read_text() == "precious"


def test_an_interrupt_changes_no_file():
    def interrupted(*_):
        raise KeyboardInterrupt

    Path("old.jsonl").write_text("precious")
    for out in ("old.jsonl", "new.jsonl"):
        with pytest.raises(KeyboardInterrupt):
            evaluate(interrupted, out=out, overwrite=True)
    assert [path.read_text() for path in Path().iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("out", "error"), [(".", IsADirectoryError), ("new/", IsADirectoryError), ("no/net.jsonl", FileNotFoundError)]
)
def test_a_path_that_cannot_be_written_is_refused_before_the_games(out, error):
    with pytest.raises(error, match="folder"):
        evaluate(never_asked, out=out, overwrite=True)


def test_a_name_stays_text(arena, capsys, towards_fruit):
    name = 'żmija, "v2"\x1b[2J\n'
    evaluate(towards_fruit, name=name, out="net.jsonl", progress=True)
    assert snake_arena.read_results("net.jsonl").solver[0] == name
    assert "\x1b" not in capsys.readouterr().err + arena("report net.jsonl")
