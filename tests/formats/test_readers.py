"""Every reader takes files as people save them, answers any other input with one message, and runs nothing."""

import io
import json
import pickle
import re
import struct
import subprocess
import sys
import zipfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import snakelab
from snakelab import Game, InputError
from snakelab.api.training import prepare
from snakelab.settings import parse_assignments, parse_grid

STORED = Path(__file__).parents[1] / "stored" / "format-1"
LINE = ",".join(f"{number / 10}" for number in range(-9, 9))


def read_agent(path):
    agent = snakelab.load(path)
    return agent.decider.genes.tolist(), agent.act(Game(world=agent.world, seed=0))


def read_game(path):
    record = snakelab.read_record(path)
    return record, [game.head for game in islice(record.replay(), 500)]


def read_recipe(path):
    recipe = prepare(path)
    recipe.blank_agent()
    return recipe


def read_sweep(path):
    path.replace("sweep.json")
    return snakelab.open_sweep(".").results


READERS = {
    "map": (lambda path: Game(map=path, seed=0).board, "..#.\n....\n#...\n"),
    "recipe": (
        read_recipe,
        'extends = "compact"\nboard = { shape = "8x8" }\n[trainer]\npopulation = 30\nelite = 0.1\n',
    ),
    "whole recipe": (read_recipe, (STORED / "ppo/recipe.toml").read_text()),
    "population": (read_agent, f"{LINE}\n{LINE}\n"),
    "history": (read_agent, f"1: {LINE}\n12: {LINE}\n"),
    "network": (read_agent, json.dumps({"layers": [30, 4], "weights": [0.5, -1, 2] * 41 + [0]}, indent=1)),
    "game": (read_game, (STORED / "game.jsonl").read_text()),
    "sweep": (read_sweep, (STORED / "sweep/sweep.json").read_text()),
}
HABITS = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n") + "\t\n",
    "spaces": lambda text: " " + text.replace("\n", " \t\n  ").replace(",", " , "),
    "no last line end": str.rstrip,
    "all at once": lambda text: "\ufeff\r\n " + text.replace("\n", " \r\n\r\n"),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", [kind for kind in READERS if kind not in ("whole recipe", "sweep")])
def test_a_file_as_people_save_it(kind, habit):
    (read, text), path = READERS[kind], Path("file.txt")
    path.write_bytes(text.encode())
    clean = read(path)
    path.write_bytes(HABITS[habit](text).encode())
    assert read(path) == clean


@pytest.mark.parametrize("kind", READERS)
def test_a_file_in_utf_16_is_named(kind):
    read, text = READERS[kind]
    Path("file.txt").write_bytes(text.encode("utf-16"))
    with pytest.raises(InputError, match="UTF-8"):
        read(Path("file.txt"))


@pytest.mark.parametrize("kind", ["whole recipe", "game", "sweep"])
def test_a_number_with_more_digits_than_python_reads(kind):
    read, text = READERS[kind]
    Path("file.txt").write_text(text.replace("1", "1" * 5000, 1))
    with pytest.raises(InputError, match="digits"):
        read(Path("file.txt"))


ODD_VALUES = [
    *("-1", "0", "1", "2", "1e999", "nan", "NaN", "0.5", str(2**31), str(2**63), "9" * 5000),
    *("true", "null", "1979-05-27", '"window:99999999999"', '"window:²"'),
    *('""', '"x"', '"\\ud800"', '"\\u0000"', '"²x²"', "[]", "[[]]", "[0]", "[-1]", "{}"),
    *("[" * 5000, '{ kind = [] }', '{"a": 1}', "[1e999]", "[99999999999999999999]", "\0", ",", "\n"),
]  # fmt: skip


@st.composite
def mutants(draw, text):
    """With a few of its words, numbers or lists replaced."""
    for _ in range(draw(st.integers(1, 2))):
        pattern = draw(
            st.sampled_from([r'"[^"\n]*"|[-\w.]+', r"\[[^\[\]]*\]|\{[^{}]*\}|\S+", r"(?<=[=:]) ?[^,\n}]+|.$"])
        )
        spans = [found.span() for found in re.finditer(pattern, text)] or [(0, 0)]
        start, end = draw(st.sampled_from(spans))
        text = text[:start] + draw(st.sampled_from(ODD_VALUES)) + text[end:]
    return text


