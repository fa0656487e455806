"""The tutorial's model.pth, as PyTorch itself writes it."""

from itertools import islice
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import snakelab
from snakelab import Game, InputError

torch = pytest.importorskip("torch", reason="these files are written by PyTorch")


def model(inputs=11, hidden=256, outputs=3):
    torch.manual_seed(0)
    return torch.nn.ModuleDict(
        {"linear1": torch.nn.Linear(inputs, hidden), "linear2": torch.nn.Linear(hidden, outputs)}
    )


@pytest.mark.parametrize(
    ("hidden", "device", "precision"),
    [
        (1, "cpu", "float"),
        (100, "cpu", "double"),
        (256, "cuda:0", "float"),
        (300, "cuda:1", "half"),
        (70_000, "mps", "float"),
    ],
)
def test_any_width_from_any_device_scores_moves_as_pytorch_does(hidden, device, precision):
    """A file from a GPU differs only in the name of the device that its description gives."""
    network = getattr(model(hidden=hidden), precision)()
    with mock.patch("torch.serialization.location_tag", return_value=device):
        torch.save(network.state_dict(), "model.pth")
    assert device.encode() in Path("model.pth").read_bytes()
    agent, network = snakelab.load("model.pth"), network.float().requires_grad_(False)
    for game in islice(snakelab.load("greedy").play(Game(world=agent.world, seed=1)), 60):
        expected = network["linear2"](network["linear1"](torch.tensor(game.observe("tutorial"))).relu())
        np.testing.assert_allclose(agent.scores(game)[(game.heading + np.array([0, -1, 1])) % 4], expected, atol=1e-4)


def test_other_inputs_and_outputs_play_once_they_are_named(cli):
    torch.save(model(12, 8, 4).state_dict(), "model.pth")
    assert "12 numbers, not the tutorial's 11" in cli("eval", "model.pth").err
    assert "4 outputs, not the tutorial's 3" in cli("eval", "model.pth", "--sense", "danger").err
    assert cli("eval", "model.pth", "--sense", "danger", "--moves", "up,right,down,left", "--games", 2).status == 0


@pytest.mark.parametrize(
    ("saved", "options", "message"),
    [
        (model, {}, r"model\.state_dict\(\)"),
        (lambda: {"model": model().state_dict(), "games": 3}, {}, r"'model' is not a tensor"),
        (lambda: torch.zeros(3), {}, r"model\.state_dict\(\)"),
        (lambda: torch.nn.Linear(11, 3).state_dict(), {}, "this has weight, bias"),
        (lambda: model().state_dict() | {"linear2.bias": torch.zeros(4)}, {}, "don't fit a 11-256-3 network"),
        (lambda: model().state_dict() | {"linear2.bias": torch.full([3], np.nan)}, {}, "NaN"),
        (lambda: model().state_dict(), {"_use_new_zipfile_serialization": False}, r"before 1\.6"),
    ],
)
def test_what_else_people_save_is_refused_with_the_cause(saved, options, message):
    torch.save(saved(), "model.pth", **options)
    with pytest.raises(InputError, match=message):
        snakelab.load("model.pth")


def test_a_file_that_is_cut_off_is_refused():
    torch.save(model().state_dict(), "model.pth")
    Path("model.pth").write_bytes(Path("model.pth").read_bytes()[:-200])
    with pytest.raises(InputError, match="cut off"):
        snakelab.load("model.pth")
