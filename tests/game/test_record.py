import json
from pathlib import Path

import pytest

import snakelab


@pytest.mark.parametrize(
    "options", [{"board": "4x4"}, {"board": "3^3", "wrap": True}, {"rules": "rays", "max_steps": 40}]
)
@pytest.mark.parametrize("agent", ["greedy", "random", lambda game: game.steps % 4])
def test_records_replay_without_the_seed(agent, options):
    report = snakelab.evaluate(agent, games=12, seed=5, record="games.jsonl", **options)
    lines = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    assert [line["score"] for line in lines] == report.scores.tolist()
    assert set(lines[0]) >= {"format", "board", "rules", "seed", "body", "heading", "foods", "moves", "score", "ending"}

    Path("reseeded.jsonl").write_text(
        "\ufeff" + "\r\n\r\n".join(json.dumps(line | {"seed": 99}) for line in lines), "utf-8"
    )
    for index, line in enumerate(lines):
        headings = [(game := position).heading for position in snakelab.read_record("reseeded.jsonl", index).replay()]
        assert (game.score, game.ending, headings[1:]) == (line["score"], line["ending"], line["moves"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"score": 999}, "damaged"),
        ({"moves": [0]}, "damaged"),
        ({"moves": [9]}, "not a move"),
        ({"body": [0, 5]}, "next to"),
        ({"foods": [10**30]}, "not a cell"),
        ({"format": 2, "novelty": 1}, "Upgrade"),
    ],
)
def test_a_damaged_record_is_refused(change, cause):
    snakelab.evaluate("greedy", board="4x4", games=1, record="game.jsonl")
    Path("game.jsonl").write_text(json.dumps(json.loads(Path("game.jsonl").read_text()) | change))
    with pytest.raises(snakelab.InputError, match=cause):
        list(snakelab.read_record("game.jsonl").replay())
