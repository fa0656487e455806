from heapq import heappop, heappush

import snakelab

PARENT, COST, BLOCKED = range(3)


def distance(game, one, other):
    total = 0
    for axis in range(len(game.shape)):
        total += abs(game.coordinate(one, axis) - game.coordinate(other, axis))
    return total


def search(game, memory, body, goal):
    parent, cost, blocked = memory[PARENT], memory[COST], memory[BLOCKED]
    parent[:], cost[:], blocked[:] = -1, len(cost), 0
    for cell in body:
        blocked[cell] = cell != goal
    heap, cost[body[0]] = [(0, body[0])], 0
    while heap and parent[goal] < 0:
        _, cell = heappop(heap)
        for action in range(game.actions):
            near = game.neighbour(cell, action)
            if near >= 0 and not blocked[near] and cost[cell] + 1 < cost[near]:
                parent[near], cost[near] = cell, cost[cell] + 1
                heappush(heap, (cost[near] + distance(game, near, goal), near))
    path = []
    while parent[goal] >= 0:
        path.append(goal)
        goal = parent[goal]
    return path[::-1]


def keeps_tail(game, memory, path):
    body = path[::-1] + [game.segment(age) for age in range(game.length)]
    body = body[: game.length + (path[-1] == game.food)]
    return len(body) < 3 or len(search(game, memory, body, body[-1])) > 0


@snakelab.agent(memory=3)
def move(game, memory):
    path = search(game, memory, [game.segment(age) for age in range(game.length)], game.food)
    safe = [a for a in range(game.actions) if not game.is_fatal(a) and game.neighbour(game.head, a) >= 0]
    for action in safe:
        if path and path[0] == game.neighbour(game.head, action) and keeps_tail(game, memory, path):
            for cell in path:
                game.mark(cell)
            return action
    chosen, best = game.heading, -1
    for action in safe:
        cell = game.neighbour(game.head, action)
        merit = keeps_tail(game, memory, [cell]) * len(memory[COST]) + distance(game, cell, game.food)
        if merit > best:
            chosen, best = action, merit
    return chosen
