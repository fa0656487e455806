"""What goes into a page. The browser's side is in browser/test_replay.py."""

import random
from pathlib import Path

import pytest

import snakelab
from snakelab import Game, InputError
from snakelab.scenes import tracks
from snakelab.server.games.seat import Seat

pytestmark = pytest.mark.usefixtures("built_page")


@pytest.mark.parametrize(
    ("agent", "board", "limit"), [("ppo-10x10", "10x10", 10**6), ("perfect", "30x30", 3 * 10**6)], ids=["10", "30"]
)
def test_a_win_is_small_and_is_the_game_of_its_seed(agent, board, limit):
    page, report = snakelab.watch(agent, board=board, seed=0), snakelab.evaluate(agent, board=board, games=1)
    (track,) = page.reel.tracks
    assert (track.ending, track.steps) == ("won", report.steps)
    assert len(track.insights) >= min(track.steps, 5000)
    assert len(page.html.encode()) < limit


def test_a_random_bot_is_asked_once_for_each_move(monkeypatch):
    monkeypatch.setattr(tracks, "_MOST_INSIGHTS", 5)
    heads, dice = [], random.Random(0)

    def wander(game):
        heads.append(game.head_cell)
        return dice.choice([action for action in range(4) if not game.is_fatal(action)] or [0])

    (track,) = snakelab.watch(wander, seed=0, max_steps=30).reel.tracks
    assert len(heads) == track.steps > 5
    assert track.trail[track.stages[0].length - 1 :][: track.steps] == heads


def test_a_long_game_keeps_insights_into_its_start_and_its_end(monkeypatch):
    (whole,) = snakelab.watch("ppo-10x10", seed=0, max_steps=300).reel.tracks
    monkeypatch.setattr(tracks, "_MOST_INSIGHTS", 20)
    (track,) = snakelab.watch("ppo-10x10", seed=0, max_steps=300).reel.tracks
    assert list(track.insights) == [*range(20), *range(200, 300)]
    assert track.insights[299] == whole.insights[299]


def test_each_agent_of_a_game_explains_its_own_moves():
    seat = Seat(Game(seed=0), "greedy", snakelab.load("greedy"))
    seat.advance(30)
    seat.hand("ppo-10x10", snakelab.load("ppo-10x10"))
    seat.advance(10)
    track = seat.track(1)
    assert [(author.player.name, author.player.since) for author in track.authors] == [("greedy", 0), ("ppo-10x10", 30)]
    assert list(track.insights) == list(range(40))
    assert [len(track.insights[step]["inputs"]) for step in (0, 30)] == [
        len(each.brain.inputs) for each in track.authors
    ]


def test_the_command_refuses_before_it_loses_anything(cli, monkeypatch):
    Path("old.html").write_text("mine")
    monkeypatch.setattr(tracks, "MAX_MOVES", 50)
    for arguments, cause in [
        (["old.html"], "already exists"),
        (["game.txt"], "must end in .html"),
        (["game.html", "--gif", "game.gif"], "not both"),
        (["old.html", "--force"], "holds 50 moves"),
    ]:
        result = cli("watch", "greedy", "--seed", 0, "--html", *arguments)
        assert (result.status, cause in result.err) == (2, True), result.err
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"old.html": "mine"}
    with pytest.raises(InputError, match="agents in a race"):
        snakelab.watch(["greedy"] * 5)


@pytest.mark.parametrize(
    ("agent", "options"),
    [
        ("cycle", {"board": "4x4"}),
        ("random", {"rules": "rays", "wrap": True}),
        ("greedy", {"rules": "compact"}),
        ("random", {"board": "3^3", "set": {"rules.start_length": 2}}),
    ],
)
def test_a_track_is_the_game_move_by_move(agent, options):
    (track,) = snakelab.watch(agent, seed=1, **options).reel.tracks
    game = Game(seed=1, **options)
    trail, headings, meals = game.body_cells[::-1].tolist(), [game.heading], [0]
    while not game.over:
        game.step(snakelab.load(agent).act(game))
        trail += [game.head_cell] * (game.ending not in ("wall", "body"))
        headings.append(game.heading)
        meals += [game.steps] * (game.score == len(meals))
    assert (track.trail, track.headings, [stage.step for stage in track.stages]) == (trail, headings, meals)
