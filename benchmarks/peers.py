"""snakelab's environments and PPO beside Jumanji and Stable-Baselines3, in one run."""

import time

import numpy as np
from timing import rate, show, vector_rate

import snakelab

JUMANJI_ACTIONS = (2, 1, 0, 3)  # for each of ours


def agreement() -> None:
    """Jumanji's Snake-v1 and our engine, move for move, given the same start, foods and moves."""
    import jax
    from jumanji.environments import Snake

    random, greedy, moves, endings = np.random.default_rng(0), snakelab.load("greedy"), 0, {}
    for shape, games in (((2, 2), 50), ((4, 4), 150), ((5, 7), 50), ((12, 12), 10)):
        env = Snake(*shape, time_limit=10**6)
        reset, step = jax.jit(env.reset), jax.jit(env.step)
        for number in range(games):
            state, _ = jax.device_get(reset(jax.random.key(number)))
            game = snakelab.Game(shape, set={"rules.starve_per_cell": 0}, seed=number)
            game.arrange([tuple(state.head_position)], food=tuple(state.fruit_position))
            while not game.over:
                assert [not game.is_fatal(a) for a in range(4)] == state.action_mask[list(JUMANJI_ACTIONS)].tolist()
                action = (
                    random.integers(4)
                    if random.random() < 0.1 / game.board.cells * (1 + number % 20)
                    else greedy.act(game)
                )
                state, result = jax.device_get(step(state, JUMANJI_ACTIONS[action]))
                score = game.score
                game.step(action, food=None if state.body.all() else tuple(state.fruit_position))
                moves += 1
                assert (game.over, game.score - score) == (result.last(), result.reward)
                if game.ending in (None, "won"):
                    assert (np.where(game.cells > 0, game.length + 1 - game.cells, 0) == state.body_state).all()
                if not game.over:
                    planes = np.moveaxis(game.observe("planes", flat=False), 0, -1)
                    np.testing.assert_allclose(planes, result.observation.grid, atol=1e-6)
            endings[game.ending] = endings.get(game.ending, 0) + 1
    print(f"Jumanji agrees on all {moves:,} moves of games that ended {endings}")


def vector() -> None:
    import jax
    import jumanji
    from jumanji.wrappers import AutoResetWrapper

    env = AutoResetWrapper(jumanji.make("Snake-v1"))
    step, actions = jax.jit(jax.vmap(env.step)), list(jax.random.randint(jax.random.key(1), (97, 1024), 0, 4))
    state, _ = jax.vmap(env.reset)(jax.random.split(jax.random.key(0), 1024))

    def theirs(turn: int) -> None:
        nonlocal state
        state, _ = jax.block_until_ready(step(state, actions[turn % 97]))

    show(
        "vector env, 1,024 games, planes, 12x12; Jumanji",
        vector_rate(1024, board="12x12", sense="planes"),
        rate(theirs, 1024),
    )


def ppo() -> None:
    """The same games, inputs, hidden sizes, rollout, minibatch, epochs and optimiser. Ours shares its hidden layers."""
    import stable_baselines3
    import torch

    run = snakelab.train("ppo", board="6x6", steps=8_000_000, set={"trainer.optimiser": "adam"})
    recipe, (first, *_, last) = run.recipe, run.metrics
    ours, settings = (last["steps"] - first["steps"]) / (last["seconds"] - first["seconds"]), recipe.trainer

    env = snakelab.sb3_env(settings.games, board="6x6", sense=recipe.sense, relative=True, rewards=recipe.rewards)
    shape = {"net_arch": list(recipe.network.hidden), "activation_fn": torch.nn.ReLU}
    sizes = {"n_steps": settings.horizon, "batch_size": settings.minibatch, "n_epochs": settings.epochs}
    model = stable_baselines3.PPO("MlpPolicy", env, policy_kwargs=shape, learning_rate=0.003, device="cpu", **sizes)
    model.learn(2**19)
    start = time.perf_counter()
    model.learn(2**21, reset_num_timesteps=False)
    show("ppo, 6x6; Stable-Baselines3", ours, 2**21 / (time.perf_counter() - start))


def main() -> None:
    for part in (agreement, vector, ppo):
        try:
            part()
        except ModuleNotFoundError as error:
            print(f"{part.__name__} is left out, since {error.name} isn't installed.")
