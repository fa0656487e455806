def move(game):
    """Take the safe move that ends nearest to the food."""

    def distance(action):
        cell = game.neighbour(game.head, action) or game.head
        return sum(abs(a - b) for a, b in zip(cell, game.food, strict=True))

    safe = [action for action in range(game.board.actions) if not game.is_fatal(action)]
    return min(safe, key=distance, default=game.heading)
