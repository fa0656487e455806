"""The shape of the network that a recipe trains."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from snakelab.agents.moves import Moves
from snakelab.agents.network import MAX_GENES, ActivationName, GeneOrder, Layer, Layout, Network
from snakelab.errors import require_range
from snakelab.game.board import Board
from snakelab.senses.catalogue import find_sense
from snakelab.settings import Listed, Settings


class NetworkSettings(Settings):
    hidden: Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Listed] = Field(
        (20, 20), max_length=32, description="The sizes of the hidden layers: up to 32, of 1 to 4,096 units."
    )
    activation: ActivationName = Field("relu", description="Of the hidden layers. The output layer is linear.")
    bias: bool = Field(True, description="Whether units have a bias.")
    gene_order: GeneOrder = Field(
        "by-output", description="Which weights are adjacent genes: those into one unit, or those out of one."
    )

    def layout(self, inputs: int, outputs: int) -> Layout:
        require_range("A network's number of inputs", inputs, 1, MAX_GENES)
        hidden = [Layer(units=units, activation=self.activation, bias=self.bias) for units in self.hidden]
        layers = (*hidden, Layer(units=outputs, bias=self.bias))
        return Layout.parse({"inputs": inputs, "layers": layers, "gene_order": self.gene_order})


def blank_network(settings: NetworkSettings, sense: str, moves: Moves, board: Board, per_move: bool = True) -> Network:
    """Genes of zero. A sense with a row for each move gets a network for one row, or else one for them all."""
    found = find_sense(sense, moves.relative)
    fitted = found.fit(board)
    if per_move and found.per_move:
        layout = settings.layout(len(fitted.names), 1)
    else:
        layout = settings.layout(math.prod(found.shape(board, fitted)), moves.options(board).shape[1])
    return Network(layout, np.zeros(layout.genes))
