"""What a comparison gives."""

from snakelab.arena.report import Report


class Ranking(list[Report]):
    """The reports, in the order that the agents were given."""

    def _repr_html_(self) -> str:
        from snakelab.render.notebook import ranking_html

        return ranking_html(self)
