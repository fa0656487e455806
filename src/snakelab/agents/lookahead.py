"""Looking ahead: try each move on a copy of the game, let the policy play on, and judge how that went.

This is the rollout algorithm of Tesauro and Galperin (1996), with one line of play for each move.
"""

from typing import NamedTuple

import numpy as np

from snakelab.agents.moves import Moves
from snakelab.agents.player import PADDING, Blind, Player
from snakelab.agents.rewards import Critic, Rewards, RewardTable
from snakelab.game import NONE, Board, Ending, Games, Position, Starts, State, branch, new_state
from snakelab.jit import compiled, scratch

MAX_DEPTH = 200
_NO_STARTS = Starts(np.empty((0, 3), np.int64), np.empty(0, np.int32))


@compiled
class Lookahead(NamedTuple):
    """A scorer. With a value, a line is worth its rewards; without, the best move whose line survives is made."""

    policy: Player
    copy: State
    starts: Starts
    preferences: np.ndarray  # [action] the policy's scores, or -inf once a move is tried or if it is fatal
    lines: np.ndarray  # [action, move] the cells that the head entered, and then NONE
    valued: bool
    reward_table: RewardTable
    discount: float
    scale: float
    trust: float
    evaluations: np.ndarray  # [1] of the policy, so far

    def score_moves(self, game: Position, inputs: np.ndarray, outputs: np.ndarray) -> None:
        games = Games(game.board, game.rules, self.starts, self.copy)
        self.imagine(game)
        favourite, safe = self.consult(games.at(0)), 0
        for action in range(len(self.preferences)):
            allowed = not (game.is_fatal(action) or self.policy.skips(game, action)) and self.offers(game, action)
            self.preferences[action] = self.policy.scores[action] if allowed else -np.inf
            self.lines[action, 0] = NONE
            outputs[action] = -np.inf
            safe += allowed
        if safe == 0:
            outputs[favourite] = 0
        best = self.preferences[self.most_preferred()]
        for rank in range(safe):
            action = self.most_preferred()
            shortfall, self.preferences[action] = best - self.preferences[action], -np.inf
            if safe == 1:
                outputs[action] = 0
                return
            self.imagine(game)
            worth, survived = self.play_line(games, action)
            if self.valued:
                outputs[action] = worth - self.trust * shortfall
            else:
                outputs[action] = survived - rank / safe
                if survived == self.lines.shape[1]:
                    return

    def most_preferred(self) -> int:
        best = 0
        for action in range(1, len(self.preferences)):
            if self.preferences[action] > self.preferences[best]:
                best = action
        return best

    def offers(self, game: Position, action: int) -> bool:
        """Relative moves leave out the reversal."""
        for option in self.policy.options[game.snake.heading]:  # noqa: SIM110 (compiled)
            if option == action:
                return True
        return False

    def consult(self, game: Position) -> int:
        self.evaluations[0] += 1
        return self.policy.choose(game)

    def imagine(self, game: Position) -> None:
        """Each line from one position meets the same imagined food, which comes from the agent's own stream."""
        self.copy.copy_position(0, game, branch(game.snake.agent_key, game.snake.steps))

    def play_line(self, games: Games, first: int) -> tuple[float, int]:
        """The discounted rewards with the last position's value, and how many of the moves it survived."""
        game, line = games.at(0), self.lines[first]
        action, worth, weight = first, 0.0, 1.0
        for move in range(len(line)):
            worth += weight * self.reward_table.earn(games, 0, action)
            weight *= self.discount
            line[move] = NONE if game.has_crashed() else game.snake.head
            if game.snake.ending != Ending.PLAYING.value and move + 1 < len(line):
                line[move + 1] = NONE
            if game.snake.ending == Ending.WON.value:
                return worth, len(line)
            if game.has_crashed() or game.snake.ending == Ending.STARVED.value:
                return worth, move
            action = self.consult(game)
            if game.snake.ending == Ending.STEP_LIMIT.value:  # The value knows nothing of a limit.
                break
        return worth + weight * self.scale * self.policy.outputs[self.policy.options.shape[1]], len(line)


def with_lookahead(policy: Player, board: Board, depth: int, critic: Critic | None, trust: float) -> Player:
    judge = critic or Critic(rewards=Rewards(), discount=1, scale=1)
    scorer = Lookahead(
        policy,
        new_state(board, 1),
        _NO_STARTS,
        scratch(board.actions, np.float32),
        scratch((board.actions, depth), np.int32),
        critic is not None,
        judge.rewards.reward_table(),
        float(judge.discount),
        float(judge.scale),
        trust * judge.scale,
        scratch(1, np.int64),
    )
    inputs, outputs, scores = (scratch(size, np.float32) for size in (PADDING, board.actions, board.actions))
    return Player(
        Blind(), scratch(0, np.int64), scorer, inputs, outputs, Moves().options(board), scores, 0, False, False
    )


def lines_of(scorer: Lookahead) -> list[list[int]]:
    """For each action, the cells of the line that was last tried, which may be none."""
    return [line[: [*line, NONE].index(NONE)] for line in scorer.lines.tolist()]
