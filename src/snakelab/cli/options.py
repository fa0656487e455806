"""The options that commands share, each declared once."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, Option
from typer.core import TyperCommand

from snakelab.errors import InputError

_WORLD, _BUDGET = "Board and rules", "Budget (a limit given here replaces the recipe's)"


_SIDES = 'Like 15x17 (rows x columns), 5x5x5 or "3^6".'
_MAP = "A text grid of . and #, with any S as the start."


def _load_code(files: list[Path] | None) -> list[Path] | None:
    if files:
        from snakelab.usercode import load_code

        load_code(*files)
    return files


AGENT_HELP = "A bot like bot.py, an agent file, a run, a built-in name, another project's file, or a pasted line."
Agent = Annotated[str, Argument(metavar="AGENT", help=AGENT_HELP, show_default=False)]

Board = Annotated[str | None, Option(metavar="SIDES", help=_SIDES, rich_help_panel=_WORLD)]
Boards = Annotated[
    list[str] | None, Option(metavar="SIDES", help=f"{_SIDES} Repeat it for more.", rich_help_panel=_WORLD)
]
Wrap = Annotated[bool | None, Option("--wrap/--walls", help="Whether the edges wrap round.", rich_help_panel=_WORLD)]
Map = Annotated[Path | None, Option("--map", metavar="FILE", help=_MAP, rich_help_panel=_WORLD)]
Maps = Annotated[
    list[Path] | None, Option("--map", metavar="FILE", help=f"{_MAP} Repeat it for more.", rich_help_panel=_WORLD)
]
Rules = Annotated[str | None, Option(metavar="NAME", help="See: snakelab list rules", rich_help_panel=_WORLD)]
MaxSteps = Annotated[int | None, Option(metavar="N", help="End each game at N steps.", rich_help_panel=_WORLD)]
Set = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting. For the keys: snakelab list rays")
]

Generations = Annotated[int | None, Option(metavar="N", help="Stop at N generations.", rich_help_panel=_BUDGET)]
Episodes = Annotated[int | None, Option(metavar="N", help="Stop at N training games.", rich_help_panel=_BUDGET)]
Steps = Annotated[int | None, Option(metavar="N", help="Stop at N training steps.", rich_help_panel=_BUDGET)]
Time = Annotated[str | None, Option("--time", metavar="TIME", help="Like 90s, 10m or 2h.", rich_help_panel=_BUDGET)]
TargetScore = Annotated[
    float | None, Option(metavar="MEAN", help="Also stop at this validation mean.", rich_help_panel=_BUDGET)
]

Games = Annotated[int, Option(metavar="N", help="How many games to play.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same games.")]
Record = Annotated[Path | None, Option(metavar="FILE", help="Save the games in a new JSON Lines file.")]
Sense = Annotated[
    str | None, Option(metavar="NAME", help="What a model sees, if its file doesn't say, or to change that.")
]
Moves = Annotated[str | None, Option(metavar="A,B,C", help="The move of each of its outputs, like up,right,down,left.")]
Search = Annotated[int, Option(metavar="DEPTH", help="A network tries each move, and looks this many moves ahead.")]
Force = Annotated[bool, Option("--force", help="Replace any file that is in the way.")]
Workers = Annotated[int | None, Option(metavar="N", help="Threads; one for each core by default.")]
Ray = Annotated[str | None, Option(metavar="ADDRESS", help="Use the Ray cluster at HOST:PORT, or start one: local.")]
Tensorboard = Annotated[bool, Option("--tensorboard", help="Also log for TensorBoard, in the run folder.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object on standard output.")]
Code = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="Python file with your own senses and fitnesses.", callback=_load_code),
]


def _world(
    board: Board = None,
    wrap: Wrap = None,
    map_: Map = None,
    rules: Rules = None,
    max_steps: MaxSteps = None,
    set_: Set = None,
) -> dict[str, Any]:
    from snakelab.settings import parse_assignments

    changes = parse_assignments(set_ or ())
    return {"board": board, "wrap": wrap, "map": map_, "rules": rules, "max_steps": max_steps, "set": changes}


def _worlds(
    board: Boards = None,
    wrap: Wrap = None,
    map_: Maps = None,
    rules: Rules = None,
    max_steps: MaxSteps = None,
    set_: Set = None,
) -> dict[str, Any]:
    shared = {
        key: value
        for key, value in _world(None, wrap, None, rules, max_steps, set_).items()
        if key not in ("board", "map")
    }
    return shared | {"boards": [name for given in board or () for name in given.split(",")], "maps": map_ or []}


def _limits(
    generations: Generations = None, episodes: Episodes = None, steps: Steps = None, time: Time = None
) -> dict[str, Any]:
    return locals()


def _evaluation(
    games: Games = 1000,
    seed: Seed = 0,
    record: Record = None,
    force: Force = False,
    sense: Sense = None,
    moves: Moves = None,
    search: Search = 0,
) -> dict[str, Any]:
    return locals()


def _machines(workers: Workers = None, ray: Ray = None) -> dict[str, Any]:
    return locals()


# A command's parameter of one of these types stands for all of that function's options, and gets what it returns.
World = Annotated[dict[str, Any], _world]
Worlds = Annotated[dict[str, Any], _worlds]
Limits = Annotated[dict[str, Any], _limits]
Evaluation = Annotated[dict[str, Any], _evaluation]
Machines = Annotated[dict[str, Any], _machines]


class StrictCommand(TyperCommand):
    """It refuses an option that takes one value and is given two, of which Click would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            if (
                given.count(option) > 1
                and not option.multiple
                and (option.secondary_opts or not getattr(option, "is_flag", False))
            ):
                raise InputError(
                    f"{'/'.join(option.opts + option.secondary_opts)} is given twice, and takes one value here."
                )
        return super().parse_args(ctx, args)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it, with each group's options spelled out."""
    own = inspect.signature(command).parameters
    groups = {name: group for name, each in own.items() if inspect.isfunction(group := get_args(each.annotation)[-1])}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def run(**values: Any) -> None:
        made = {name: group(**{key: values.pop(key) for key in members[name]}) for name, group in groups.items()}
        command(**values, **made)

    options = [
        each.replace(kind=each.KEYWORD_ONLY) for name in own for each in members.get(name, {name: own[name]}).values()
    ]
    run.__doc__, run.__signature__ = command.__doc__, inspect.Signature(options)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in options}
    return run
