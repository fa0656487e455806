"""Agents: a sense plus a decider. Other folders use these names. A module that defines `AGENT` adds one."""

from snakelab.agents.agent import Agent
from snakelab.agents.bot_file import BotFile, read_bot, split_bot
from snakelab.agents.catalogue import BUILT_IN_PREFIX, agent_name, built_in_agent, built_in_name, built_in_names
from snakelab.agents.decider import Decider
from snakelab.agents.file import decode_agent, encode_agent, save_agent
from snakelab.agents.fingerprint import Fingerprint, fixed_positions
from snakelab.agents.function import Model, function_agent, takes_game
from snakelab.agents.moves import Moves, checked_choices
from snakelab.agents.network import MAX_GENES, ActivationName, GeneOrder, Layer, Layout, Network, Tensors
from snakelab.agents.onnx import Onnx, graph_in, seen_by
from snakelab.agents.player import Blind, Parameters, Player
from snakelab.agents.population import Population
from snakelab.agents.rewards import Critic, Rewards, RewardTable
from snakelab.agents.shared import SharedLayout, SharedNetwork
from snakelab.agents.table import Table, state_codes, state_number
