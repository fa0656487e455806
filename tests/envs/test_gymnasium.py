import copy
import pickle
import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from hypothesis import given
from hypothesis import strategies as st
from oracle import Oracle
from worlds import games

import snakelab
from snakelab.senses.catalogue import built_in_senses

ID = "snakelab/Snake-v0"
REWARDS = {"food": 30, "win": 7, "death": -100, "starving": -50, "loss_per_fill": -8, "nearer": 1, "other": -5}


@pytest.mark.parametrize("imports", ["gymnasium, snakelab", "snakelab, gymnasium"])
def test_it_is_registered_in_either_order_of_imports(imports):
    subprocess.run([sys.executable, "-W", "error", "-c", f"import {imports}; gymnasium.spec('{ID}')"], check=True)


@pytest.mark.parametrize(
    "options",
    [
        *({"sense": sense} for sense in built_in_senses()),
        {"sense": "planes", "flat": False, "board": "3^4"},
        {"sense": "window:2", "relative": True, "wrap": True},
        {"sense": "own"},
    ],
)
def test_gymnasiums_checker_passes_without_a_warning(options):
    snakelab.sense(lambda game: (game.head, game.food), name="own")
    check_env(gymnasium.make(ID, **options).unwrapped)


@given(games(dimensions=(2, 4)), st.sampled_from(["window", "grid", "planes"]))
def test_rewards_flags_and_masks_agree_with_the_oracle(game, sense):
    env = gymnasium.make(ID, board=game.board, rules=game.rules, sense=sense, rewards=REWARDS)
    observation, info = env.reset(seed=game.seed)
    oracle, random = Oracle(env.game, game.rules.max_steps), np.random.default_rng(0)
    while not oracle.ending:
        safe = [not oracle.outcome(action)[2] for action in range(env.action_space.n)]
        assert env.action_masks().tolist() == info["action_mask"].astype(bool).tolist() == safe
        action = random.choice(np.flatnonzero(safe)) if any(safe) else 0
        distance, score = sum(map(abs, oracle.offset(oracle.body[0]))), oracle.score
        observation, reward, terminated, truncated, info = env.step(action)
        oracle.step(action)
        if oracle.ending in ("wall", "body", "starved"):
            expected = (-50 if oracle.ending == "starved" else -100) - 8 * len(oracle.body) / len(oracle.open)
        elif oracle.score > score:
            expected, oracle.food = 30 + 7 * (oracle.ending == "won"), env.game.food
        else:
            expected = 1 if sum(map(abs, oracle.offset(oracle.body[0]))) < distance else -5
        assert (reward, info.get("ending"), info["score"]) == (pytest.approx(expected), oracle.ending, oracle.score)
        assert terminated is (oracle.ending in ("won", "wall", "body"))
        assert truncated is (oracle.ending in ("starved", "step_limit"))
        assert observation in env.observation_space
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_relative_moves_and_default_rewards():
    env = gymnasium.make(ID, board="5x5", rules="move-scorer", relative=True, sense="window")
    env.reset(seed=0)
    heads, total = [], 0
    for action in (0, 1, 2, 1, 1):
        observation, reward, *_, info = env.step(action)
        heads.append(env.game.head)
        total += reward
        np.testing.assert_array_equal(observation, env.game.observe("window", relative=True))
    assert heads == [(2, 1), (2, 0), (1, 0), (0, 0), (0, 0)]
    assert (total, info["ending"]) == (info["score"] - 1, "wall")


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        {"board": "2x3", "sense": "rays", "max_steps": 9},
        {"board": "3^3", "sense": "planes", "flat": False},
        {"relative": True},
    ],
)
def test_the_vector_env_matches_single_envs(mode, options):
    native = gymnasium.make_vec(ID, 6, autoreset_mode=mode, **options)
    singles = gymnasium.make_vec(ID, 6, "sync", vector_kwargs={"autoreset_mode": mode}, **options)
    assert type(native).__name__ == "SnakeVectorEnv"
    assert (native.observation_space, native.action_space) == (singles.observation_space, singles.action_space)
    results = [(native.reset(seed=3), singles.reset(seed=3))]
    native.action_space.seed(0)
    for _ in range(200):
        actions = native.action_space.sample()
        results.append((native.step(actions), singles.step(actions)))
        if mode is AutoresetMode.DISABLED and (ended := results[-1][0][2] | results[-1][0][3]).any():
            results.append(tuple(envs.reset(options={"reset_mask": ended}) for envs in (native, singles)))
    for ours, theirs in results:  # Compared only now, so a reused buffer would show.
        assert data_equivalence(ours[:-1], theirs[:-1], exact=True)
        assert present(ours[-1]) == present(theirs[-1])
    assert sum(len(ours) > 2 and ours[2].sum() for ours, _ in results) > 20


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_workers_and_a_reused_buffer_change_no_result(mode):
    make = partial(gymnasium.make_vec, ID, 1000, board="4x5", sense="cells:2", max_episode_steps=9, autoreset_mode=mode)
    one, *others = make(), make(workers=3, flat=False), make(workers=200, copy=False, flat=False)
    buffer, random = [envs.reset(seed=1)[0] for envs in (one, *others)][-1], np.random.default_rng(0)
    for turn in range(30):
        if turn == 15:
            others[0].close()
            others[0] = pickle.loads(pickle.dumps(others[0]))
        observations, *rest, info = one.step(actions := random.integers(4, size=1000))
        ends = info.get("final_info", info)
        assert np.array_equal(np.not_equal(ends["ending"], None), rest[1] | rest[2])
        for envs in others:
            seen, *others_rest, others_info = envs.step(actions)
            assert data_equivalence((seen, *others_rest), (observations.reshape(-1, 5, 5), *rest), exact=True)
            assert np.array_equal(others_info["action_mask"], info["action_mask"])
            assert np.array_equal(others_info.get("final_info", others_info)["ending"], ends["ending"])
        assert seen is buffer or np.shares_memory(seen, buffer)
    for envs in others:
        envs.close()


