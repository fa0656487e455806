import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import drawn, games, side_by_side

import snakelab
from snakelab import Game, InputError

COLOURS = np.array([(0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)])


@settings(max_examples=60)
@given(games(dimensions=(2, 2), longest=12) | games(dimensions=(3, 4)), st.none() | st.integers(1, 3), st.booleans())
def test_cells_and_pixels_agree_with_the_oracle(game, radius, relative):
    flat, suffix = game.board.dimensions == 2, f":{radius}" if radius else ""
    shape, relative = (2 * radius + 1,) * game.board.dimensions if radius else game.board.shape, relative and flat
    for oracle in side_by_side(game, "hungry", limit=60):
        if game.over or (not flat and game.steps % 10):
            continue
        expected = np.array(oracle.sense_cells(radius, relative), np.uint8).reshape(shape)
        np.testing.assert_array_equal(
            game.observe(f"cells{suffix}", relative=relative, flat=False), expected, strict=True
        )
        if flat:
            image = game.observe(f"pixels{suffix}", relative=relative).transpose(1, 2, 0)
            sides = [next(side for side in range(36, 100, 8) if side >= 4 * cells) for cells in shape]
            margins = [((side - 4 * cells) // 2,) * 2 for side, cells in zip(sides, shape, strict=True)]
            framed = np.pad(np.kron(expected, np.ones((4, 4), int)), margins, constant_values=0 if oracle.wrap else 3)
            assert np.array_equal(image, COLOURS[framed])


def cut_out(game, radius, relative):
    """The square, from the whole board."""
    edges = {"mode": "wrap"} if game.board.wrap else {"constant_values": 3}
    padded = np.pad(game.observe("cells", flat=False), radius, **edges)
    square = padded[tuple(slice(at, at + 2 * radius + 1) for at in game.head)]
    return np.rot90(square, 2 - game.heading) if relative else square


@pytest.mark.parametrize(
    ("board", "radius", "options"),
    [
        ("2x3", 15, {"wrap": True, "relative": True}),
        ("9x14+10@1", 6, {"relative": True}),
        ("7x5", 5, {"wrap": True}),
        ("400x301", 12, {"relative": True, "set": {"rules.start_length": 100}}),
        ("3x6x4x5", 2, {"set": {"rules.start_length": 3}}),
    ],
)
def test_squares_stay_right_from_game_to_game(board, radius, options):
    envs = gymnasium.make_vec("snakelab/Snake-v0", 3, board=board, sense=f"cells:{radius}", flat=False, **options)
    (_, info), random, endings = envs.reset(seed=0), np.random.default_rng(0), 0
    for _ in range(120):
        liking = info["action_mask"] * (random.random() < 0.9) + random.random(info["action_mask"].shape)
        squares, _, terminated, _, info = envs.step(liking.argmax(axis=1))
        endings += terminated.sum()
        for square, game in zip(squares, envs.games, strict=True):
            assert np.array_equal(square, cut_out(game, radius, options.get("relative")))
    assert endings or board.startswith("400")


def test_one_memory_serves_copies_in_turn_on_a_large_board():
    games = [Game("400x301", seed=seed, set={"rules.start_length": 100}) for seed in range(3)]
    first = games[0]
    for game in games * 2:
        twin = first.copy().arrange(game.body, food=game.food)
        for body in (twin.body, twin.body[50:51]):
            assert np.array_equal(twin.arrange(body).observe("cells:9", flat=False), cut_out(twin, 9, False))


def test_a_turned_square_has_the_snake_facing_up():
    game = drawn("""
        . . *
        2 1 .
        . # .
    """)
    assert game.observe("cells:1", flat=False).tolist() == [[0, 0, 1], [2, 4, 0], [0, 3, 0]]
    assert game.observe("cells:1", flat=False, relative=True).tolist() == [[1, 0, 0], [0, 4, 3], [0, 2, 0]]


@pytest.mark.parametrize(("sense", "shape"), [("cells", (10, 10)), ("cells:2", (5, 5)), ("pixels", (3, 44, 44))])
def test_environments_give_bytes(sense, shape):
    envs = gymnasium.make_vec("snakelab/Snake-v0", num_envs=3, sense=sense, flat=False)
    single = gymnasium.make("snakelab/Snake-v0", sense=sense, flat=False).unwrapped
    observations, own = envs.reset(seed=5)[0], single.reset(seed=5)[0]
    assert (observations.dtype, observations.shape, envs.observation_space.dtype) == (np.uint8, (3, *shape), np.uint8)
    np.testing.assert_array_equal(observations[0], own, strict=True)
    np.testing.assert_array_equal(single.game.observe(sense, flat=False), own, strict=True)


def test_cnn_policy_takes_pixels_with_no_wrapper_and_sees_every_corner():
    sb3, torch = pytest.importorskip("stable_baselines3"), pytest.importorskip("torch")
    env = snakelab.sb3_env(2, board="10x13", sense="pixels")
    model = sb3.PPO("CnnPolicy", env, n_steps=4, batch_size=8, n_epochs=1, seed=0, device="cpu").learn(8)
    assert model.env is env
    images = torch.tensor(env.reset() / 255, dtype=torch.float32, requires_grad=True)
    model.policy.features_extractor(images + 0.5).sum().backward()
    assert images.grad.abs().sum((0, 1))[[0, 0, -1, -1], [0, -1, 0, -1]].all()
    with pytest.raises(InputError, match="trains no CnnPolicy"):
        snakelab.train("sb3-ppo", steps=10, set={"sense": "pixels"})


@pytest.mark.parametrize(
    ("board", "sense", "message"),
    [
        ("5x5", "cells:16", "from 1 to 15"),
        ("5x5", "cells:0", "from 1 to 15"),
        ("3^8", "cells:3", "limit of 20,000"),
        ("50000x2x2", "cells:13", "With a margin of 13"),
        ("3x3x3", "pixels", "needs a 2-D board"),
        ("200x5", "pixels", "Give a radius"),
    ],
)
def test_limits(board, sense, message):
    with pytest.raises(InputError, match=message):
        Game(board).observe(sense)
