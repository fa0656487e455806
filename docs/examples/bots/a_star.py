from heapq import heappop, heappush


def distance(one, other):
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))


def search(game, body, goal):
    """A*: the cells of a shortest path from the body's head to the goal. Empty if there is none."""
    start, blocked, actions = body[0], set(body) - {goal}, range(game.board.actions)
    parent, cost, heap = {}, {start: 0}, [(0, start)]
    while heap and goal not in parent:
        _, cell = heappop(heap)
        for action in actions:
            near = game.neighbour(cell, action)
            if near and near not in blocked and (near not in cost or cost[cell] + 1 < cost[near]):
                parent[near], cost[near] = cell, cost[cell] + 1
                heappush(heap, (cost[near] + distance(near, goal), near))
    path = []
    while goal in parent:
        path.append(goal)
        goal = parent[goal]
    return path[::-1]


def keeps_tail(game, path):
    """Whether the head could still reach the tail, after going along this path."""
    body = (path[::-1] + game.body)[: game.length + (path[-1] == game.food)]
    return len(body) < 3 or len(search(game, body, body[-1])) > 0


def move(game):
    safe = {game.neighbour(game.head, a): a for a in range(game.board.actions) if not game.is_fatal(a)}
    safe.pop(None, None)
    path = search(game, game.body, game.food)
    if path and path[0] in safe and keeps_tail(game, path):
        game.mark(path)
        return safe[path[0]]
    # Play for time: keep the tail in reach, and stay away from the food.
    best = max(safe, key=lambda cell: (keeps_tail(game, [cell]), distance(cell, game.food)), default=None)
    return safe.get(best, game.heading)
