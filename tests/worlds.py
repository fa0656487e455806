"""Generated boards, and games played on them beside the oracle."""

import math
import random

from hypothesis import assume
from hypothesis import strategies as st
from oracle import Oracle

from snakelab import Game, InputError
from snakelab.game.rules import RULE_SETS


@st.composite
def games(draw, dimensions=(2, 6), longest=7):
    n = draw(st.integers(*dimensions))
    shape = draw(st.lists(st.integers(2, {2: longest, 3: 4}.get(n, 3)), min_size=n, max_size=n))
    obstacles = draw(st.lists(st.integers(0, math.prod(shape) - 1), max_size=4))
    rules = draw(st.sampled_from(list(RULE_SETS) if n == 2 else ["standard", "strict"]))
    try:
        return Game(
            shape,
            wrap=draw(st.booleans()),
            rules=rules,
            max_steps=draw(st.none() | st.integers(1, 300)),
            set={"board.obstacles": obstacles},
            seed=draw(st.integers(0, 2**40)),
        )
    except InputError:
        assume(False)


def side_by_side(game, style, limit=1500):
    """Yield the oracle before each move and at the end. A snake is `hungry`, `fasting` or `reckless`."""
    oracle, dice = Oracle(game, game.rules.max_steps), random.Random(game.seed)
    while not game.over and game.steps < limit:
        yield oracle
        actions = dice.sample(range(game.board.actions), game.board.actions)
        if style != "reckless" or dice.random() < 0.9:
            outcomes = {action: oracle.outcome(action) for action in actions}
            distance = {action: sum(map(abs, oracle.offset(outcome[1]))) for action, outcome in outcomes.items()}
            wish = {a: d == 0 if style == "fasting" else d + 3 * dice.random() for a, d in distance.items()}
            actions.sort(key=lambda action: (bool(outcomes[action][2]), wish[action]))
        game.step(actions[0])
        oracle.step(actions[0])
        if oracle.food is None and oracle.ending != "won":
            assert game.food in oracle.open - set(oracle.body)
            oracle.food = game.food
    yield oracle


def drawn(picture, **options):
    """A game from a picture: 1 is the head, 2, 3, ... the body, * the food and # an obstacle."""
    rows = [line.split() for line in picture.strip().splitlines()]
    marks = [mark for row in rows for mark in row]
    obstacles = [cell for cell, mark in enumerate(marks) if mark == "#"]
    game = Game((len(rows), len(rows[0])), seed=0, set={"board.obstacles": obstacles}, **options)
    body = [marks.index(str(age)) for age in range(1, sum(map(str.isdigit, marks)) + 1)]
    return game.arrange(body, food=marks.index("*"))


def boxes(most_cells, dimensions=range(2, 7)):
    """Every shape of up to that many cells, in every order of its sides."""

    def grown(shape):
        if len(shape) in dimensions:
            yield shape
        if len(shape) < max(dimensions):
            for side in range(2, most_cells // math.prod(shape) + 1):
                yield from grown((*shape, side))

    return list(grown(()))


def promised_worlds(most_cells, lengths=(1,)):
    """The options of every world of up to that many cells in which `perfect` promises to win.

    A longer snake starts with any heading for which there is room.
    """
    return [
        {"board": shape, "wrap": wrap, "rules": rules}
        | ({"set": {"rules.start_length": length, "rules.start_heading": "random"}} if length > 1 else {})
        for shape in boxes(most_cells)
        for wrap in (False, True)
        for rules in ("standard", "strict")
        for length in lengths
        if length <= max(shape) and (rules == "standard" or wrap or math.prod(shape) % 2 == 0)
    ]