@pytest.mark.parametrize("kind", READERS)
@settings(max_examples=150)
@given(st.data())
def test_a_mangled_file_opens_or_gets_a_message(kind, data):
    read, text = READERS[kind]
    Path("file.txt").write_bytes(data.draw(mutants(text)).encode())
    try:
        assert read(Path("file.txt"))
    except InputError as error:
        assert 0 < len(str(error)) < 2000  # noqa: PT017


@pytest.mark.parametrize("run", ["genetic", "q-learning", "ppo"])
@settings(max_examples=100)
@given(st.data())
def test_an_agent_with_a_mangled_description_opens_or_gets_a_message(run, data):
    whole = (STORED / run / "best.safetensors").read_bytes()
    (length,) = struct.unpack_from("<Q", whole)
    header = json.loads(whole[8 : 8 + length])
    header["__metadata__"]["snakelab"] = data.draw(mutants(header["__metadata__"]["snakelab"]))
    text = json.dumps(header).encode()
    Path("agent").write_bytes(struct.pack("<Q", len(text)) + text + whole[8 + length :])
    with suppress(InputError):
        assert read_agent("./agent")[1] >= 0


@settings(max_examples=300)
@given(st.text('0123456789xX×^ .,-=[]"²٣\0', max_size=12) | st.sampled_from(ODD_VALUES))
@example("9" * 5000 + "x2")
def test_typed_values_are_understood_or_get_a_message(text):
    for attempt in (
        lambda: prepare("compact", board=text),
        lambda: prepare("compact", time=text),
        lambda: prepare("compact", set=parse_assignments([f"network.hidden={text}"])),
        lambda: prepare("ppo", set=parse_assignments([f"sense=window:{text}"])).blank_agent(),
        lambda: prepare("compact", set=parse_assignments([f"trainer.kind={text}"])),
        lambda: parse_grid([f"key={text}"]),
    ):
        with suppress(InputError):
            assert attempt()


class Hostile:
    def __reduce__(self):
        return exec, ("open('ran', 'w')",)


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in members.items():
            with archive.open(name.replace("__", "/").replace("_dot_", "."), "w", force_zip64=True) as member:
                member.writelines(chunks)
    return file.getvalue()


def array_header(descr, shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": False, "shape": shape})
    return file.getvalue()


def safetensors_claiming(shape):
    text = json.dumps({"0.weight": {"dtype": "F64", "shape": shape, "data_offsets": [0, 8 * shape[0] * shape[1]]}})
    return struct.pack("<Q", len(text)) + text.encode()


ZEROS = [bytes(2**20)] * 300
HOSTILE_FILES = {
    "a bomb as weights": lambda: zipped(policy_dot_pth=ZEROS, data=[b"{}"]),
    "a bomb inside the weights": lambda: zipped(policy_dot_pth=[zipped(a__data_dot_pkl=ZEROS)], data=[b"{}"]),
    "a bomb as a population": lambda: zipped(population_dot_npy=[array_header("<f8", (146_720, 268)), *ZEROS]),
    "a pickle as weights": lambda: zipped(
        policy_dot_pth=[zipped(a__data_dot_pkl=[pickle.dumps(Hostile(), 2)])], data=[b"{}"]
    ),
    "a pickle as a population": lambda: zipped(population_dot_npy=[array_header("|O", (1,)), pickle.dumps(Hostile())]),
    "a huge population": lambda: zipped(population_dot_npy=[array_header("<f8", (10**9, 268))]),
    "a huge tensor": lambda: safetensors_claiming([10**6, 10**6]),
    "a huge header": lambda: struct.pack("<Q", 2**32 - 1) + b"{",
    "a huge network": lambda: b'{"layers": [30, 9999999, 9999999, 4], "weights": []}',
}


@pytest.mark.parametrize("kind", HOSTILE_FILES)
def test_a_hostile_file_is_refused_within_2_gb_and_runs_nothing(kind):
    Path("file.zip").write_bytes(HOSTILE_FILES[kind]())
    limit = "from resource import *; setrlimit(RLIMIT_AS, (2 * 10**9,) * 2); " * (sys.platform == "linux")
    script = f"{limit}from snakelab.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", script, "eval", "file.zip"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n"), Path("ran").exists()) == (2, 1, False), result.stderr
