from pathlib import Path

import pytest

import snakelab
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
    ("text", "shape", "obstacles", "start"),
    [
        ("####\n#  #\n# ##\n####", (4, 4), 13, None),
        ("  ####  \r\n  #S #\r\n  # ##\r\n  ####\r\n", (4, 4), 13, (1, 1)),
        ("#   \n\n  #\n", (3, 4), 2, None),
        ("#. .\n  s#\n....", (3, 4), 2, (1, 2)),
        (". . #\n. S .", (2, 3), 1, (1, 1)),
    ],
)
def test_a_map_as_people_draw_it(text, shape, obstacles, start):
    Path("map.txt").write_bytes(text.encode())
    games = [Game(map="map.txt", seed=seed) for seed in range(20)]
    assert (games[0].board.shape, len(games[0].board.obstacles)) == (shape, obstacles)
    heads = {game.head for game in games}
    assert heads == {start} if start else len(heads) > 1


def test_a_start_stays_with_its_board_and_no_other():
    Path("map.txt").write_text("....\n.S..\n....")
    run = snakelab.resume(snakelab.train("q-table", map="map.txt", episodes=5), episodes=10)
    snakelab.evaluate(run, games=1, record="game.jsonl")
    assert (
        snakelab.read_record("game.jsonl").body,
        snakelab.evaluate(run, board="5x5", games=1).world.board.start,
    ) == ([5], None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".#.\n.#.", "disconnected"),
        (".#\n##", "at least 2 open"),
        ("...\n..", "line 2"),
        ("..\n.x", "'x'"),
        ("", "empty"),
        ("S.\n.S", "2 starts"),
    ],
)
def test_bad_maps(text, cause):
    Path("map.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        Game(map="map.txt")


def test_wrapping_can_connect_a_map():
    Path("map.txt").write_text(".#.\n.#.")
    assert Game(map="map.txt", wrap=True).board.cells == 4
