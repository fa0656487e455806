"""A zip that Stable-Baselines3 really saved either makes the moves of its `predict`, or is refused with the cause."""

import itertools
from itertools import islice
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.wrappers import TransformAction, TransformObservation

import snakelab
from snakelab import Game, InputError

sb3 = pytest.importorskip("stable_baselines3", reason="it needs PyTorch, from the extra sb3")
contrib = pytest.importorskip("sb3_contrib")
torch = pytest.importorskip("torch")
QUICK = {
    "PPO": {"n_steps": 32, "batch_size": 32, "n_epochs": 1},
    "A2C": {},
    "DQN": {"learning_starts": 32, "buffer_size": 200},
}
QUICK["MaskablePPO"] = QUICK["TRPO"] = {"n_steps": 32, "batch_size": 32}


def make(**options):
    return gymnasium.make("snakelab/Snake-v0", **options)


def seen_as(space, transform=lambda seen: seen, **options):
    """As someone else's environment: it has a space of its own."""
    return TransformObservation(make(**options), transform, space)


def saved(env, algorithm="PPO", policy="MlpPolicy", **shape):
    kind = getattr(sb3, algorithm, None) or getattr(contrib, algorithm)
    model = kind(policy, env, policy_kwargs=shape, seed=1, **QUICK.get(algorithm, {})).learn(64)
    with torch.no_grad():  # Larger weights, so that its moves depend on what it sees.
        for parameter in model.policy.parameters():
            parameter.normal_(0, 0.3)
    model.save("model.zip")
    return model


def require_same_moves(model, agent, options, actions=None):
    """On 1,000 positions of greedy's games."""
    games = (Game(options["board"], seed=seed) for seed in itertools.count())
    positions = (game for start in games for game in snakelab.load("greedy").play(start) if not game.over)
    relative, moves = options.get("relative", False), set()
    for game in islice(positions, 1000):
        seen = game.observe(options["sense"], relative=relative, flat=options.get("flat", True))
        by_output = (
            (game.heading + np.array([1, 0, -1])) % 4 if relative else np.array(actions or range(game.board.actions))
        )
        masks = {"action_masks": np.array([not game.is_fatal(a) for a in by_output])} if agent.assist == "mask" else {}
        if all(mask.any() for mask in masks.values()):
            assert agent.act(game) == by_output[model.predict(seen, deterministic=True, **masks)[0]]
            moves.add(agent.act(game))
    assert len(moves) > 1


@pytest.mark.parametrize(
    ("algorithm", "shape", "options"),
    [
        ("PPO", {}, {"board": "3x3x3", "sense": "grid"}),
        ("PPO", {"share_features_extractor": False}, {"board": "6x6", "sense": "grid"}),
        (
            "PPO",
            {"net_arch": {"pi": [9, 40], "vf": [3]}, "activation_fn": torch.nn.ReLU},
            {"board": "4x9", "sense": "grid"},
        ),
        ("A2C", {"net_arch": []}, {"board": "4x5", "sense": "grid", "flat": False}),
        ("DQN", {}, {"board": "5x5", "sense": "grid"}),
        ("DQN", {"activation_fn": torch.nn.Tanh}, {"board": "6x6", "sense": "rays"}),
        ("TRPO", {}, {"board": "6x6", "sense": "window:1"}),
        ("PPO", {}, {"board": "6x6", "sense": "neighbours"}),
        ("PPO", {}, {"board": "4x4", "sense": "planes"}),
        ("MaskablePPO", {}, {"board": "6x6", "sense": "window:2", "relative": True}),
    ],
)
def test_a_zip_from_our_environment(algorithm, shape, options):
    model = saved(make(**options), algorithm, **shape)
    if options["sense"] != "grid":
        with pytest.raises(InputError, match="Name its sense with --sense"):
            snakelab.load("model.zip")
    agent = snakelab.load("model.zip", sense=None if options["sense"] == "grid" else options["sense"])
    assert agent.world.board.name == options["board"]
    require_same_moves(model, agent, options)


def test_a_zip_with_the_spaces_of_ouroboros():
    options = {"board": "4x4", "sense": "grid"}
    model = saved(seen_as(spaces.Box(0, 15, (16,), np.int64), **options))
    require_same_moves(model, snakelab.load("model.zip"), options)


def test_a_grid_that_does_not_say_its_board_needs_one():
    options = {"board": "4x9", "sense": "grid"}
    model = saved(seen_as(spaces.Box(-2, 36, (36,), np.float32), **options))
    with pytest.raises(InputError, match=r"4x9, 6x6.*Give --board"):
        snakelab.evaluate("model.zip")
    agent = snakelab.load(snakelab.import_agent("model.zip", board="4x9"))
    require_same_moves(model, agent, options)
    with pytest.raises(InputError, match="which cell is where on 4x9"):
        snakelab.evaluate(agent, board="6x6")


