"""Pack the data that the kernel reaches through links, from a checkout or from an sdist."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LinkedData(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        for excluded in self.build_config.build_config["exclude"]:
            link = Path(self.root + excluded)
            # Where git cannot make links, it writes the target's path in a plain file.
            folder = link.parent / link.read_text("utf-8") if link.is_file() else link
            build_data["force_include"][str(folder.resolve())] = excluded.removeprefix("/")
