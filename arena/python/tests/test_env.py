import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import snake_arena


def make(**options):
    return gymnasium.make("SnakeArena-v1", **options).unwrapped


def tiles(channel):
    return [[x, y] for y, x in np.argwhere(channel).tolist()]


@pytest.mark.parametrize("observation", ["grid", "features"])
@pytest.mark.parametrize("size", [2, 10, (12, 8)])
def test_gymnasium_accepts_it(size, observation):
    check_env(make(size=size, observation=observation))


@pytest.mark.parametrize(
    ("solver", "size", "stall", "outcome"),
    [("hamiltonian", "4x3", 600, "won"), ("greedy", "12x8", 900, "died"), ("random", "7x9", 20, "stalled")],
)
def test_successive_episodes_are_the_games_of_the_arena(arena, traces, solver, size, stall, outcome):
    seed = 2**64 - 1
    arena(f"run {solver} --size {size} --stall {stall} --seed {seed} -n 20 --out games.jsonl")
    games = traces("games.jsonl")
    assert outcome in {trace["outcome"] for trace in games}
    env = make(size=size, stall=stall)
    for trace in games:
        grid, info = env.reset(seed=seed) if trace["game"] == 0 else env.reset()
        assert (info["game"], tiles(grid[..., 1])) == (trace["game"], [trace["start"]])
        fruits = tiles(grid[..., 3])
        for letter in trace["moves"]:
            assert info["action_mask"]["URDL".index(letter)]
            grid, reward, terminated, truncated, info = env.step("URDL".index(letter))
            fruits += tiles(grid[..., 3]) * int(reward)
        if trace["cause"] == "gave-up":
            assert not info["action_mask"].any()
            _, _, terminated, truncated, info = env.step(0)
        assert (fruits, info["score"], info["outcome"]) == (trace["fruits"], trace["score"], trace["outcome"])
        assert (terminated, truncated) == (trace["outcome"] != "stalled", trace["outcome"] == "stalled")


def test_a_game_can_be_picked_by_number():
    env = make()
    starts = [env.reset(seed=1)[0], *(env.reset()[0] for _ in range(8))]
    assert np.array_equal(make().reset(seed=np.int64(1), options={"game": 7})[0], starts[7])
    assert np.array_equal(env.reset(options={"game": 3})[0], starts[3])
    assert np.array_equal(env.reset()[0], starts[4])
    env.reset(options={"game": 2**64 - 1})
    assert np.array_equal(env.reset()[0], starts[0])


def test_a_drawn_seed_is_known_and_differs():
    first, second = make(size=100), make(size=100)
    start, _ = first.reset()
    second.reset()
    assert first.np_random_seed != second.np_random_seed
    assert np.array_equal(second.reset(seed=first.np_random_seed)[0], start)


def test_exactly_the_masked_actions_are_fatal():
    env = make(size=4)
    env.action_space.seed(0)
    _, info = env.reset(seed=3)
    causes = set()
    for _ in range(400):
        ends = [copy.deepcopy(env).step(action)[4] for action in range(4)]
        causes |= {end.get("cause") for end in ends}
        legal = [end.get("outcome") != "died" for end in ends]
        assert legal == info["action_mask"].tolist() == env.action_masks().tolist()
        _, _, terminated, _, info = env.step(env.action_space.sample(info["action_mask"]))
        if terminated:
            _, info = env.reset()
    assert causes == {None, "wall", "body", "reversed"}


def test_the_grid_has_its_six_channels():
    grid, action_mask = snake_arena.observe("> > v \n * . D")
    assert (grid.dtype, action_mask.dtype) == (np.float32, np.bool_)
    assert np.moveaxis(grid, 2, 0).tolist() == [
        [[1, 1, 1], [0, 0, 1]],
        [[0, 0, 0], [0, 0, 1]],
        [[1, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [1, 0, 0]],
        [[0.25, 0.5, 0.75], [0, 0, 1]],
        [[0, 0, 1], [0, 0, 0]],
    ]
    assert action_mask.tolist() == [False, False, False, True]


def test_the_tile_behind_a_new_snake_is_marked_if_it_is_on_the_board():
    assert tiles(snake_arena.observe(". R . \n . . *")[0][..., 5]) == [[0, 0]]
    assert tiles(snake_arena.observe("R . . \n . . *")[0][..., 5]) == []


def test_the_features_are_in_their_order():
    features, _ = snake_arena.observe("v . . . . \n > R . . . \n . . . . *", observation="features")
    legal, heading, fruit, tail, room = features[:20].reshape(5, 4).tolist()
    assert (legal, heading, fruit, tail) == ([1, 1, 1, 0], [0, 1, 0, 0], [0, 1, 1, 0], [1, 0, 0, 1])
    assert (room, features[20]) == ([0.5, 0.75, 0.5, 0], np.float32(3 / 15))


@pytest.mark.parametrize("size", [(2, 2), (12, 8), (3, 128), (77, 77)])
def test_both_renderings_show_the_position(size):
    text, picture = make(size=size, render_mode="ansi"), make(size=size, render_mode="rgb_array")
    grid, _ = text.reset(seed=2)
    picture.reset(seed=2)
    assert np.array_equal(snake_arena.observe(text.render())[0], grid)
    image = picture.render()
    tile = len(image) // size[1]
    assert (image.shape, image.dtype) == ((size[1] * tile, size[0] * tile, 3), np.uint8)
    painted = (image[tile // 2 :: tile, tile // 2 :: tile] != image[0, 0]).any(axis=2)
    assert np.array_equal(painted, grid[..., 0] + grid[..., 3])


def test_it_can_be_sent_to_other_processes():
    envs = gymnasium.make_vec("SnakeArena-v1", 2, vectorization_mode="async", size=5)
    observations, _ = envs.reset(seed=4)
    envs.close()
    assert np.array_equal(observations[0], pickle.loads(pickle.dumps(make(size=5))).reset(seed=4)[0])


def test_a_step_needs_a_game_that_is_not_over():
    env = make()
    with pytest.raises(ResetNeeded, match="no game yet"):
        env.step(0)
    _, info = env.reset(seed=1)
    env.step(info["action_mask"].argmin())
    with pytest.raises(ResetNeeded, match="game 0 is over, since the snake has died"):
        env.step(0)


@pytest.mark.parametrize("observation", ["grid", "features"])
def test_a_pickle_goes_on_with_the_same_game(observation):
    env = make(size=(4, 3), stall=6, observation=observation)
    env.action_space.seed(0)
    _, info = env.reset(seed=2**64 - 1, options={"game": 7})
    outcomes = set()
    for _ in range(300):
        twin = pickle.loads(pickle.dumps(env))
        if "outcome" in info:
            outcomes.add(info["outcome"])
            with pytest.raises(ResetNeeded, match=info["outcome"]):
                twin.step(0)
            results = env.reset(), twin.reset()
        else:
            action = env.action_space.sample(info["action_mask"] if info["score"] < 2 else None)
            results = env.step(action), twin.step(action)
        np.testing.assert_equal(*results)
        info = results[0][-1]
    assert outcomes == {"died", "stalled"}
