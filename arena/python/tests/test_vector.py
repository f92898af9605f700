import pickle
import sys
import threading
import weakref
from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import snake_arena


def make(num_envs, **options):
    return gymnasium.make_vec("SnakeArena-v1", num_envs, **options)


def mostly_legal(info, rng):
    return np.argmax(rng.random(info["action_mask"].shape) + 0.8 * info["action_mask"], axis=1)


@pytest.mark.parametrize("observation", ["grid", "features"])
def test_each_environment_plays_its_own_games_as_a_single_one_would(observation):
    options = {"size": (3, 2), "stall": 5, "observation": observation}
    envs = make(5, **options)
    assert isinstance(envs, snake_arena.SnakeVectorEnv)
    singles = [snake_arena.SnakeEnv(**options) for _ in range(5)]
    observations, info = envs.reset(seed=9, options={"game": 100})
    infos = [env.reset(seed=9, options={"game": 100 + row})[1] for row, env in enumerate(singles)]
    rng = np.random.default_rng(0)
    outcomes = set()
    for _ in range(600):
        actions = mostly_legal(info, rng)
        observations, *effects, info = envs.step(actions)
        assert observations in envs.observation_space
        assert np.array_equal(envs.action_masks(), info["action_mask"])
        for row, env in enumerate(singles):
            if "outcome" in infos[row]:
                outcomes.add(infos[row]["outcome"])
                expected, infos[row] = env.reset(options={"game": infos[row]["game"] + 5})
                expected_effects = [0, False, False]
            else:
                expected, *expected_effects, infos[row] = env.step(actions[row])
            assert np.array_equal(observations[row], expected)
            assert [effect[row] for effect in effects] == expected_effects
            assert all(np.array_equal(info[key][row], infos[row][key]) for key in ("action_mask", "score", "game"))
    assert outcomes == {"won", "died", "stalled"}


def test_a_reset_without_a_seed_goes_on_to_new_games():
    envs = make(3)
    games = [envs.reset(seed=seed)[1]["game"].tolist() for seed in (1, None, 1)]
    assert games == [[0, 1, 2], [3, 4, 5], [0, 1, 2]]


def test_gymnasium_can_count_its_episodes():
    envs = RecordEpisodeStatistics(make(4, size=3), buffer_length=1000)
    envs.reset(seed=1)
    envs.action_space.seed(1)
    scores = []
    for _ in range(200):
        _, _, terminated, _, info = envs.step(envs.action_space.sample())
        scores += info["score"][terminated].tolist()
    assert any(scores)
    assert list(envs.return_queue) == scores


def test_each_environment_has_its_own_info_and_frame():
    envs = DictInfoToList(make(4, render_mode="ansi"))
    observations, infos = envs.reset(seed=1)
    assert [info["game"] for info in infos] == [0, 1, 2, 3]
    assert np.array_equal([snake_arena.observe(frame)[0] for frame in envs.render()], observations)


def test_its_action_space_takes_its_masks():
    envs = make(50)
    _, info = envs.reset(seed=1)
    assert envs.action_space == gymnasium.vector.utils.batch_space(envs.single_action_space, 50)
    assert info["action_mask"][range(50), envs.action_space.sample(info["action_mask"])].all()


@pytest.mark.parametrize(("size", "observation"), [(10, "grid"), (30, "grid"), (10, "features")])
def test_a_large_vector_plays_as_its_parts_would(size, observation):
    options = {"size": size, "observation": observation, "stall": 20, "copy": False}
    envs = make(203, **options)
    singles = [make(1, **options) for _ in range(203)]
    observations, info = envs.reset(seed=1)
    for game, single in enumerate(singles):
        single.reset(seed=1, options={"game": game})
    playing = np.ones(203, np.bool_)
    rng = np.random.default_rng(0)
    while playing.any():
        actions = mostly_legal(info, rng)
        observations += 7
        observations, rewards, terminated, truncated, info = envs.step(actions)
        for row in np.flatnonzero(playing):
            *expected, single_info = singles[row].step([actions[row]])
            for column, (value,) in zip((observations, rewards, terminated, truncated), expected, strict=True):
                assert np.array_equal(column[row], value)
            assert all(np.array_equal(info[key][row], single_info[key][0]) for key in info)
        playing &= ~(terminated | truncated)


def test_once_started_it_can_be_copied_but_not_pickled():
    envs = pickle.loads(pickle.dumps(make(3)))
    envs.reset(seed=1)
    twin = deepcopy(envs)
    np.testing.assert_equal(envs.step([0, 1, 2]), twin.step([0, 1, 2]))
    with pytest.raises(TypeError, match="cannot be pickled after its first reset"):
        pickle.dumps(envs)


@pytest.mark.parametrize("copy", [True, False])
def test_only_observations_are_overwritten_and_only_on_request(copy):
    envs = make(8, copy=copy)
    observations, info = envs.reset(seed=1)
    rng = np.random.default_rng(0)
    kept = [(observations, observations.copy())]
    others = []
    for _ in range(30):
        observations, *effects, info = envs.step(mostly_legal(info, rng))
        kept.append((observations, observations.copy()))
        others += [(array, array.copy()) for array in (*effects, *info.values())]
    assert all(np.array_equal(*pair) for pair in others)
    assert all(np.array_equal(*pair) for pair in kept) == copy
    assert (kept[0][0] is observations) != copy


def test_observations_that_the_user_has_changed_do_no_harm():
    envs, reference = make(2, copy=False), make(2)
    observations, _ = envs.reset(seed=1)
    reference.reset(seed=1)
    observations += 7
    assert np.array_equal(envs.step([0, 1])[0], reference.step([0, 1])[0])
    observations.flags.writeable = False
    with pytest.raises(TypeError, match="not writeable"):
        envs.step([0, 1])


def test_any_array_of_integers_will_do_and_a_wrong_action_moves_no_game():
    envs = make(4)
    envs.reset(seed=1)
    expected = envs.step([0, 1, 2, 3])[0]
    for actions in (np.arange(4, dtype=">i2"), np.arange(4, dtype=np.uint64), np.arange(4).repeat(2)[::2]):
        envs.reset(seed=1)
        with pytest.raises(ValueError, match="row 3 is 256"):
            envs.step([1, 1, 1, 256])
        assert np.array_equal(envs.step(actions)[0], expected)


def test_other_threads_run_during_a_step():
    envs = make(64, size=100)
    envs.reset(seed=1)
    games = envs._games
    may_run, has_run = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    thread.start()
    interval = sys.getswitchinterval()
    # From here on, the thread gets the GIL only if a step lets go of it.
    sys.setswitchinterval(1000)
    try:
        may_run.set()
        assert any(games.step(bytes(64), None) and has_run.is_set() for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_no_array_is_kept():
    envs = make(4)
    envs.reset(seed=1)
    *arrays, info = envs.step([0] * 4)
    references = [weakref.ref(array) for array in (*arrays, *info.values())]
    del arrays, info
    assert [reference() for reference in references] == [None] * 10


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
@pytest.mark.parametrize("limits", [{"max_episode_steps": 3}, {"max_episode_steps": 9, "max_moves": 3}])
def test_either_kind_of_vector_takes_a_time_limit_and_samples_from_its_masks(mode, limits):
    envs = make(50, vectorization_mode=mode, size=4, **limits)
    _, info = envs.reset(seed=1)
    for step in (1, 2, 3):
        _, _, terminated, truncated, info = envs.step(envs.action_space.sample(info["action_mask"]))
        assert not terminated.any()
        assert list(truncated) == [step == 3] * 50
