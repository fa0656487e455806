"""Telling the formats apart: by content when reading, and by name when writing."""

from collections.abc import Callable
from typing import NamedTuple

from snakelab.agents import Population, decode_agent
from snakelab.errors import InputError, blaming
from snakelab.formats import compact_npz, onnx_file, rays_json, sb3_zip, scorer_text, tutorial_pth
from snakelab.formats.archive import opened
from snakelab.formats.sb3_zip import NO_HINTS, Hints
from snakelab.formats.system import System
from snakelab.tensors import is_packed


class Export(NamedTuple):
    system: System
    file_name: str  # the one that the original uses
    write: Callable[[Population], bytes]


EXPORTS = {
    "json": Export(rays_json.SYSTEM, "best.json", rays_json.write),
    "npz": Export(compact_npz.SYSTEM, "snake_game.npz", compact_npz.write),
    "population": Export(scorer_text.SYSTEM, "population.txt", scorer_text.write_population),
    "best": Export(scorer_text.SYSTEM, "best.txt", scorer_text.write_history),
}


def decode(data: bytes, name: str, hints: Hints = NO_HINTS) -> Population:
    """The networks in an agent file or in any original's file."""
    if is_packed(data):
        return Population.of(decode_agent(data, name))
    with blaming(name):
        if onnx_file.looks_like(data):
            return Population.of(onnx_file.read(data, name, hints))
        if data.startswith(b"PK"):
            with opened(data) as archive:
                if sb3_zip.WEIGHTS in archive.namelist():
                    return Population.of(sb3_zip.read(archive, name, hints))
                if tutorial_pth.looks_like(archive):
                    return tutorial_pth.read(data, name, hints)
                return compact_npz.read(archive, name)
        tutorial_pth.refuse_older_format(data)
        text = data.decode("utf-8-sig", errors="replace")
        if text.lstrip().startswith("{"):
            return rays_json.read(text, name)
        if scorer_text.looks_like(text):
            return scorer_text.read(text, name)
    if not text.strip():
        raise InputError(f"{name} is empty.")
    raise InputError(
        f"{name} is not an agent. snakelab reads its own .safetensors files, ONNX, Stable-Baselines3 zips, .npz "
        "populations, the tutorial's model.pth, and, as UTF-8 text, JSON networks and lines of 18 numbers with "
        "commas between."
    )
