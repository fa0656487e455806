import io
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import snakelab
from snakelab import Game, InputError
from snakelab.api import films
from snakelab.render import film, palette, video
from snakelab.render.picture import Still
from snakelab.render.stage import COLOURS, Stage, Titles
from snakelab.runs import milestones
from snakelab.runs.milestones import read_story

STORED = Path(__file__).parents[1] / "stored" / "format-1"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return snakelab.train("q-table", seed=1, out=tmp_path_factory.mktemp("films") / "table")


@pytest.fixture
def brief(monkeypatch):
    """Films of a few frames."""
    for name in ("_OPENING", "_CLOSING", "_MIDDLE_TICKS", "_LAST_MIDDLE_TICKS", "_GROWING_TICKS"):
        monkeypatch.setattr(film, name, 2)


def seconds_of(gif):
    with Image.open(gif) as image:
        return sum(frame.info["duration"] for frame in ImageSequence.Iterator(image)) / 1000


def test_a_film_climbs_to_the_champion_with_the_median_game_of_each_agent(run, brief):
    scenes = snakelab.film(run, "film.gif", seed=3).scenes
    means = [scene.milestone.mean_score for scene in scenes]
    assert (len(scenes), means) == (6, sorted(set(means)))
    assert scenes[0].heading == "After 25 episodes"
    assert scenes[-1].heading.startswith("The champion: after ")
    np.testing.assert_array_equal(scenes[-1].milestone.agent.decider.genes, run.champion.decider.genes)
    for scene in scenes:
        (row,) = (row for row in run.metrics if row["episodes"] == scene.milestone.spent)
        assert scene.remark == f"It averages {row['validation_score']:.1f}. Here is its median game of 15."
        report = snakelab.evaluate(scene.milestone.agent, games=15, seed=3)
        assert scene.game.score == report.median_score == report.scores[scene.game.number]


def test_the_command_films_the_nearest_rounds_and_names_them(run, cli, brief):
    result = cli("film", run.path, "--at", "1010,30,20")
    assert [line.split(".")[0] for line in result.err.splitlines()[-2:]] == [
        "  After 25 episodes",
        "  After 1,000 episodes",
    ]
    before = Path("film.gif").read_bytes()
    assert "already exists" in cli("film", run.path, "--out", "film.gif").err
    assert Path("film.gif").read_bytes() == before
    assert cli("film", run.path, "--out", "film.gif", "--scenes", 1, "--force").status == 0
    assert Path("film.gif").read_bytes() != before


@given(st.integers(0, film.MAX_MOVES), st.sampled_from([90, 200]))
@example(71, 90)
@example(72, 90)
def test_every_shot_states_its_true_pace(moves, ticks):
    shots = film.shots(moves, ticks)
    assert (shots[0].step, shots[-1].step) == (0, moves)
    assert sum(shot.ticks for shot in shots) <= ticks + 54
    paces = [(shot.speed_up, 2 * (following.step - shot.step) / shot.ticks) for shot, following in pairwise(shots)]
    assert all(stated == 1 for stated, _ in paces[:16] + paces[-10:])
    wrong = [(stated, real) for stated, real in paces if stated != real]  # The last quick shot has what is left over.
    assert len(wrong) <= 1
    assert all(1 < real < stated for stated, real in wrong)


def test_the_captions_belong_to_the_positions_and_own_up_to_a_cut(run, monkeypatch):
    monkeypatch.setattr(film, "MAX_MOVES", 150)
    monkeypatch.setattr(film, "_ENOUGH_MOVES", 1)
    shown = []
    monkeypatch.setattr(Stage, "show", lambda _, *what: shown.append(what))
    monkeypatch.setattr(films, "writer_for", lambda *_: lambda _, frames: sum(1 for _ in frames))
    (scene,) = snakelab.film(run, "film.gif", scenes=1).scenes
    played = run.champion.play(Game(world=run.recipe.world, seed=0))
    positions = [(game.body_cells.tolist(), game.food_cell, game.score) for game in played]
    for still, score, step, *_ in shown:
        assert (still.body.tolist(), still.food, score) == positions[step]
    assert shown[-1][2:] == (150, "cut here, still alive")
    assert {what[3] for what in shown[1:-1]} == {"", "sped up 2×"}
    assert scene.remark.endswith("Here is one of its games.")


