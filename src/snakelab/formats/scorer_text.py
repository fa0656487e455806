"""NanoVash/SnakeNN: a network a line. In best.txt each line starts with its generation."""

import re
from dataclasses import replace

import numpy as np

from snakelab.agents import Layer, Layout, Moves, Population
from snakelab.errors import InputError
from snakelab.formats.system import System

SYSTEM = System("move-scorer", (20, 20), "neighbours", Moves(order=("up", "down", "left", "right"), exclude="reversal"))
_LAYOUT = Layout(
    inputs=4,
    layers=(Layer(units=3, activation="threshold", bias=False), Layer(units=1, bias=False)),
    gene_order="by-input",
    per_move=True,
)
_GENERATION = re.compile(r"\s*(\d{1,12})\s*:")
_START = re.compile(r"\s*(\d+\s*:)?\s*([-+]?[\d.]+(e[-+]?\d+)?|nan|-?infinity)\s*,", re.IGNORECASE)


def looks_like(text: str) -> bool:
    return bool(_START.match(text[:1000]))


def read(text: str, name: str) -> Population:
    """The champion is the first line of a population, and the last of a history."""
    rows, generations = [], []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        if start := _GENERATION.match(line):
            generations.append(int(start[1]))
            line = line[start.end() :]
        fields = line.strip().removesuffix(",").split(",")
        if len(fields) != _LAYOUT.genes:
            raise InputError(f"Line {number} has {len(fields)} numbers, and a 'move-scorer' network has 18.")
        try:
            rows.append([float(field) for field in fields])
        except ValueError as error:
            raise InputError(f"Line {number}: {str(error)[:100]}.") from None
    if not generations:
        return SYSTEM.population(name, _LAYOUT, np.array(rows))
    if len(generations) != len(rows):
        raise InputError("Some lines start with a generation and some don't, so it is unclear which is the best.")
    population = SYSTEM.population(name, _LAYOUT, np.array(rows[::-1]))
    return replace(population, generations=generations[::-1], generation=generations[-1])


def _java(value: float) -> str:
    """A number as Java's Double.toString prints it."""
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    return np.format_float_scientific(value, trim="0", exp_digits=1).replace("e+", "E").replace("e", "E")


def _lines(population: Population) -> list[str]:
    return [",".join(map(_java, genes)) for genes in SYSTEM.genes_as(population, _LAYOUT).tolist()]


def write_population(population: Population) -> bytes:
    return "".join(f"{line}\n" for line in _lines(population)).encode()


def write_history(population: Population) -> bytes:
    """Of a population that is no history, only the champion."""
    generations = population.generations or [max(population.generation, 1)]
    lines = [f"{generation}: {line}\n" for generation, line in zip(generations, _lines(population), strict=False)]
    return "".join(reversed(lines)).encode()
