"""A game or a race as one HTML file, which needs no server and no network."""

import base64
import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path

from snakelab.errors import InputError
from snakelab.files import PathLike, output_path, write_bytes
from snakelab.game import World
from snakelab.scenes.frames import board_info
from snakelab.scenes.messages import Reel, Track
from snakelab.scenes.race import Finish, outcome_of

TEMPLATE = Path(__file__).parent / "built" / "replay.html"


def require_template() -> None:
    if not TEMPLATE.exists():
        raise InputError("The page isn't built in this checkout. Run: python web/build.py")


def page_path(given: PathLike, force: bool) -> Path:
    path = output_path(given, force)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A page's name must end in .html, which {path} doesn't.")
    return path


@dataclass(frozen=True, eq=False)
class Page:
    """A notebook shows it in a cell, and `save` writes it to a file."""

    reel: Reel

    @classmethod
    def of(cls, tracks: Sequence[Track], world: World, seed: int, number: int, speed: float) -> "Page":
        about = f"{world}, seed {seed}" + f", game {number}" * bool(number)
        outcome = outcome_of([Finish(each.names, each.stages[-1].score, each.steps, each.ending) for each in tracks])
        return cls(Reel(board=board_info(world.board), about=about, speed=speed, tracks=list(tracks), outcome=outcome))

    @property
    def title(self) -> str:
        players = (" and ".join(dict.fromkeys(track.names)) for track in self.reel.tracks)
        return f"{' against '.join(players)} on {self.reel.about}"

    @property
    def result(self) -> str:
        return "; ".join(f"{track.stages[-1].score:,} in {track.steps:,} steps" for track in self.reel.tracks)

    @cached_property
    def html(self) -> str:
        """The reel is in base64 and the title is escaped, so no name can become markup."""
        require_template()
        reel = base64.b64encode(gzip.compress(self.reel.model_dump_json().encode(), 6, mtime=0)).decode()
        return TEMPLATE.read_text("utf-8").replace("{{reel}}", reel).replace("{{title}}", escape(self.title))

    def save(self, path: PathLike, *, force: bool = False) -> None:
        write_bytes(page_path(path, force), self.html.encode())

    def _repr_html_(self) -> str:
        """In a frame of its own, so that neither it nor the notebook can restyle or reach the other."""
        return (
            f'<iframe title="{escape(self.title)}" sandbox="allow-scripts" srcdoc="{escape(self.html)}" '
            'style="width: 100%; height: 600px; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<Page of {self.title}: score {self.result}>"
