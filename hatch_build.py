"""Build hook that adds the project template of `dibs init` to a wheel."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class TemplateHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the template files from the checkout.
        if version != "editable":
            for name in self.config["template"]:
                build_data["force_include"][name] = f"dibs/cli/template/{name}"
