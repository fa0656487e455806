import base64
import json
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from worlds import drawn

import snakelab
from snakelab import Game
from snakelab.game.board import DOWN, LEFT, RIGHT, UP
from snakelab.play.hindsight import last_escape
from snakelab.scenes.q_table import sensible_moves
from snakelab.server.games.channel import MAX_UNDRAWN


@pytest.mark.parametrize(
    ("board", "agents"), [("6x6", ["greedy", "random", "q-table", "ppo-6x6"]), ("3^4", ["greedy"])]
)
def test_the_games_are_those_of_an_evaluation_with_the_same_seed(lab, board, agents):
    with lab.table() as table:
        table.open(*agents, board=board, rules="standard", seed=7)
        table.send("look", on=True)
        table.play_out()
        for seat, agent in enumerate(agents):
            *_, game = snakelab.load(agent).play(Game(board, seed=7))
            assert table.body(seat) == game.body_cells.tolist()
            assert (table.frames[seat]["step"], table.frames[seat]["ending"]) == (game.steps, game.ending)


def test_scrubbing_taking_over_and_saving(lab):
    with lab.table() as table:
        table.open("greedy", board="5x5", seed=1)
        table.play_out()
        bodies = [game.body_cells.tolist() for game in snakelab.load("greedy").play(Game("5x5", seed=1))]
        for step in (20, 0, 9):
            assert table.ask("seek", "scene", step=step)["longest"] == len(bodies) - 1
            assert table.body() == bodies[step]
        table.ask("step", "tick")
        assert table.body() == bodies[10]

        assert table.ask("hand", "scene", seat=0, player="random")["longest"] == 10
        table.play_out()
        Path("game.jsonl").write_bytes(base64.b64decode(table.ask("save", "file", seat=0, kind="record")["base64"]))
        replayed = [game.body_cells.tolist() for game in snakelab.read_record("game.jsonl").replay()]
        assert (replayed[:11], replayed[-1]) == (bodies[:11], table.body())


def test_the_last_escape_is_before_the_trap():
    game = drawn(
        """
        . . . 1 2 3
        # # . . . 4
        * . . . . .
        """
    )
    game.restarted = game.copy
    assert last_escape(game, np.array([LEFT, LEFT, LEFT, LEFT], np.uint8)) == 1
    assert last_escape(game, np.array([DOWN, LEFT, DOWN, DOWN], np.uint8)) == 3


def test_the_reverse_key_never_kills_and_turns_are_queued(lab):
    with lab.table() as table:
        table.open("you", board="9x9", rules="move-scorer", seed=0, speed=2)
        for action in (DOWN, UP, LEFT, RIGHT, DOWN):
            table.send("key", action=action)
        heads = [table.wait_for("tick") and divmod(table.body()[0], 9) for _ in range(3)]
        assert heads == [(3, 4), (3, 3), (4, 3)]


def test_a_tab_that_draws_nothing_is_sent_nothing_more(lab):
    with lab.table() as table:
        table.open("greedy", board="40x40", speed=None)
        for _ in range(MAX_UNDRAWN):
            table.wait_for("tick")
        with pytest.raises(TimeoutError):
            table.receive(timeout=0.5)
        table.ask("ack", "tick")


def test_fifty_sockets_each_get_their_own_game(lab):
    with ExitStack() as stack:
        tables = [stack.enter_context(lab.table()) for _ in range(50)]
        for seed, table in enumerate(tables):
            table.send("open", setup={"players": ["greedy"], "seed": seed})
        for _ in range(10):
            for table in tables:
                table.wait_for("tick")
                table.send("ack")
        for seed, table in enumerate(tables):
            snakelab.load("greedy").advance(game := Game(seed=seed), 10)
            assert table.body() == game.body_cells.tolist()


def test_the_cells_in_play_have_a_limit(lab):
    with ExitStack() as stack:
        *others, last = (stack.enter_context(lab.table()) for _ in range(4))
        for table in others:
            table.open(*["random"] * 4, board="10^6")
        last.send("open", setup={"players": ["random"] * 4, "board": "10^6"})
        assert "limit of 12,582,912 cells" in last.wait_for("error")["text"]
        others[0].open("random")
        assert len(last.open(*["random"] * 4, board="10^6")["seats"]) == 4


def test_messages_on_a_million_cells_stay_small(lab):
    with lab.table() as table:
        table.open("greedy", board="10^6", seed=0)
        assert len(table.text) < 800
        for _ in range(300):
            frame = table.ask("step", "tick")["seats"][0]
            assert len(frame["cells"]) <= 2 * 3
            assert len(table.text) < 200
        assert frame["score"] > 5


