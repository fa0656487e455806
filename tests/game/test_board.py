from pathlib import Path

import pytest

from snakelab import Game, InputError


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("10x10", (10, 10)),
        (" 10 X 12 ", (10, 12)),
        ("5×5×5", (5, 5, 5)),
        ("3^6", (3,) * 6),
        ("2048x1024", (2048, 1024)),
    ],
)
def test_names(name, shape):
    assert Game(name).board.shape == shape


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("10", "like 10x10"),
        ("1x5", "at least 2"),
        ("2^21", "2 to 20 dimensions"),
        ("9^999999999", "2 to 20 dimensions"),
        ("2049x1024", "limit of 2,097,152"),
    ],
)
def test_bad_names(name, cause):
    with pytest.raises(InputError, match=cause):
        Game(name)


@pytest.mark.parametrize("text", ["..#\n...\n", "\ufeff..#\r\n...\r\n\r\n", "\n . . #\n\t. . . "])
def test_a_map_as_people_save_it(text):
    Path("map.txt").write_bytes(text.encode())
    board = Game(map="map.txt").board
    assert (board.shape, board.obstacles, board.cells) == ((2, 3), (2,), 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".#.\n.#.", "disconnected"),
        (".#\n##", "at least 2 open"),
        ("...\n..", "line 2"),
        ("..\n.x", "'x'"),
        ("", "empty"),
    ],
)
def test_bad_maps(text, cause):
    Path("map.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        Game(map="map.txt")


def test_wrapping_can_connect_a_map():
    Path("map.txt").write_text(".#.\n.#.")
    assert Game(map="map.txt", wrap=True).board.cells == 4
