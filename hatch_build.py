"""Builds the lab's page into the wheel. An editable install leaves that to `make lab`."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WEB = runpy.run_path(str(Path(__file__).parent / "web" / "build.py"))


class PageHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return [] if WEB["has_node"]() else [WEB["NODE_PACKAGE"]]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            WEB["build"]()
            build_data["artifacts"] += ["/src/snakelab/server/page", "/src/snakelab/scenes/built"]
