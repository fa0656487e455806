"""Snake and its senses in plain Python, written from their definitions and sharing no code with the engine."""

import itertools
import math

UP, RIGHT, DOWN, LEFT = (-1, 0), (0, 1), (1, 0), (0, -1)
RAYS = {"N": UP, "NE": (-1, 1), "E": RIGHT, "SE": (1, 1), "S": DOWN, "SW": (1, -1), "W": LEFT, "NW": (-1, -1)}


class Oracle:
    def __init__(self, game, max_steps=None):
        """It copies the start of `game`. Whoever moves it gives it each new food."""
        board = game.board
        self.shape, self.wrap, self.rules, self.max_steps = board.shape, board.wrap, game.rules.name, max_steps
        every_cell = itertools.product(*map(range, board.shape))
        self.open = {cell for number, cell in enumerate(every_cell) if number not in board.obstacles}
        self.body, self.food, self.heading = game.body, game.food, self.direction(game.heading)
        self.score = self.steps = self.hunger = 0
        self.ending = None

    def direction(self, action):
        n = len(self.shape)
        return tuple((1 if action < n else -1) * (axis == action % n) for axis in range(n))

    def beyond(self, cell, direction):
        moved = [a + b for a, b in zip(cell, direction, strict=True)]
        return tuple(a % side for a, side in zip(moved, self.shape, strict=True)) if self.wrap else tuple(moved)

    def outcome(self, action):
        """The direction taken, the cell reached and the collision there, if any."""
        direction = self.direction(action)
        reverses = direction == tuple(-a for a in self.heading)
        if reverses and self.rules in ("rays", "move-scorer"):
            direction = self.heading
        target = self.beyond(self.body[0], direction)
        solid = self.body if self.rules in ("strict", "rays", "move-scorer", "tutorial") else self.body[:-1]
        if target not in self.open:
            return direction, target, "wall"
        if target in solid or (reverses and self.rules == "q-table" and len(self.body) >= 2):
            return direction, target, "body"
        return direction, target, None

    def step(self, action):
        self.heading, target, self.ending = self.outcome(action)
        self.steps += 1
        if self.ending:
            return
        self.body.insert(0, target)
        if target == self.food:
            self.score, self.hunger, self.food = self.score + 1, 0, None
        else:
            self.body.pop()
            self.hunger += 1
        starved = {
            "standard": self.hunger >= 4 * len(self.open),
            "strict": self.hunger >= 4 * len(self.open),
            "rays": self.hunger > 120 + 3 * len(self.body),
            "compact": False,
            "q-table": self.hunger >= 500,
            "move-scorer": self.hunger >= 200,
            "tutorial": False,
        }[self.rules]
        allowed = {"compact": 200 + 13 * self.score, "tutorial": 401 + 100 * self.score}.get(self.rules, math.inf)
        if len(self.body) == len(self.open):
            self.ending = "won"
        elif starved:
            self.ending = "starved"
        elif self.steps == self.max_steps or self.steps >= allowed:
            self.ending = "step_limit"

    def offset(self, cell, to=None):
        """From a cell to the food, or to another."""
        straight = [b - a for a, b in zip(cell, to or self.food, strict=True)]
        if not self.wrap:
            return straight
        return [min(d % side, d % side - side, key=abs) for d, side in zip(straight, self.shape, strict=True)]

    def look(self, ray):
        """Steps to the wall, the nearest body and the food, each None if the ray meets none."""
        cell, body, food = self.body[0], None, None
        for steps in range(1, max(self.shape) + (not self.wrap)):
            cell = self.beyond(cell, RAYS[ray])
            if cell not in self.open:
                return steps, body, food
            body = body or (steps if cell in self.body[1:] else None)
            food = food or (steps if cell == self.food else None)
        return None, body, food

    def headings(self):
        return [self.heading == way for way in (UP, RIGHT, DOWN, LEFT)]

    def sense_rays(self):
        inputs = []
        for wall, body, food in map(self.look, RAYS):
            inputs += [1 / wall if wall else 0, bool(food), bool(body)]
        return (
            inputs + self.headings() + [d / side for d, side in zip(self.offset(self.body[0]), self.shape, strict=True)]
        )

    def sense_ray_distances(self):
        inputs, m = [], max(self.shape) - 1
        for wall, body, food in map(self.look, ["W", "SW", "S", "SE", "E", "NE", "N", "NW"]):
            inputs += [(wall - 1) / m if wall else 1, (body - 1) / m if body else 1, (m - food + 1) / m if food else 0]
        return inputs + self.headings()

    def sense_neighbours(self):
        def content(direction):
            cell = self.beyond(self.body[0], direction)
            if cell in self.body[1:2]:
                return 0
            return -1 if cell not in self.open or cell in self.body else int(cell == self.food)

        rows = []
        for row, column in (DOWN, RIGHT, UP, LEFT):
            after = self.beyond(self.body[0], (row, column))
            gain = math.hypot(*self.offset(self.body[0])) - math.hypot(*self.offset(after))
            rows.append([gain, content((-column, row)), content((row, column)), content((column, -row))])
        return rows

    def cells(self):
        return itertools.product(*map(range, self.shape))

    def sense_grid(self):
        values = {self.food: -1} | {cell: age for age, cell in enumerate(self.body, 1)}
        return [values.get(cell, 0 if cell in self.open else -2) for cell in self.cells()]

    def sense_planes(self):
        ages = {cell: 1 - age / len(self.body) for age, cell in enumerate(self.body)}
        return [
            [cell in ages or cell not in self.open for cell in self.cells()],
            *([cell == one for cell in self.cells()] for one in (self.body[0], self.body[-1], self.food)),
            [ages.get(cell, 0) for cell in self.cells()],
        ]

    def sense_cells(self, radius=None, relative=False):
        n, cells = len(self.shape), self.cells()
        if radius:
            row, column = self.heading[:2]
            offsets = itertools.product(range(-radius, radius + 1), repeat=n)
            if relative:
                offsets = [(-back * row + right * column, -back * column - right * row) for back, right in offsets]
            cells = [self.beyond(self.body[0], offset) for offset in offsets]
        values = {self.food: 1} | dict.fromkeys(self.body, 2) | {self.body[0]: 4}
        return [values.get(cell, 0 if cell in self.open else 3) for cell in cells]

    def sense_danger(self):
        signs = tuple((d > 0) - (d < 0) for d in self.offset(self.body[0]))
        beside = [self.beyond(self.body[0], way) for way in (LEFT, UP, RIGHT, DOWN)]
        return [signs == way for way in RAYS.values()] + [c not in self.open or c in self.body for c in beside]

    def sense_tutorial(self):
        (row, column), (down, across) = self.heading, self.offset(self.body[0])
        actions = {self.direction(action): action for action in range(4)}
        fatal = [bool(self.outcome(actions[way])[2]) for way in (self.heading, (column, -row), (-column, row))]
        heading = [self.heading == way for way in (LEFT, RIGHT, UP, DOWN)]
        return [*fatal, *heading, across < 0, across > 0, down < 0, down > 0]

    def sense_window(self, radius, relative):
        n, head = len(self.shape), self.body[0]
        row, column = self.heading[:2]
        axes = [(-row, -column), (column, -row)] if relative else [self.direction(axis) for axis in range(n)]
        blocked, second = [], []
        for offset in itertools.product(range(-radius, radius + 1), repeat=n):
            if any(offset) and (n == 2 or sum(map(abs, offset)) <= radius):
                cell = self.beyond(
                    head, [sum(d * axis[i] for d, axis in zip(offset, axes, strict=True)) for i in range(n)]
                )
                blocked.append(cell not in self.open or cell in self.body)
                moves_left = len(self.body) - self.body.index(cell) if cell in self.body else None
                second.append(4 / (moves_left + 3) if moves_left else -(cell == self.food))

        rest, food_sum, place_sum = [], 0, 0
        for direction in axes:
            axis, sign = [abs(d) for d in direction].index(1), sum(direction)
            last = self.shape[axis] - 1
            food, tail = (sign * self.offset(head, to)[axis] for to in (self.food, self.body[-1]))
            place = head[axis] if sign > 0 else last - head[axis]
            rest += [food / last, (food > 0) - (food < 0), food % 2, tail / last, 2 * place / last - 1, place % 2]
            food_sum, place_sum = food_sum + food, place_sum + place
        rest += [food_sum % 2, place_sum % 2, len(self.body) / len(self.open), min(self.hunger / 4 / len(self.open), 1)]
        return blocked + second + rest + ([] if relative else [self.direction(a) == self.heading for a in range(2 * n)])
