"""snakelab's environments and PPO beside Jumanji and Stable-Baselines3, in one run.

pip install ".[sb3]" jumanji
python benchmarks/peers.py [agreement] [vector] [single] [window] [ppo]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import gymnasium
import numpy as np

import snakelab

ID = "snakelab/Snake-v0"
JUMANJI_ACTIONS = (2, 1, 0, 3)  # for each of ours


def rate(step: Callable[[int], object], games: int, seconds: float = 2) -> float:
    """Game steps a second, after a warm-up."""
    for turn in range(20):
        step(turn)
    start, turn = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        for _ in range(20):
            step(turn := turn + 1)
    return turn * games / (time.perf_counter() - start)


def show(title: str, ours: float, theirs: float | None = None) -> None:
    ratio = f"  against {theirs:12,.0f}: {ours / theirs:.1f} times" if theirs else ""
    print(f"{title:52}{ours:13,.0f} steps/s{ratio}", flush=True)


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


def our_vector_rate(games: int, **options: object) -> float:
    envs = gymnasium.make_vec(ID, games, **options)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(envs.single_action_space.n, size=(997, games))
    return rate(lambda turn: envs.step(actions[turn % 997]), games)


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
        our_vector_rate(1024, board="12x12", sense="planes"),
        rate(theirs, 1024),
    )
    show("vector env, 10,240 games, planes, 12x12", our_vector_rate(10240, board="12x12", sense="planes"))
    show("vector env, 1,024 games, 11x11 window, 32x32", our_vector_rate(1024, board="32x32", sense="window:5"))


def single() -> None:
    for board, sense in (("10x10", "grid"), ("10x10", "window"), ("3^6", "grid"), ("10^6", "window")):
        env = gymnasium.make(ID, board=board, sense=sense)
        env.reset(seed=0)
        actions = np.random.default_rng(0).integers(env.action_space.n, size=99_991).tolist()

        def step(turn: int, env: gymnasium.Env = env, actions: list[int] = actions) -> None:
            _, _, terminated, truncated, _ = env.step(actions[turn % 99_991])
            if terminated or truncated:
                env.reset()

        show(f"one env, {sense}, {board}", rate(step, 1))


def window() -> None:
    """The cost of a tick with a window, by the board's size and the snake's length, in the compiled stepper."""
    from snakelab.envs.stepper import Stepper

    script = "import snakelab, timeit; snakelab.Game(); print(timeit.timeit(lambda: snakelab.Game('10^6'), number=1))"
    seconds = float(subprocess.check_output([sys.executable, "-c", script]))
    print(f"A process's first game on 10^6 is created in {seconds:.2f} s")
    for side, length in ((3, 1), (3, 200), (10, 1), (10, 200), (10, 50_000)):
        # A Gray code is a path through every cell of a wrapping board.
        stepper = Stepper(16, board=f"{side}^6", wrap=True, sense="window:1", set={"rules.starve_per_cell": 0})
        stepper.restart()
        digits = np.array(np.unravel_index(np.arange(length + 500), (side,) * 6))
        path = np.vstack([digits[:1], np.diff(digits, axis=0) % side]).T
        actions = (np.diff(path, axis=0) != 0).argmax(axis=1)[length - 1 :]
        best = 0.0
        for _ in range(5):
            for i in range(16):
                snakelab.Game.showing(stepper.world, stepper.batch.games, i).arrange(
                    path[:length][::-1], food=(side - 1,) * 6
                )
            start = time.perf_counter()
            for action in actions:
                stepper.choices[:] = action
                stepper.step()
            best = max(best, 16 * len(actions) / (time.perf_counter() - start))
            assert not stepper.endings.any()
        show(f"16 games, window:1, {side}^6, length {length:,}", best)


def ppo() -> None:
    """The same games, inputs, hidden sizes, rollout, minibatch and epochs. Ours shares its hidden layers."""
    import stable_baselines3
    import torch

    with tempfile.TemporaryDirectory() as folder:
        run = snakelab.train("ppo", board="6x6", steps=8_000_000, out=folder)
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


if __name__ == "__main__":
    for name in sys.argv[1:] or ("agreement", "vector", "single", "window", "ppo"):
        globals()[name]()
