import numpy as np

import snakelab


@snakelab.sense
def lookout(game):
    """Which moves are fatal, and which way the food lies."""
    fatal = game.is_fatal(0), game.is_fatal(1), game.is_fatal(2), game.is_fatal(3)
    return (*fatal, np.sign(game.food_offset(0)), np.sign(game.food_offset(1)))


@snakelab.fitness
def hungry(scores, steps, endings):
    """Eat a lot, waste no time, and never starve."""
    return scores - steps / 1000 - 5 * (endings == "starved")
