import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from worlds import drawn

import snakelab
from snakelab.render import palette
from snakelab.render.board_text import board_text
from snakelab.render.picture import MAX_FRAMES, Painter, gif_of
from snakelab.render.slices import GAP, tiling


@given(st.lists(st.integers(2, 3), min_size=2, max_size=7))
def test_slices_show_every_cell_once(shape):
    tiles = tiling(tuple(shape))
    assert sorted(tiles[tiles != GAP]) == list(range(np.prod(shape)))
    assert tiles[: shape[-2], : shape[-1]].ravel().tolist() == list(range(shape[-2] * shape[-1]))


def test_slices_run_across_then_down():
    assert tiling((2, 2, 2, 2))[::3].tolist() == [[0, 1, GAP, 4, 5], [8, 9, GAP, 12, 13]]


def test_text_and_picture_show_the_position():
    game = drawn(
        """
        # 1 2
        * . 3
        """
    )
    assert board_text(game) == " # @ o\n * . o"
    pixels = np.array(Painter(game.board, caption=False).draw(game))[32::40, 32::40]
    body = palette.shade(np.array([1, 2]), 3)
    assert pixels.tolist() == [[palette.STONE, palette.FACE, body[0]], [palette.FRUIT, palette.FLOOR, body[1]]]


@pytest.mark.parametrize("board", ["4x4", "3^4", "12x12"])
def test_a_gif_has_each_move_up_to_a_limit(cli, board):
    assert cli("watch", "greedy", "--board", board, "--seed", 2, "--gif", "game.gif").status == 0
    steps = snakelab.evaluate("greedy", board=board, seed=2, games=1).steps
    with Image.open("game.gif") as gif:
        assert gif.n_frames == steps + 1 if steps <= MAX_FRAMES else MAX_FRAMES / 2 < gif.n_frames <= MAX_FRAMES + 2


def test_each_frame_of_a_gif_is_the_picture_of_its_position():
    agent, game = snakelab.load("greedy"), snakelab.Game("5x4", seed=2)
    data, _ = gif_of(game.restarted(), agent.advance, 10)
    with Image.open(io.BytesIO(data)) as gif:
        for number, position in enumerate(agent.play(game)):
            gif.seek(number)
            assert np.array_equal(gif.convert("RGB"), Painter(game.board).draw(position).convert("RGB"))
        assert (gif.n_frames, gif.info["duration"]) == (game.steps + 1, 2500)
