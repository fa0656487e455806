"""Each original's format, in a small file written here from its definition. These need no outside files."""

import io
import json
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from worlds import drawn

import snakelab
from snakelab.game.board import DOWN, LEFT, RIGHT, UP

POSITION = """
    . . * .
    . . . .
    . 1 2 .
    . . . .
"""


def test_json_has_each_matrix_row_by_row_and_then_its_biases():
    """Hidden unit 0 is 1 / the distance to the north wall, and unit 1 is the heading west, less a half."""
    first = np.zeros((2, 30))
    first[0, 0] = first[1, 27] = 1
    weights = [*first.ravel(), 0, -0.5, *(3, 0), *(0, 4), *(6, 2), *(0, 0), *(0, 0, 1, -1)]
    Path("best.json").write_text(json.dumps({"layers": [30, 2, 4], "weights": weights}))
    agent = snakelab.load("best.json")
    assert agent.scores(drawn(POSITION))[[UP, RIGHT, DOWN, LEFT]] == pytest.approx([1, 2, 4, -1])
    assert str(agent.world) == "30x30, rules rays"
    assert json.loads(snakelab.export("best.json", "again.json").read_text())["weights"] == weights


def test_npz_has_the_best_parent_fifty_rows_from_the_end():
    """Its one live unit is the distance to the west wall: one cell of three."""
    population = np.zeros((500, 268))
    population[450, 0] = 3
    population[450, 232:264:8] = 1, 9, 2, 3
    np.savez("snake_game.npz", population=population, gameStats=np.array([7.0, 12, 3e6]))
    agent = snakelab.load("snake_game.npz")
    np.testing.assert_allclose(agent.scores(drawn(POSITION))[[UP, RIGHT, DOWN, LEFT]], [1, np.nan, 2, 3], rtol=1e-6)
    with np.load(snakelab.export("snake_game.npz", "again.npz")) as again:
        assert (again["population"].tolist(), again["gameStats"].tolist()) == (population.tolist(), [7, 12, 3e6])


@pytest.mark.parametrize(
    ("name", "text"), [("population.txt", "{best}\r\n{other}\r\n"), ("best.txt", "1: {other}\r\n2: {best}\r\n")]
)
def test_text_joins_input_i_to_unit_j_by_gene_3i_plus_j(name, text):
    """Unit 1 is the gain on the food, and passes it on only above its threshold of a half."""
    genes = ["0.0"] * 18
    genes[1], genes[13], genes[16], genes[17] = "1.0", "0.5", "2.0", "1.5E-4"
    Path(name).write_bytes(text.format(best=",".join(genes), other=",".join(["0.5"] * 18)).encode())
    scores = snakelab.load(name).scores(drawn(POSITION))[[UP, RIGHT, DOWN, LEFT]]
    np.testing.assert_allclose(scores, [2 * (5**0.5 - 2**0.5), np.nan, 0, 0], rtol=1e-6)
    assert snakelab.export(name, f"again-{name}").read_text().splitlines() == Path(name).read_text().splitlines()


def state_dict(tensors, device="cpu"):
    """PyTorch's zip: a pickle of protocol 2 that describes each tensor, and a file of its raw floats."""

    def text(value):
        return b"X" + struct.pack("<I", len(value)) + value.encode()

    def numbers(values):
        return b"(" + b"".join(b"K" + bytes([value]) for value in values) + b"t"

    file, described = io.BytesIO(), b"\x80\x02ccollections\nOrderedDict\n)R("
    with zipfile.ZipFile(file, "w") as archive:
        for key, (name, array) in enumerate(tensors.items()):
            storage = (
                b"("
                + text("storage")
                + b"ctorch\nFloatStorage\n"
                + text(str(key))
                + text(device)
                + b"K"
                + bytes([array.size])
                + b"tQ"
            )
            layout = b"K\0" + numbers(array.shape) + numbers([stride // 4 for stride in array.strides])
            described += text(name) + b"ctorch._utils\n_rebuild_tensor_v2\n(" + storage + layout + b"\x89}tR"
            archive.writestr(f"archive/data/{key}", array.tobytes())
        archive.writestr("archive/data.pkl", described + b"u.")
    return file.getvalue()


def test_a_zip_of_ouroboros_sees_the_grid_and_numbers_its_actions_as_we_do():
    """Its hidden unit is tanh of the food's cell, which holds -1."""
    hidden = np.zeros((1, 16), np.float32)
    hidden[0, 2] = 1
    tensors = {
        "mlp_extractor.policy_net.0.weight": hidden,
        "mlp_extractor.policy_net.0.bias": np.zeros(1, np.float32),
        "action_net.weight": np.array([[1], [2], [-3], [0]], np.float32),
        "action_net.bias": np.ones(4, np.float32),
    }
    data = {
        "policy_class": {"__module__": "stable_baselines3.common.policies"},
        "observation_space": {
            ":type:": "<class 'gymnasium.spaces.box.Box'>",
            "dtype": "int64",
            "_shape": [16],
            "low": "[0 0]",
            "high": "[15 15]",
        },
        "action_space": {":type:": "<class 'gymnasium.spaces.discrete.Discrete'>", "n": "4", "start": "0"},
    }
    with zipfile.ZipFile("ppo_2_4_100.zip", "w") as archive:
        archive.writestr("data", json.dumps(data))
        archive.writestr("policy.pth", state_dict(tensors))
    agent = snakelab.load("ppo_2_4_100.zip")
    assert agent.world.board.shape == (4, 4)
    assert agent.scores(drawn(POSITION)) == pytest.approx(1 + np.tanh(-1) * np.array([1, 2, -3, 0]), abs=1e-6)


@pytest.mark.parametrize("device", ["cpu", "cuda:0", "mps"])
def test_the_tutorials_outputs_are_ahead_right_and_left(device):
    """Hidden unit 0 is the heading west, unit 1 the food north less a half, and unit 2 is cut off by its ReLU."""
    hidden = np.zeros((3, 11), np.float32)
    hidden[0, 3], hidden[1, 9], hidden[2, 8] = 1, 1, -1
    tensors = {
        "linear1.weight": hidden,
        "linear1.bias": np.array([0, -0.5, 0], np.float32),
        "linear2.weight": np.array([[1, 0, 9], [2, 4, 9], [0, 6, 9]], np.float32),
        "linear2.bias": np.array([0, 1, -5], np.float32),
    }
    Path("model.pth").write_bytes(state_dict(tensors, device))
    agent = snakelab.load("model.pth")
    np.testing.assert_allclose(agent.scores(drawn(POSITION))[[LEFT, UP, DOWN, RIGHT]], [1, 5, -2, np.nan])
    assert (str(agent.world), agent.assist) == ("24x32, rules tutorial", "none")