def test_observations_that_outgrow_the_cache_are_the_same():
    large, small = (gymnasium.make_vec(ID, count, board="12x12", sense="planes", workers=2) for count in (3000, 70))
    large.reset(seed=0), small.reset(seed=2930)
    for actions in np.random.default_rng(0).integers(4, size=(5, 3000)):
        assert np.array_equal(large.step(actions)[0][2930:], small.step(actions[2930:])[0])
    large.close(), small.close()


def test_a_sense_that_fails_on_any_worker_is_reported():
    snakelab.sense(lambda game: (game.neighbour(game.head, 3 + (game.steps == 200)),), name="fails-late")
    envs = gymnasium.make_vec(ID, 500, sense="fails-late", board="30x30", wrap=True, workers=3)
    envs.reset(seed=0)
    for _ in range(199):
        envs.step(np.zeros(500, int))
    with pytest.raises(snakelab.InputError, match="out of range"):
        envs.step(np.zeros(500, int))
    envs.close()


@pytest.mark.parametrize("option", [{"workers": 0}, {"workers": 257}, {"workers": "2"}, {"copy": "no"}])
def test_bad_workers_and_copy_are_refused(option):
    with pytest.raises(snakelab.InputError, match=next(iter(option))):
        gymnasium.make_vec(ID, 4, **option)


def present(info):
    """The values of a vector info that its masks mark as there."""
    return {
        key: present(values) if isinstance(values, dict) else [np.array(v).tolist() for v in values[info[f"_{key}"]]]
        for key, values in info.items()
        if not key.startswith("_")
    }


