"""Nobody can see the food to come, and nothing that users are handed is shared."""

import copy
import json
import operator
import pickle
from pathlib import Path

import gymnasium
import pytest

import snakelab
from snakelab import Game


def next_food(game):
    """The food that appears after `greedy` has eaten this one."""
    score, greedy = game.score, snakelab.load("greedy")
    return next(each.food for each in greedy.play(game) if each.score > score)


PEEKS = {
    "deepcopy": copy.deepcopy,
    "copy.copy": copy.copy,
    "copy": lambda game: game.copy(),
    "pickle": lambda game: pickle.loads(pickle.dumps(game)),
    "seed": lambda game: Game(seed=game.seed, number=game.number).arrange(game.body, food=game.food),
    "restarted": lambda game: game.restarted().arrange(game.body, food=game.food),
}


@pytest.mark.parametrize("peek", PEEKS)
def test_a_bot_cannot_foresee_the_food(peek):
    guesses, greedy = [], snakelab.load("greedy")

    def bot(game):
        if game.steps == 0:
            guesses.append(next_food(PEEKS[peek](game)))
        return greedy.act(game)

    snakelab.evaluate(bot, games=200, max_steps=20, record="games.jsonl")
    real = [divmod(json.loads(line)["foods"][1], 10) for line in Path("games.jsonl").read_text().splitlines()]
    assert sum(map(operator.eq, guesses, real)) < 10
    assert len(set(guesses)) > 50


def test_a_bot_sees_every_position_as_it_is():
    game, seen = Game("5x5", seed=1), []
    bot = snakelab.load(lambda game: seen.append((game.body, game.food, game.steps, game.score)) or greedy.act(game))
    greedy = snakelab.load("greedy")
    for turn in range(80):
        if turn == 40:
            game.arrange([(0, 0), (0, 1)])
        action = bot.act(game)
        assert seen[-1] == (game.body, game.food, game.steps, game.score)
        greedy.advance(game, 2) if turn % 7 == 0 else game.step(action)


def test_deep_copies_of_your_own_game_draw_their_own_food_and_a_pickle_is_exact():
    game = Game(seed=4)
    assert len({next_food(copy.deepcopy(game)) for _ in range(6)}) > 3
    assert next_food(pickle.loads(pickle.dumps(game))) == next_food(game)


def test_each_read_of_an_environments_game_has_its_own_food():
    env = gymnasium.make("snakelab/Snake-v0")
    env.reset(seed=0)
    assert len({next_food(env.unwrapped.game) for _ in range(6)}) > 3


def test_what_is_shared_is_read_only():
    graph = Game().board.graph
    for array in (*graph[:4], snakelab.load("compact").decider.genes, snakelab.load("q-table").decider.rows):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
