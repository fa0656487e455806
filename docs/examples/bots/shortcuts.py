class Shortcuts:
    """For a flat board with no obstacles and an even height. Each game gets a new one."""

    place = None

    def lay_cycle(self, height, width):
        """To and fro along the rows, and back up the first column."""
        rows = [(y, x if y % 2 == 0 else width - x) for y in range(height) for x in range(1, width)]
        cycle = rows + [(y, 0) for y in reversed(range(height))]
        self.place = {cell: index for index, cell in enumerate(cycle)}

    def move(self, game):
        if self.place is None:
            self.lay_cycle(*game.board.shape)
        cells, head = len(self.place), game.head

        def ahead(cell):
            return (self.place[cell] - self.place[head]) % cells or cells

        # Never pass the food or the tail, so the body stays in the cycle's order.
        furthest = min(ahead(game.food), ahead(game.body[-1]) - 1) if 2 * game.length < cells else 1
        jumps = {a: ahead(cell) for a in range(4) if (cell := game.neighbour(head, a)) and not game.is_fatal(a)}
        return max(jumps, key=lambda a: jumps[a] * (jumps[a] <= max(furthest, 1)), default=game.heading)


move = Shortcuts