def test_an_agents_obstacles_stay_when_a_person_plays_and_a_race_stays_in_step(lab):
    snakelab.train("move-scorer", generations=1, out=lab.runs / "maze", set={"board.obstacles": [3, 4]})
    with lab.table() as table:
        home = table.open("run:maze")["setup"]["home"]
        assert table.open("you", home=home)["board"]["obstacles"] == [3, 4]
        link = table.open("greedy", board="8x8+6@3")["setup"]
        assert table.ask("open", "scene", setup=link)["board"]["obstacles"] == list(Game("8x8+6@3").board.obstacles)
        table.open("greedy", "greedy", board="5x5")
        table.play_out()
        table.send("speed", speed=0)
        table.ask("seek", "scene", step=5)
        table.ask("hand", "scene", seat=0, player="you")
        assert [frame["step"] for frame in table.ask("seek", "scene", step=20)["seats"]] == [5, 5]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("nonsense", "can't be used"),
        (b"\xff", "can't be used"),
        ("[" * 5000, "can't be used"),
        ({"type": "dance"}, "can't be used"),
        ({"type": "key", "action": -1}, "action"),
        ({"type": "speed", "speed": float("nan")}, "speed"),
        ({"type": "step"}, "No game is open"),
        ({"type": "open", "setup": {"players": ["greedy"] * 5}}, "at most 4"),
        ({"type": "open", "setup": {"players": ["you", "you"]}}, "only one"),
        ({"type": "open", "setup": {"players": ["gredy"]}}, "Did you mean 'greedy'"),
        ({"type": "open", "setup": {"players": ["run:../.."]}}, "no run called"),
        ({"type": "open", "setup": {"players": ["you"], "board": "1025x1024"}}, "limit of 1,048,576 cells"),
        ({"type": "open", "setup": {"players": ["q-table"], "board": "3x3x3", "rules": "standard"}}, "2-D"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_message_gets_an_error_and_the_socket_goes_on(lab, message, cause):
    with lab.table() as table:
        table.socket.send(json.dumps(message) if isinstance(message, dict) else message)
        assert cause in table.wait_for("error")["text"]
        assert table.open("greedy")["board"]["name"] == "10x10"


@pytest.mark.parametrize("name", ["rays-tuned", "compact", "move-scorer", "ppo-10x10", "ppo-3^6", "ppo-any"])
def test_insights_show_the_agents_real_numbers(lab, name):
    agent = snakelab.load(name)
    game = Game(world=agent.world, seed=3)
    agent.advance(game, 25)
    with lab.table() as table:
        table.open(name, seed=3)
        for _ in range(25):
            table.ask("step", "tick")
        table.ask("look", "scene", on=True)
    brain, insight = table.brain, table.insight
    assert insight["action"] == agent.act(game)
    np.testing.assert_allclose(np.array(insight["scores"], float), agent.scores(game), atol=1e-3)
    assert insight["rays"] or insight["patch"]
    assert [len(layer) for layer in insight["layers"]] == [len(layer["shown"]) for layer in brain["layers"]]
    if name == "move-scorer":
        np.testing.assert_allclose(
            insight["inputs"], game.observe("neighbours", flat=False)[insight["action"]], atol=1e-3
        )
        assert insight["layers"][-1] == [insight["scores"][insight["action"]]]
    if name == "ppo-any":
        assert insight["layers"][-1] == [insight["scores"][insight["action"]]]
    if name == "rays-tuned":
        sums = np.array(brain["layers"][0]["weights"]) @ game.observe("rays") + agent.decider.genes[600:620]
        np.testing.assert_allclose(insight["layers"][0], np.maximum(sums, 0), atol=0.02)
        assert insight["rays"][0] == [row * 30 + game.head[1] for row in reversed(range(game.head[0]))]


def test_an_agent_with_search_shows_the_lines_that_it_tried(lab):
    agent = snakelab.load("ppo-any").with_search(5)
    with lab.table() as table:
        assert table.open("search:5:ppo-any", seed=3)["players"][0]["assist"] == "search"
        assert (
            table.ask("look", "scene", on=True)["insight"]["lines"]
            == agent.think(Game(world=agent.world, seed=3)).lines
        )
        for player, fault in {"search:5:greedy": "can't search", "search:x:ppo-any": "search:DEPTH:AGENT"}.items():
            assert fault in table.open(player, answer="error")["text"]


@pytest.mark.parametrize(
    ("state", "moves"),
    [
        (16 + 0b0000, {"up", "right"}),
        (16 + 0b0100, {"right"}),
        (16 + 0b0110, {"left", "down"}),
        (64 + 0b1110, {"down"}),
        (15, set()),
    ],
)
def test_sensible_moves(state, moves):
    assert sensible_moves(state) == moves


def test_winding_back_and_forth_leaves_the_solver_its_plan(lab):
    *_, whole = snakelab.load("perfect").play(Game("8x8", seed=3))
    with lab.table() as table:
        table.open("perfect", board="8x8", seed=3)
        for step in range(1, 300):
            table.ask("step", "tick")
            table.send("ack")
            if step % 25 == 0:
                table.ask("seek", "scene", step=step - 9)
                table.ask("seek", "scene", step=step)
        table.send("pause", paused=False)
        table.play_out()
        assert (table.frames[0]["ending"], table.frames[0]["step"]) == ("won", whole.steps)