def test_a_gif_holds_exactly_its_frames_and_their_times():
    colours = palette.COLOURS[: palette.FIRST_SHADE]
    first = np.random.default_rng(0).integers(len(colours), size=video.SIZE[::-1])
    second = first.copy()
    second[100:200:2, 700:900] = 0
    pictures, file = [colours[each] for each in (first, second, second, first)], io.BytesIO()
    frames = [video.Frame(Image.fromarray(each), ticks) for ticks, each in enumerate(pictures, 1)]
    video.writer_for(Path("film.GIF"), COLOURS)(file, frames)
    with Image.open(file) as gif:
        assert gif.info["loop"] == 0
        for frame, (picture, ticks) in zip(ImageSequence.Iterator(gif), frames, strict=True):
            assert (frame.convert("RGB").tobytes() == picture.tobytes(), frame.info["duration"]) == (True, 40 * ticks)


def test_an_mp4_shows_what_the_gif_does_even_when_both_are_made_at_once(run, brief):
    av = pytest.importorskip("av", reason="it needs PyAV")
    assert films.kinds() == ["gif", "mp4"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: snakelab.film(run, name, scenes=1), ["film.gif", "film.mp4"]))
    with av.open("film.mp4") as container, Image.open("film.gif") as gif:
        assert container.duration / av.time_base == pytest.approx(seconds_of("film.gif"))
        first = next(container.decode(video=0)).to_ndarray(format="rgb24")
        assert abs(first - np.asarray(gif.convert("RGB"), float)).mean() < 3


def test_without_pyav_there_are_only_gifs(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    assert films.kinds() == ["gif"]
    with pytest.raises(InputError, match=r"pip install \"\.\[video\]\""):
        snakelab.film(run, "film.mp4")


@pytest.mark.parametrize("board", ["2x2", "3x40", "4x4x4", "3^6", "600x600"])
def test_the_head_and_the_food_show_on_any_board(board):
    game = Game(board, seed=0)
    rows = [{"steps": 1, "validation_score": 0, "champion_score": 0}]
    stage = Stage(game.board, Titles("long\n" * 30, "", ""), rows, "steps")
    stage.show(Still.of(game), 0, 0)
    drawn = np.asarray(stage.image)[102 : 342 if board in ("3x40", "4x4x4") else 642]  # the board's rows
    for colour in (palette.FACE, palette.FRUIT):
        assert (drawn == palette.COLOURS[colour]).all(axis=2).sum() > 20


@pytest.mark.parametrize("name", ["genetic", "cma", "q-learning", "ppo"])
def test_a_stored_run_can_be_filmed(name, brief):
    folder = shutil.copytree(STORED / name, name)
    scenes = snakelab.film(folder, "film.gif").scenes
    assert scenes[-1].milestone.mean_score == snakelab.open_run(folder).metrics[-1]["champion_score"]
    assert seconds_of("film.gif") > 4


def test_a_run_can_be_filmed_while_it_trains_and_thins_its_champions(brief):
    made = []

    def watcher(row):
        if row["episodes"] == 500:
            made.extend(snakelab.film("run", "film.gif", at=[25, 500]).scenes)

    snakelab.train("q-table", episodes=600, seed=1, out="run", set={"keep": 5}, watcher=watcher)
    assert [scene.heading for scene in made] == ["After 100 episodes", "After 500 episodes"]


def test_a_champion_that_goes_while_it_is_being_read_is_done_without(run, monkeypatch):
    folder, read = snakelab.open_run(shutil.copytree(run.path, "run")).folder, milestones.read_bytes
    first = folder.champions()[1]
    monkeypatch.setattr(milestones, "read_bytes", lambda file: (first.unlink(missing_ok=True), read(file))[1])
    assert read_story(folder, "episodes", 6).milestones[0].spent == 50


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "--out", "film.avi"], "must end in .gif or .mp4"),
        (["run", "--at", "5001"], "has 5,000 episodes"),
        (["run", "--at", "0"], "must be from 1"),
        (["run", "--at", "1;2"], "whole numbers with commas"),
        (["run", "--at", "1", "--scenes", "2"], "not both"),
        (["run", "--scenes", "31"], "from 1 to 30"),
        (["run", "--seed", "-1"], "The seed"),
        (["nowhere"], "doesn't exist"),
        (["begun"], "no finished round"),
        ([STORED / "sweep"], "is a sweep"),
        ([STORED / "own-sense"], "--code"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(arguments, words, run, cli):
    Path("begun").mkdir()
    shutil.copy(run.folder.recipe, "begun")
    result = cli("film", *(run.path if each == "run" else each for each in arguments))
    assert (result.status, words in result.err) == (2, True), result.err
    assert [file.name for file in Path().iterdir()] == ["begun"]
