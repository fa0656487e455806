"""The shape of the network that a recipe trains."""

from typing import Annotated

import numpy as np
from pydantic import Field

from snakelab.agents import MAX_GENES, ActivationName, Agent, GeneOrder, Layer, Layout, Moves, Network
from snakelab.errors import require_range
from snakelab.senses.catalogue import find_sense
from snakelab.settings import Listed, Settings
from snakelab.training.trainer import Recipe


class NetworkSettings(Settings):
    hidden: Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Listed] = Field(
        (20, 20), max_length=32, description="The sizes of the hidden layers: up to 32, of 1 to 4,096 units."
    )
    activation: ActivationName = Field("relu", description="Of the hidden layers. The output layer is linear.")
    bias: bool = Field(True, description="Whether units have a bias.")
    gene_order: GeneOrder = Field(
        "by-output", description="Which weights are adjacent genes: those into one unit, or those out of one."
    )

    def layout(self, inputs: int, outputs: int, per_move: bool = False, value: bool = False) -> Layout:
        require_range("A network's number of inputs", inputs, 1, MAX_GENES)
        hidden = [Layer(units=units, activation=self.activation, bias=self.bias) for units in self.hidden]
        layers = (*hidden, Layer(units=outputs + value, bias=self.bias))
        roles = {"per_move": per_move, "value": value}
        return Layout.parse({"inputs": inputs, "layers": layers, "gene_order": self.gene_order, **roles})


class NetworkRecipe(Recipe):
    network: NetworkSettings = Field(default_factory=NetworkSettings)
    moves: Moves = Field(default_factory=Moves)

    def blank_network(self, per_move: bool) -> Agent:
        """A sense with a row for each move gets a network for one row if `per_move`, or else one for them all."""
        sense = find_sense(self.sense, self.moves.relative)
        fitted = sense.fit(self.board)
        if per_move and sense.per_move:
            layout = self.network.layout(len(fitted.names), 1, per_move=True)
        else:
            layout = self.network.layout(sense.shape(self.board, fitted)[0], self.moves.options(self.board).shape[1])
        return Agent(self.name, Network(layout, np.zeros(layout.genes)), self.sense, self.moves, self.world)
