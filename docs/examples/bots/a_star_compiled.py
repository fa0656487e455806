"""The A* of a_star.py, compiled. Its paths and its heap are in `memory`, since making lists would take most time."""

import snakelab

PARENT, COST, BLOCKED, PATH, HEAP = range(5)  # The heap takes the last two rows.


def distance(game, one, other):
    total = 0
    for axis in range(len(game.shape)):
        total += abs(game.coordinate(one, axis) - game.coordinate(other, axis))
    return total


def push(heap, size, entry):
    while size and heap[(size - 1) // 2] > entry:
        heap[size], size = heap[(size - 1) // 2], (size - 1) // 2
    heap[size] = entry


def pop(heap, size):
    """`size` is that of the heap afterwards."""
    least, last, at = heap[0], heap[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= last:
            break
        heap[at], at = heap[child], child
    heap[at] = last
    return least


def search(game, memory, start, goal):
    """Whether there is a way round the blocked cells. If so, the parents lead back from the goal."""
    parent, cost, blocked, heap = memory[PARENT], memory[COST], memory[BLOCKED], memory[HEAP:].ravel()
    for cell in range(len(cost)):
        parent[cell], cost[cell] = -1, 0 if blocked[cell] and cell != goal else len(cost)
    heap[0], cost[start], size = start, 0, 1
    while size and parent[goal] < 0:
        size -= 1
        cell = pop(heap, size) & 0xFFFFFFFF
        for action in range(game.actions):
            near = game.neighbour(cell, action)
            if near >= 0 and cost[cell] + 1 < cost[near]:
                parent[near], cost[near] = cell, cost[cell] + 1
                push(heap, size, (cost[near] + distance(game, near, goal)) << 32 | near)
                size += 1
    return parent[goal] >= 0


def block(game, memory, steps):
    """Block the body as it would be after the first `steps` cells of the path. Returns its head, tail and length."""
    path, blocked = memory[PATH], memory[BLOCKED]
    length, tail = game.length + (steps > 0 and path[steps - 1] == game.food), game.head
    blocked.fill(0)
    for age in range(length):
        tail = path[steps - 1 - age] if age < steps else game.segment(age - steps)
        blocked[tail] = 1
    return path[steps - 1] if steps else game.head, tail, length


def keeps_tail(game, memory, steps):
    head, tail, length = block(game, memory, steps)
    return length < 3 or search(game, memory, head, tail)


@snakelab.agent(memory=6)
def move(game, memory):
    path = memory[PATH]
    block(game, memory, 0)
    if search(game, memory, game.head, game.food):
        steps, cell = memory[COST, game.food], game.food
        for step in range(steps - 1, -1, -1):
            path[step], cell = cell, memory[PARENT, cell]
        for action in range(game.actions):
            if (
                game.neighbour(game.head, action) == path[0]
                and not game.is_fatal(action)
                and keeps_tail(game, memory, steps)
            ):
                for step in range(steps):
                    game.mark(path[step])
                return action
    chosen, best = game.heading, -1
    for action in range(game.actions):
        path[0] = game.neighbour(game.head, action)
        if path[0] >= 0 and not game.is_fatal(action):
            merit = keeps_tail(game, memory, 1) * len(path) + distance(game, path[0], game.food)
            if merit > best:
                chosen, best = action, merit
    return chosen
