"""Numbers and states in the words that every display uses."""

from snakelab.play.game import Game

ENDING_WORDS = {
    "won": "filled the board",
    "wall": "hit a wall",
    "body": "hit itself",
    "starved": "starved",
    "step_limit": "ran out of steps",
}


def status(game: Game) -> str:
    ending = f"    {ENDING_WORDS[game.ending]}" if game.ending else ""
    return f"score {game.score:,}    step {game.steps:,}{ending}"


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def amount(count: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= size:
            return f"{count / size:.1f}{suffix}"
    return f"{count:.0f}"
