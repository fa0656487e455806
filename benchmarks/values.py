"""Train the network by which `perfect` chooses among routes, for one kind of board, and store it with the solver.

python benchmarks/values.py small --rounds 60

It is TD(λ) on the solver's own games, from meal to meal, and goes on from the stored weights if there are any.
"""

import argparse
from collections import deque
from itertools import pairwise

import jax
import numpy as np
import optax
from costs import world_named

import snakelab
from snakelab.agents import Player
from snakelab.agents.solving.layout import INPUTS
from snakelab.agents.solving.surroundings import second_least
from snakelab.agents.solving.value import SIZES, rows_of, weights_file
from snakelab.game import Ending, Games, Purpose, World, branch, series
from snakelab.jit import kernel
from snakelab.tensors import pack, unpack

BOARDS = {
    "small": "3x3 4x4 3x7 4x6 5x5 5x5 5x7 6x6 6x6 6x6! 6x6! 4x5! 7x7 4x10 2x9 3x12 5x5w 4x6w!",
    "medium": "8x8! 8x8 7x9 9x9 10x10! 10x10! 10x10 11x12! 5x16 8x8w",
    "small-deep": "2^4 2x3x3 3^3 3^3 2x4x4! 3x3x4 3x3x4! 3x3x5 2^5 3^3w",
    "deep": "4^3! 3x4x5 3^4 5^3 5^3 5^3 3x5x7 2^6w",
}
LAMBDA, ROUNDS_KEPT, UPDATES = 0.8, 10, 500
BATCHES, GROUPS, GROUP = 8, 8, 16  # an update takes groups from several batches


@kernel
def _play(games: Games, player: Player, key: int, body: np.ndarray, inputs: np.ndarray, steps: np.ndarray) -> None:
    game, layout = games.at(0), player.scorer.planner.value.layout
    for number in range(len(inputs)):
        games.begin(0, branch(key, number))
        snake, length = game.snake, 1
        while snake.ending == Ending.PLAYING.value:
            if snake.length > length:
                length, distances = snake.length, layout.from_head.distance
                for age in range(length):
                    body[age] = game.segment(age)
                layout.describe(game, body, length)
                for index in range(INPUTS):
                    inputs[number, length - 2, index] = layout.inputs[index]
                for cell in range(len(body)):
                    if not game.is_body(cell):
                        shut = second_least(layout.stays, layout.near.sides, cell) * (distances[cell] != 1)
                        chance = 1 / (len(body) - length) - (cell == snake.food)
                        steps[number, length - 2] += chance * max(distances[cell], shut * (length + 1 < len(body)))
            if length > 1:
                steps[number, length - 2] += 1
            games.tick(0, player.choose(game))


