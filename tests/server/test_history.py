"""Whatever is done to a game, what is shown of a move belongs to whoever made it."""

import itertools
from contextlib import ExitStack

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import snakelab
from snakelab import Game
from snakelab.scenes.race import Finish, outcome_of

WORLD = {"board": "6x6", "rules": "rays"}  # They ignore a reversal, so a move isn't always the one chosen.
AGENTS = {name: snakelab.load(name) for name in ("ppo-6x6", "universal", "q-table", "random", "greedy", "perfect")}
DEEDS = st.one_of(
    st.tuples(st.just("hand"), st.sampled_from([*AGENTS, "you"])),
    st.tuples(st.just("seek"), st.integers(0, 30)),
    st.tuples(st.just("key"), st.integers(0, 3)),
    st.tuples(st.just("steps"), st.integers(1, 12)),
    st.tuples(st.just("steps"), st.integers(1, 12)),
    st.tuples(st.just("reconnect"), st.booleans()),
)
_keys = itertools.count()


class Witness:
    """Does things to a table, and keeps its own account of each move: who made it, and what was shown before it."""

    def __init__(self, lab, sockets, seed):
        self._lab, self._sockets, self._seed = lab, sockets, seed
        self._query, self._numbers = f"?table=history{next(_keys)}", itertools.count(1)
        self.moves, self.owner = [], "ppo-6x6"  # (player, move, insight); and who makes the next new one
        self.reconnect(close=False)
        self.do("speed", speed=0)
        self.do("look", on=True)
        self.do("open", setup={"players": [self.owner], "seed": seed, **WORLD})

    def reconnect(self, close):
        """Without `close`, the old socket is still there, as after a laptop's sleep."""
        if close:
            self.table.socket.close()
        self.table = self._sockets.enter_context(self._lab.table(self._query))
        self.table.wait_for("status")

    def do(self, kind, **fields):
        self.table.send(kind, number=(number := next(self._numbers)), **fields)
        while self.table.receive().get("heard") != number:
            pass

    @property
    def frame(self):
        return self.table.frames[0]

    def take_over(self, player):
        if "ending" not in self.frame:
            del self.moves[self.frame["step"] :]
            self.owner = player

    def move(self, kind, **fields):
        step, insight = self.frame["step"], self.table.insight
        self.do(kind, **fields)
        if self.frame["step"] > step == len(self.moves):
            self.moves.append((self.owner, self.frame["heading"], insight))

    def game_at(self, step):
        game = Game(seed=self._seed, **WORLD)
        for _, move, _ in self.moves[:step]:
            game.step(move)
        return game

    def check(self):
        game, insight = self.game_at(self.frame["step"]), self.table.insight
        assert (self.table.body(), self.frame["score"]) == (game.body_cells.tolist(), game.score)
        step = game.steps - game.over
        player, move, shown_then = self.moves[step] if step < len(self.moves) else (self.owner, None, None)
        assert self.table.players[0]["id"] == player
        if player == "you" or game.ending == "won":
            assert insight is None
            return
        if move is not None:
            assert (insight, insight["made"]) == (shown_then, move)
        agent = AGENTS[player]
        assert self.table.brain["about"] == (agent.find_sense() or agent).summary
        if agent.sense:
            scores = np.array(insight["scores"], float)
            np.testing.assert_allclose(scores, agent.scores(self.game_at(step)), atol=1e-3)


@settings(max_examples=60)
@given(seed=st.integers(0, 99), deeds=st.lists(DEEDS, min_size=8, max_size=25))
def test_the_name_senses_and_scores_belong_to_the_move_that_was_made(lab, seed, deeds):
    with ExitStack() as sockets:
        witness = Witness(lab, sockets, seed)
        for deed, value in deeds:
            if deed == "hand":
                witness.take_over(value)
                witness.do("hand", seat=0, player=value)
            elif deed == "key":
                witness.take_over("you")
                witness.move("key", action=value)
            elif deed == "seek":
                witness.do("seek", step=value)
                assert witness.frame["step"] == min(value, len(witness.moves))
            elif deed == "reconnect":
                before = witness.frame["step"]
                witness.reconnect(close=value)
                assert witness.frame["step"] == before
            for _ in range(value if deed == "steps" else 0):
                witness.move("step")
                witness.check()
            witness.check()


SEATS, PLAYERS = st.integers(0, 2), st.sampled_from(["you", "greedy", "random", "ppo-6x6", "gone", None])
REQUESTS = st.one_of(
    st.tuples(st.just("hand"), st.fixed_dictionaries({"seat": SEATS, "player": PLAYERS})),
    st.tuples(st.just("choose"), st.fixed_dictionaries({"seat": SEATS, "player": PLAYERS, "afresh": st.booleans()})),
    st.tuples(st.sampled_from(["remove", "rescue"]), st.fixed_dictionaries({"seat": SEATS})),
    st.tuples(st.just("change"), st.fixed_dictionaries({"board": st.sampled_from(["4x4", "3x3x3", "x"])})),
    st.tuples(st.just("seek"), st.fixed_dictionaries({"step": st.integers(0, 9)})),
    st.tuples(st.just("key"), st.fixed_dictionaries({"action": st.integers(0, 5)})),
    st.tuples(st.sampled_from(["add", "pause", *["step"] * 6]), st.just({})),
)


@settings(max_examples=60)
@given(requests=st.lists(REQUESTS, min_size=10, max_size=40))
def test_whatever_is_asked_a_race_stays_in_step_with_one_person_at_most(lab, requests):
    with ExitStack() as sockets:
        witness = Witness(lab, sockets, seed=0)
        witness.do("add")
        for kind, fields in requests:
            for _ in range(3 if kind == "step" else 1):
                witness.do(kind, **fields)
            frames, players = witness.table.frames, [player["id"] for player in witness.table.players]
            assert len({frame["step"] for frame in frames if "ending" not in frame}) <= 1
            assert (len(players), players.count("you") <= 1) == (len(frames), True)


def test_a_repeated_request_is_obeyed_once(lab):
    with lab.table("?table=repeat") as table:
        table.open("greedy")
        table.ask("step", "tick", number=1)
    with lab.table("?table=repeat") as table:
        assert table.wait_for("status")["heard"] == 1
        table.send("step", number=1)
        assert table.ask("look", "scene", on=False, number=2)["seats"][0]["step"] == 1


@pytest.mark.parametrize(
    ("finishes", "places", "verdict"),
    [
        ([("a", 3, 9, "wall"), ("You", 4, 90, "body")], [2, 1], "You win by 1 point."),
        ([("a", 35, 200, "won"), ("a", 35, 170, "won"), ("b", 2, 5, "wall")], [2, 1, 3], "a (player 2) wins, filling"),
        ([("a", 5, 9, "wall"), ("b", 5, 90, "starved"), ("c", 1, 5, "wall")], [1, 1, 3], "A draw"),
    ],
)
def test_a_race_goes_by_score_and_between_full_boards_by_moves(finishes, places, verdict):
    finishes = [Finish([name], *rest) for name, *rest in finishes]
    outcome = outcome_of(finishes)
    assert (outcome.places, outcome.verdict[: len(verdict)]) == (places, verdict)
    assert outcome_of([*finishes, Finish(["slow"], 0, 0, None)]) is None
