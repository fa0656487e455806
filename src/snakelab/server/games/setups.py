"""From what a page asks for to the games themselves. Whatever has to give way is said."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from snakelab.agents import Agent
from snakelab.errors import InputError, SettingError, require_known
from snakelab.game import MAX_SEED, RULE_SETS, Board, Rules, World
from snakelab.play.game import Game
from snakelab.server.games.seat import YOU, Seat
from snakelab.server.limits import lab_board, require_lab_size
from snakelab.server.messages import Place, Problem, Setup

FIRST_AGENT = "ppo-10x10"
STAND_IN = "greedy"  # It can play anywhere.
MAX_SAFE_SEED = min(MAX_SEED, 2**53 - 1)  # the largest whole number that JavaScript keeps exact


class Refusal(InputError):
    def __init__(self, text: str, place: Place = "game") -> None:
        super().__init__(text)
        self.place = place


def problem_of(error: InputError) -> Problem:
    return Problem(text=str(error), place=error.place if isinstance(error, Refusal) else "game")


@contextmanager
def at(place: Place) -> Iterator[None]:
    """Whatever is wrong here is shown at this place, which needn't be named."""
    try:
        yield
    except InputError as error:
        raise Refusal(str(error.cause or error) if isinstance(error, SettingError) else str(error), place) from error


def rule_sets_for(board: Board) -> list[str]:
    return [name for name, rules in RULE_SETS.items() if rules.any_dimension or board.dimensions == 2]


def require_one_person(players: Sequence[str]) -> None:
    if players.count(YOU) > 1:
        raise Refusal("You can play only one of the games.", "players")


def _seed(given: int | str | None) -> int:
    text = "" if given is None else str(given).strip()
    if text and not (text.isdecimal() and int(text) <= MAX_SAFE_SEED):
        raise Refusal(f"A seed is a whole number from 0 to {MAX_SAFE_SEED:,}, not {text[:40]!r}.", "seed")
    return int(text) if text else secrets.randbelow(10**6)


class Opening:
    """One attempt to set up a table, which collects its notices."""

    def __init__(self, agent_of: Callable[[str], Agent | None]) -> None:
        self._agent_of = agent_of
        self.notices: list[Problem] = []

    def _usable(self, value: Any, check: Callable[[Any], object], place: Place) -> bool:
        try:
            with at(place):
                check(value)
        except Refusal as error:
            self.notices.append(Problem(text=f"Part of the link was left out. {error}", place=place))
            return False
        return True

    def mended(self, setup: Setup) -> Setup:
        """Without the parts that can't be used."""
        checks: dict[str, tuple[Callable[[Any], object], Place]] = {
            "board": (lab_board, "board"),
            "rules": (lambda name: require_known("rule set", [name], RULE_SETS), "board"),
            "home": (self._agent_of, "board"),
            "seed": (_seed, "board"),
        }
        unusable = [
            name for name, value in setup if name in checks and value and not self._usable(value, *checks[name])
        ]
        players: list[str] = []
        for player in setup.players:
            found = self._usable(player, self._agent_of, "players")
            if found and self._usable([*players, player], require_one_person, "players"):
                players.append(player)
        return setup.model_copy(update={**dict.fromkeys(unusable), "players": players or [FIRST_AGENT]})

    def completed(self, setup: Setup) -> tuple[Setup, World]:
        """Naming an agent's own board or rules keeps its obstacles and changes."""
        require_one_person(setup.players)
        with at("players"):
            learners = [id_ for id_ in setup.players if (agent := self._agent_of(id_)) and agent.sense]
        with at("board"):
            home = setup.home or (learners[0] if learners and not (setup.board and setup.rules) else None)
            own = agent.world if home and (agent := self._agent_of(home)) else World()
            asked = lab_board(setup.board) if setup.board else own.board
            scattered = bool(setup.board and asked.obstacles)
            require_lab_size(asked)
            rules = self._rules_for(asked, setup.rules or own.rules.name)
            world = own.but(
                board=setup.board if scattered or asked.shape != own.board.shape else None,
                wrap=setup.wrap,
                rules=None if rules == own.rules.name else rules,
            )
        board = world.board
        plain = (scattered or not board.obstacles) and board.start is None and world.rules == Rules(name=rules)
        whole = Setup(
            players=setup.players,
            board=setup.board if scattered else board.name,
            wrap=board.wrap,
            rules=rules,
            home=None if plain else home,
            seed=_seed(setup.seed),
        )
        return whole, world

    def _rules_for(self, board: Board, name: str) -> str:
        if name not in RULE_SETS or name in rule_sets_for(board):
            return name
        text = f"The rules '{name}' are for 2-D boards, so {board.name} has the standard ones."
        self.notices.append(Problem(text=text, place="board"))
        return "standard"

    def seat(self, world: World, seed: int, player: str, stand_in: bool) -> Seat:
        """With `stand_in`, an agent that can't play here makes way."""
        with at("board"):
            game = Game(world=world, seed=seed)
        try:
            with at("players"):
                return Seat(game, player, self._agent_of(player))
        except Refusal as error:
            if not stand_in:
                raise
            self.notices.append(Problem(text=f"{STAND_IN} plays instead. {error}", place="players"))
            return Seat(game, STAND_IN, self._agent_of(STAND_IN))
