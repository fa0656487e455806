"""snakelab beside other projects, one straight after the other. Those that aren't at hand are left out."""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from timing import command, peer, playing_rate, rate, row, single_rate, table, times, vector_rate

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


def _beside(work: str, ours: float, name: str, theirs: float) -> None:
    row(work, ours, name, theirs, times(ours, theirs))


def _beside_program(work: str, ours: Callable[[], float], name: str, program: str, turns: int = 1) -> None:
    """They take turns, and each is given its best."""
    if pairs := [(ours(), theirs) for _ in range(turns) if (theirs := peer(program))]:
        our_best, their_best = np.max(pairs, axis=0)
        _beside(work, our_best, name, their_best)


def programs() -> None:
    for board in ("10x10", "15x17", "32x32", "100x100"):
        ours = partial(vector_rate, 1024, board=board, sense="cells:5")
        _beside_program(f"Vector, 1,024 games, `cells:5`, {board}", ours, "PufferLib", "pufferlib", 2)
    _beside_program("Vector, 16 games, `window`, 10x10", partial(vector_rate, 16), "snakelab 0.2.0", "previous", 2)
    _beside_program("One environment, `grid`, 10x10", lambda: single_rate(sense="grid"), "Ouroboros", "ouroboros")
    _beside_program("Playing `rays-tuned`", lambda: playing_rate("rays-tuned", games=300), "papes1ns/snake", "papes1ns")
    _beside_program("Training `dqn`, the whole call", _dqn, "The tutorial", "tutorial")
    if theirs := peer("twanvl"):
        taken = snakelab.evaluate("perfect", board="30x30", rules="strict", games=8, workers=1).seconds / 8
        work = "A game of `perfect`, 30x30, `strict`"
        row(work, f"{taken:.2f} s a game", "twanvl/snake", f"{theirs:.2f} s a game", times(theirs, taken))


def _dqn() -> float:
    """With its validation, and with JAX's import and compiling, but not Numba's, which is kept on disk."""
    command("train", "dqn", "--steps", 1)
    start = time.perf_counter()
    return snakelab.train("dqn", seed=11).steps / (time.perf_counter() - start)


def jumanji() -> None:
    import jax
    from jumanji import make
    from jumanji.wrappers import AutoResetWrapper

    env = AutoResetWrapper(make("Snake-v1"))
    step, actions = jax.jit(jax.vmap(env.step)), list(jax.random.randint(jax.random.key(1), (97, 1024), 0, 4))
    state, _ = jax.vmap(env.reset)(jax.random.split(jax.random.key(0), 1024))

    def theirs(turn: int) -> None:
        nonlocal state
        state, _ = jax.block_until_ready(step(state, actions[turn % 97]))

    ours = vector_rate(1024, board="12x12", sense="planes")
    _beside("Vector, 1,024 games, `planes`, 12x12", ours, "Jumanji", rate(theirs, 1024))


def ppo() -> None:
    """The same games, inputs, hidden sizes, rollout, minibatch, epochs and optimiser. Ours shares its hidden layers."""
    import stable_baselines3
    import torch

    run = snakelab.train("ppo", board="6x6", steps=3_000_000, set={"trainer.optimiser": "adam", "trainer.subsample": 1})
    recipe, (first, *_, last) = run.recipe, run.metrics
    ours, settings = (last["steps"] - first["steps"]) / (last["seconds"] - first["seconds"]), recipe.trainer

    env = snakelab.sb3_env(settings.games, board="6x6", sense=recipe.sense, relative=True, rewards=recipe.rewards)
    shape = {"net_arch": list(recipe.network.hidden), "activation_fn": torch.nn.ReLU}
    sizes = {"n_steps": settings.horizon, "batch_size": settings.minibatch, "n_epochs": settings.epochs}
    model = stable_baselines3.PPO("MlpPolicy", env, policy_kwargs=shape, learning_rate=0.003, device="cpu", **sizes)
    model.learn(2**15)
    start = time.perf_counter()
    model.learn(2**19, reset_num_timesteps=False)
    _beside("Training `ppo`, 6x6", ours, "Stable-Baselines3", 2**19 / (time.perf_counter() - start))


def main() -> None:
    table("Work", "Steps a second", "Peer", "Its steps a second", "Ours against it")
    programs()
    for part in (jumanji, ppo):
        try:
            part()
        except ModuleNotFoundError as error:
            print(f"{part.__name__} is left out, since {error.name} isn't installed.", file=sys.stderr)
