"""The engine: boards, rules, one tick and graph search. Other folders use these names."""

from snakelab.game.board import LEFT, MAX_CELLS, MAX_DIMENSIONS, MOVE_NAMES, UP, WALL, Board, streets
from snakelab.game.engine import Games, Starts, clear, grow, move, place_food
from snakelab.game.future import Future
from snakelab.game.position import EMPTY, ENDING_NAMES, ENDINGS, FOOD, HEAD, NONE, OBSTACLE, SOLID, Ending, Position
from snakelab.game.rules import RULE_SETS, Rules
from snakelab.game.search import NOWHERE, Search, new_search
from snakelab.game.state import SAME_FOOD, State, new_state, room_for_copy
from snakelab.game.streams import MAX_SEED, Purpose, branch, derive, draw, series, uniform
from snakelab.game.world import BoardLike, PlayOptions, World, WorldOptions, each_board
