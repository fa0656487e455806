"""Look inside, for a game that may be wound back, handed over or finished."""

from snakelab.scenes.insight import Insights, bare_insight
from snakelab.scenes.messages import Brain, Insight
from snakelab.server.games.seat import Seat


class Looking:
    """What one browser has been told of a seat's agent."""

    def __init__(self) -> None:
        self._insights: Insights | None = None
        self._told = False

    def start_over(self) -> None:
        self._told = False

    def into(self, seat: Seat) -> tuple[Brain | None, Insight | None]:
        """The brain, if the browser lacks it. The decision is the next one, or the one that lost the game."""
        agent, game = seat.stint.agent, seat.game
        if not agent or game.ending == "won":
            return None, None
        if not (self._insights and (self._insights.agent, self._insights.board) == (agent, game.board)):
            self._insights, self._told = Insights(agent, game.board), False
        step = game.steps - game.over
        seen, move = seat.as_seen(step), seat.move_at(step)
        insight = self._insights.into(seen) if seen else None
        if move is not None and not (insight and insight.made == move):
            insight = bare_insight(move)
        brain, self._told = None if self._told else self._insights.brain, True
        return brain, insight
