"""papes1ns/snake: JSON with the layer sizes and one flat list of weights."""

import json
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, PositiveInt, ValidationError

from snakelab.agents import MAX_GENES, Layer, Layout, Moves, Population
from snakelab.errors import InputError
from snakelab.formats.system import System

SYSTEM = System("rays", (30, 30), "rays", Moves(order=("up", "right", "down", "left")))


class _File(BaseModel):
    layers: list[Annotated[PositiveInt, Field(le=MAX_GENES)]] = Field(min_length=2, max_length=65)
    weights: list[float | None]  # JavaScript writes NaN as null.


def _layout(sizes: Sequence[int]) -> Layout:
    hidden = [Layer(units=units, activation="relu") for units in sizes[1:-1]]
    return Layout.parse({"inputs": sizes[0], "layers": (*hidden, Layer(units=sizes[-1])), "per_move": sizes[-1] == 1})


def read(text: str, name: str) -> Population:
    try:
        file = _File.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            raise InputError(f"The file is cut off or damaged. {fault['msg']}.") from None
        place = ".".join(map(str, fault["loc"]))
        raise InputError(f"This JSON is not a network with 'layers' and 'weights' ({place}: {fault['msg']}).") from None
    return SYSTEM.population(name, _layout(file.layers), np.array([file.weights], np.float64))


def write(population: Population) -> bytes:
    sizes = [*population.layout.sizes[:-1], population.layout.outputs]
    genes = SYSTEM.genes_as(population, _layout(sizes))
    return json.dumps({"layers": sizes, "weights": genes[0].tolist()}, separators=(",", ":")).encode()
