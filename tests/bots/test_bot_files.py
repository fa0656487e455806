"""A Python file is an agent, plain or compiled."""

import random
from pathlib import Path

import numpy as np
import pytest

import snakelab
from snakelab import Game, InputError

EXAMPLES = Path(__file__).parents[2] / "docs/examples/bots"


def bot(code, name="bot.py"):
    Path(name).write_text(code, "utf-8")
    return name


def test_the_starter_eats_and_goes_through_every_command(cli):
    assert cli("new", "bot.py").status == 0
    report = cli("eval", "bot.py", "--games", 20, "--record", "games.jsonl", "--json").json
    assert (report["mean_score"] > 10, report["assist"]) == (True, "solver")
    assert cli("watch", "games.jsonl", "--game", 3).status == cli("watch", "bot.py", "--board", "3^4").status == 0
    assert cli("new", "bot.py").status == cli("new", "bot.txt").status == 2


def test_a_sweep_judges_a_bot_by_its_whole_name():
    source = bot((EXAMPLES / "toward_food.py").read_text("utf-8").replace("def move", "def other")) + ":other"
    sweep = snakelab.sweep(["move-scorer"], agents=[source], seeds=1, generations=1, games=5, out="sweep")
    assert source in [row.label for row in sweep.results.rankings[0].standings]


@pytest.mark.parametrize("name", ["toward_food.py", "a_star.py", "shortcuts.py"])
def test_the_docs_show_the_bots_that_are_tested(name):
    assert (EXAMPLES / name).read_text("utf-8") in (EXAMPLES.parents[1] / "bots.md").read_text("utf-8")


def test_each_bot_of_the_docs_beats_the_one_before():
    names = "toward_food.py", "a_star.py", "shortcuts.py", "a_star_compiled.py"
    toward, plain, cycle, compiled = (snakelab.evaluate(EXAMPLES / name, board="6x6", games=30) for name in names)
    assert 8 < toward.mean_score < plain.mean_score - 5
    assert cycle.win_rate == 1
    assert np.array_equal(compiled.outcomes, plain.outcomes)
    marks = [snakelab.load(EXAMPLES / name).think(Game(seed=1)).marks for name in names[1::2]]
    assert marks[0] == marks[1]
    assert marks[0][-1] == Game(seed=1).food_cell


@pytest.mark.parametrize("answer", ["'up'", "'Up'", "(-1, 0)", "2"])
def test_a_move_is_a_name_a_vector_or_a_number(answer):
    game = Game(seed=0).arrange([(5, 5)], food=(0, 0))
    game.step(snakelab.load(bot(f"def move(game): return {answer}")).act(game))
    assert game.head == (4, 5)


def test_a_file_as_windows_saves_it_and_its_neighbour():
    bot("WAY = 'right'", "_way_of_the_bot.py")
    Path("é.py").write_bytes("\ufeff# café\r\nfrom _way_of_the_bot import WAY\r\nmove = lambda g: WAY\r\n".encode())
    assert snakelab.load("é.py").act(Game(seed=0)) == 1


def test_each_game_gets_a_new_instance():
    code = """
from dataclasses import dataclass
@dataclass
class Counter:
    asked: int = 0
    def move(self, game):
        assert self.asked == game.steps
        self.asked += 1
        return self.asked % 4
"""
    assert snakelab.evaluate(bot(code) + ":Counter", games=3).steps > 3


def test_chance_repeats_and_leaves_the_callers_generators_alone():
    name, before = bot("import random\ndef move(game): return random.randrange(4)"), random.getstate()
    first, second = (snakelab.evaluate(name, games=30).outcomes.steps for _ in range(2))
    assert (first.tolist(), random.getstate()) == (second.tolist(), before)
    assert len(set(first)) > 3


@snakelab.agent(memory=1)
def wanderer(game, memory):
    if memory[0, 0] != game.steps:
        raise ValueError("its memory is wrong")
    memory[0, 0] += 1
    return random.randrange(4) if game.steps % 2 else np.random.randint(4)


def test_a_compiled_bots_memory_and_chance_belong_to_one_game():
    agent, game = snakelab.load(wanderer), Game(seed=0, number=7)
    one, three = (snakelab.evaluate(agent, games=500, workers=workers).outcomes.steps for workers in (1, 3))
    assert one.tolist() == three.tolist() != snakelab.evaluate(agent, games=500, seed=1).outcomes.steps.tolist()
    for position in agent.play(game):
        assert position.over or agent.act(position) == agent.act(position)
    assert game.steps == one[7]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 'up'", "the number of an action"),
        ("return 4", "no action on this board"),
        ("return game.haed", "line 4.*Did you mean 'head'"),
        ("return memory[9, 0]", "IndexError"),
    ],
)
def test_a_compiled_bots_mistake_is_named(body, cause):
    with pytest.raises(InputError, match=cause):
        snakelab.evaluate(bot(f"import snakelab\n@snakelab.agent\ndef move(game, memory):\n    {body}"), games=2)


def test_a_bot_is_handed_no_key_of_the_real_game():
    real = Game(seed=0)
    keys = {int(real.games.state.keys[0]), int(real.games.state.snake(0)["agent_key"])}
    code = f"""
def move(game):
    for each in (game, game.copy(), game.restarted()):
        assert not {keys} & {{each.seed, int(each.games.state.keys[0]), int(each.games.state.snake(0)["agent_key"])}}
    return game.steps % 4
"""
    agent = snakelab.load(bot(code))
    assert len(agent.advance(real, 3)) == 3
    assert agent.act(real.arrange([(1, 1)])) == 0
    peek = "import snakelab\n@snakelab.agent\ndef move(game): return int(game.position.snake.agent_key in {})"
    assert snakelab.load(bot(peek.format(tuple(keys)))).act(Game(seed=0)) == 0


def test_a_recipe_never_runs_a_bot():
    with pytest.raises(InputError, match="is a bot"):
        snakelab.train("compact", set={"start_from": bot("open('ran', 'w').close()")})
    assert not Path("ran").exists()
