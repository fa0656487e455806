"""An agent plays with the sense that it was trained with, or is refused."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from run_folders import contents

import snakelab
from snakelab import InputError

MINE = (Path(__file__).parents[2] / "docs/examples/mine.py").read_text("utf-8")
REORDERED = MINE.replace("offset(0)), np.sign(game.food_offset(1", "offset(1)), np.sign(game.food_offset(0")
TRAIN = ("train", "compact", "--set", "sense=lookout", "--set", "trainer.population=100", "--generations", 30)


def train(cli, name, code):
    Path(f"{name}.py").write_text(code, "utf-8")
    return cli(*TRAIN, "--code", f"{name}.py", "--out", name, "--json").json["eval"]["mean_score"]


def test_a_changed_sense_is_refused_with_advice_that_works(cli):
    score, before = train(cli, "a", MINE), contents("a")
    Path("a.py").write_text(MINE.replace("    fatal =", "\n    # A new comment.\n    fatal   ="), "utf-8")
    assert cli("eval", "a", "--code", "a.py", "--json").json["mean_score"] == score > 3
    Path("a.py").write_text(REORDERED, "utf-8")
    played, resumed = cli("eval", "a", "--code", "a.py"), cli("resume", "a", "--generations", 31, "--code", "a.py")
    for result in (played, resumed, cli("watch", "a/best.safetensors", "--code", "a.py")):
        assert (result.status, "'lookout' has changed" in result.err) == (2, True)
    assert contents("a") == before
    assert cli("eval", "a", "--code", "a.py", *played.err.split()[-2:], "--json").json["mean_score"] < score / 2
    advice = shlex.split(resumed.err.rpartition("snakelab ")[2].replace("\\", "/"))
    anew = cli(*advice, "--code", "a.py", "--json").json
    assert cli("eval", anew["run"], "--code", "a.py", "--json").json["mean_score"] == anew["eval"]["mean_score"] < score


def test_two_senses_of_one_name_each_go_to_their_own_agent(cli):
    scores = [train(cli, "a", MINE), train(cli, "b", REORDERED)]
    both = "--code", "a.py", "--code", "b.py"
    assert [each["mean_score"] for each in cli("compare", "a", "b", *both, "--json").json["reports"]] == scores
    for setting in ("sense=lookout", "trainer.fitness=hungry"):
        result = cli("train", "compact", "--set", setting, *both)
        assert (result.status, "a.py and " in result.err, "b.py each define" in result.err) == (2, True, True)


@pytest.mark.parametrize(
    "changed",
    [
        lambda game: (1000.0 * game.head, game.is_fatal(1), game.length),
        lambda game: (1000.0 * game.head, game.is_fatal(0), min(game.length, 6)),
        lambda game: (1001.0 * game.head, game.is_fatal(0), game.length),
        lambda game: (1000.0 * game.head, game.is_fatal(0), game.length, 0),
    ],
)
def test_small_changes_show_and_rounding_does_not(changed):
    snakelab.sense(lambda game: (1000.0 * game.head, game.is_fatal(0), game.length), name="mine")
    run = snakelab.train("compact", generations=1, set={"sense": "mine", "trainer.population": 4})
    snakelab.sense(lambda game: (1000.0002 * game.head, game.is_fatal(0), game.length), name="mine")
    assert snakelab.evaluate(run, games=1).games == 1
    snakelab.sense(changed, name="mine")
    with pytest.raises(InputError, match="has changed"):
        snakelab.evaluate(run)


def test_a_sweep_does_not_mix_two_senses():
    def stop(*_):
        raise KeyboardInterrupt

    snakelab.sense(lambda game: (game.head,), name="mine")
    with pytest.raises(KeyboardInterrupt):
        snakelab.sweep(["compact"], seeds=2, generations=1, games=2, set={"sense": "mine"}, out="sweep", watcher=stop)
    snakelab.sense(lambda game: (game.food,), name="mine")
    with pytest.raises(InputError, match="has changed"):
        snakelab.resume_sweep("sweep")


def test_a_random_sense_is_refused_before_training():
    snakelab.sense(lambda game: (np.random.random(),), name="dice")
    with pytest.raises(InputError, match="must not be random"):
        snakelab.train("compact", set={"sense": "dice"})