def play(world: World, player: Player, key: int, meals: int) -> tuple[np.ndarray, np.ndarray]:
    """[game, meal] the counts of the body after it, and the steps to the next less the luck of where that appeared."""
    size = world.board.size
    steps = np.zeros((max(meals // size, GROUP), size - 2), np.float32)
    inputs = np.zeros((*steps.shape, INPUTS), np.float32)
    _play(world.games(1), player, key, np.zeros(size, np.int32), inputs, steps)
    return inputs, steps


def forward(tensors: dict, inputs: np.ndarray) -> jax.Array:
    for layer in range(len(SIZES) - 1):
        inputs = (jax.nn.relu(inputs) if layer else inputs) @ tensors[f"{layer}.weight"].T + tensors[f"{layer}.bias"]
    return inputs[..., 0]


def for_inputs(tensors: dict, scale: np.ndarray, shift: np.ndarray) -> dict:
    """The network that gives for x what this one gives for scale × x + shift."""
    return tensors | {
        "0.weight": tensors["0.weight"] * scale,
        "0.bias": tensors["0.bias"] + tensors["0.weight"] @ shift,
    }


def returns(values: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """[game, meal] λ-returns. What all games have in common at one length is left out, as no choice changes it."""
    errors = steps + np.pad(values[:, 1:], ((0, 0), (0, 1))) - values
    errors -= errors.mean(axis=0)
    for meal in range(errors.shape[1] - 2, -1, -1):
        errors[:, meal] += LAMBDA * errors[:, meal + 1]
    return values + errors


def minibatch(batches: list, random: np.random.Generator) -> list[np.ndarray]:
    """Inputs, targets and weights, in groups that are each of one board and one length."""
    parts = []
    for index in random.integers(len(batches), size=BATCHES):
        inputs, targets = batches[index]
        games, meals = targets.shape
        picks = random.integers(games, size=(GROUPS, GROUP)), random.integers(meals, size=(GROUPS, 1))
        parts.append((inputs[picks], targets[picks], np.full(GROUPS, 1 / meals, np.float32)))
    return [np.concatenate(part) for part in zip(*parts, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=BOARDS)
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--meals", type=int, default=5000, help="on each board in each round")
    parser.add_argument("--rate", type=float, default=0.002)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    names, file = BOARDS[options.kind].split(), weights_file(options.kind)
    worlds = [world_named(name) for name in names]
    players = [snakelab.load("perfect").compile(world.board)[0] for world in worlds]
    random = np.random.default_rng(options.seed)
    kept, history = deque(maxlen=ROUNDS_KEPT * len(worlds)), []

    def play_round() -> None:
        key = series(options.seed, Purpose.TRAINING) + len(history) * len(worlds)
        batches = [play(world, players[n], key + n, options.meals) for n, world in enumerate(worlds)]
        kept.extend(batches)
        history.append([steps.sum(axis=1).mean() for _, steps in batches])

    play_round()
    seen = np.concatenate([inputs.reshape(-1, INPUTS) for inputs, _ in kept])
    mean, spread = seen.mean(axis=0), seen.std(axis=0) + 0.1  # It is trained on standardised inputs.
    tensors = {}
    for layer, (inputs, units) in enumerate(pairwise(SIZES)):
        tensors[f"{layer}.weight"] = random.normal(0, 0.05, (units, inputs)).astype(np.float32)
        tensors[f"{layer}.bias"] = np.zeros(units, np.float32)
    tensors["0.weight"] *= seen.std(axis=0) > 0
    if file.exists():
        tensors = for_inputs(unpack(file.read_bytes(), file)[1], spread, mean)
    optimiser = optax.adamw(
        optax.cosine_decay_schedule(options.rate, options.rounds * UPDATES, 0.03), weight_decay=0.05
    )
    state = optimiser.init(tensors)
    estimate = jax.jit(lambda tensors, inputs: forward(tensors, (inputs - mean) / spread))

    def loss(tensors: dict, inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> jax.Array:
        """Only the differences within a group count."""
        return ((estimate(tensors, inputs) - targets).var(axis=1) * weights).mean()

    @jax.jit
    def update(tensors: dict, state: optax.OptState, *examples: np.ndarray) -> tuple[dict, optax.OptState]:
        changes, state = optimiser.update(jax.grad(loss)(tensors, *examples), state, tensors)
        return optax.apply_updates(tensors, changes), state

    for turn in range(1, options.rounds + 1):
        batches = [(inputs, returns(np.asarray(estimate(tensors, inputs)), steps)) for inputs, steps in kept]
        for _ in range(UPDATES):
            tensors, state = update(tensors, state, *minibatch(batches, random))
        result = for_inputs(jax.device_get(tensors), 1 / spread, -mean / spread)
        for player in players:
            player.scorer.planner.value.weights[:] = rows_of(result)
        play_round()
        if turn % 5 == 0 or turn == options.rounds:
            means = zip(names, np.mean(history[-5:], axis=0), strict=True)
            print(f"{turn}: steps after the first meal:", ", ".join(f"{n} {s:.1f}" for n, s in means), flush=True)
            file.write_bytes(pack({"boards": names}, result))


if __name__ == "__main__":
    main()