def test_max_episode_steps_truncates_a_vector_env():
    envs = gymnasium.make_vec(ID, 2, wrap=True, max_episode_steps=3)
    envs.reset(seed=0)
    assert [envs.step([0, 1])[3].tolist() for _ in range(4)] == [[False] * 2, [False] * 2, [True] * 2, [False] * 2]


@pytest.mark.parametrize("actions", [[0, 4], [-1, 0], [0], [0.0, 1.0]])
def test_bad_actions_are_refused(actions):
    envs = gymnasium.make_vec(ID, 2)
    envs.reset()
    with pytest.raises(snakelab.InputError):
        envs.step(actions)


def test_rendering_shows_slices_side_by_side():
    text, picture = (gymnasium.make(ID, board="3x4x4", render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(seed=0)
    picture.reset(seed=0)
    rows = text.render().splitlines()[:-1]
    assert ([len(row.split()) for row in rows], "".join(rows).count("@")) == ([12] * 4, 1)
    height, width, colours = picture.render().shape
    assert (width > 3 * height, colours) == (True, 3)


@pytest.mark.parametrize("relative", [False, True])
def test_a_batched_model_plays_the_same_games_as_a_function(relative):
    weights = np.random.default_rng(1).normal(size=(5 * 16, 3 if relative else 4))
    sizes = []

    def model(observations):
        sizes.append(len(observations))
        return (observations.reshape(len(observations), -1) @ weights).argmax(axis=1)

    def one(game):
        choice = (game.observe("planes") @ weights).argmax()
        return (game.heading + 1 - choice) % 4 if relative else choice

    options = {"board": "4x4", "games": 1100, "seed": 2, "max_steps": 12}
    batched = snakelab.evaluate(model, sense="planes", relative=relative, flat=False, record="a.jsonl", **options)
    np.testing.assert_array_equal(batched.outcomes, snakelab.evaluate(one, record="b.jsonl", **options).outcomes)
    assert snakelab.read_record("a.jsonl", 1090) == snakelab.read_record("b.jsonl", 1090)
    assert (max(sizes), batched.assist) == (1024, "none")


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_deep_copies_go_on_as_the_original_does(duplicate):
    env = gymnasium.make(ID, sense="rays")
    env.reset(seed=1)
    twin = duplicate(env)
    while not (result := env.step(1))[2]:
        assert data_equivalence(twin.step(1), result, exact=True)
    assert twin.step(1)[2]


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_dying_on_the_last_allowed_step_also_truncates(limit):
    native, singles = (gymnasium.make_vec(ID, 8, mode, board="3x3", max_episode_steps=limit) for mode in (None, "sync"))
    np.testing.assert_array_equal(native.reset(seed=0)[0], singles.reset(seed=0)[0])
    both = 0
    for actions in np.random.default_rng(0).integers(4, size=(40, 8)):
        ours = native.step(actions)[:4]
        np.testing.assert_equal(ours, singles.step(actions)[:4])
        both += (ours[2] & ours[3]).sum()
    assert both


@pytest.mark.parametrize("make", [partial(gymnasium.make, ID), partial(gymnasium.make_vec, ID, 3)])
def test_reset_follows_np_random_and_refuses_options(make):
    def first(seed):
        env = make()
        env.reset(seed=1)
        env.np_random = np.random.default_rng(seed)
        return [env.reset()[0].tolist() for _ in range(2)]

    assert first(5) == first(5) != first(6)
    assert first(5)[0] != first(5)[1]
    with pytest.raises(snakelab.InputError, match="no option 'board'"):
        make().reset(options={"board": "6x6"})


@pytest.mark.parametrize(
    "mask", [[True, False, True], np.array([0, 2, 1]), np.array([True]), True, np.ones((3, 1), bool)]
)
def test_a_reset_mask_is_one_boolean_a_game(mask):
    envs = gymnasium.make_vec(ID, 3)
    envs.reset(seed=0)
    with pytest.raises(snakelab.InputError, match="3 booleans"):
        envs.reset(options={"reset_mask": mask})