def test_its_owner_can_name_a_sense_and_moves(cli):
    inputs = "game.food_offset(0), game.food_offset(1), game.is_fatal(0)"
    Path("mine.py").write_text(f"import snakelab\n@snakelab.sense\ndef mine(game):\n    return {inputs}")
    snakelab.load_code("mine.py")
    options = {"board": "6x6", "sense": "mine"}
    model = saved(seen_as(spaces.Box(-np.inf, np.inf, (3,)), **options))
    given = "model.zip", "--code", "mine.py", "--sense", "mine"
    assert "--moves up,right,down,left" in cli("eval", *given).err
    assert cli("import", *given, "--moves", "up,right,down,left").status == 0
    require_same_moves(model, snakelab.load("model.safetensors"), options, actions=[2, 1, 0, 3])


@pytest.mark.parametrize(("trained", "claimed"), [("window:1", "grid"), ("grid", "window:1")])
def test_a_sense_that_contradicts_the_bounds_is_refused(trained, claimed):
    saved(make(board="6x6", sense=trained))
    with pytest.raises(InputError, match=f"the sense '{claimed}' gives them from"):
        snakelab.load("model.zip", sense=claimed)


class Scaled(sb3.common.torch_layers.BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, space.shape[0])

    def forward(self, seen):
        return seen / 125


def normalised(env):
    return sb3.common.vec_env.VecNormalize(sb3.common.vec_env.DummyVecEnv([lambda: env]))


GRID = {"board": "4x4", "sense": "grid"}
REFUSED = {
    "an extractor without weights": (
        lambda: saved(make(**GRID), features_extractor_class=Scaled),
        "features extractor",
    ),
    "PPO, normalised": (lambda: saved(normalised(make(**GRID))), "VecNormalize"),
    "A2C, normalised": (lambda: saved(normalised(make(**GRID)), "A2C"), "VecNormalize"),
    "DQN, normalised": (lambda: saved(normalised(make(**GRID)), "DQN"), "VecNormalize"),
    "DQN on integers, normalised": (
        lambda: saved(normalised(seen_as(spaces.Box(0, 15, (16,), np.int64), **GRID)), "DQN"),
        "VecNormalize",
    ),
    "MultiDiscrete actions": (
        lambda: saved(TransformAction(make(**GRID), lambda pair: int(pair @ [2, 1]), spaces.MultiDiscrete([2, 2]))),
        "MultiDiscrete",
    ),
    "continuous actions": (
        lambda: saved(TransformAction(make(**GRID), np.argmax, spaces.Box(-1, 1, (4,)))),
        "actions are Box",
    ),
    "one-hot observations": (
        lambda: saved(seen_as(spaces.Discrete(16), np.argmax, **GRID)),
        "observations are Discrete",
    ),
    "a dictionary": (
        lambda: saved(
            seen_as(spaces.Dict(a=spaces.Box(-2, 16, (16,))), lambda seen: {"a": seen}, **GRID),
            policy="MultiInputPolicy",
        ),
        "observations are Dict",
    ),
    "an image": (
        lambda: saved(
            seen_as(spaces.Box(0, 255, (1, 4, 4), np.uint8), lambda seen: np.uint8(seen + 2).reshape(1, 4, 4), **GRID)
        ),
        "images",
    ),
    "stacked frames": (lambda: saved(sb3.common.vec_env.VecFrameStack(snakelab.sb3_env(**GRID), 4)), "Name its sense"),
    "another activation": (lambda: saved(make(**GRID), activation_fn=torch.nn.ELU), "ELU"),
    "a recurrent policy": (
        lambda: saved(make(**GRID), "RecurrentPPO", "MlpLstmPolicy", lstm_hidden_size=4),
        "Only the MlpPolicy",
    ),
    "quantiles": (lambda: saved(make(**GRID), "QRDQN", n_quantiles=2), "Only the MlpPolicy"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_would_play_differently_is_refused(kind):
    save, cause = REFUSED[kind]
    save()
    with pytest.raises(InputError, match=cause):
        snakelab.load("model.zip")


def test_a_sense_goes_only_to_those_that_need_one():
    def cnn(observations):
        return observations[:, :4].argmax(axis=1)

    saved(make(board="6x6", sense="planes"))
    agents = [cnn, "ppo-6x6", lambda game: game.steps % 4, "model.zip"]
    together = snakelab.compare(agents, sense="planes", games=20)
    for agent, sense, report in zip(agents, ["planes", None, None, "planes"], together, strict=True):
        np.testing.assert_array_equal(
            report.outcomes, snakelab.evaluate(agent, sense=sense, board="6x6", games=20).outcomes
        )
