"""Write settings.md from the settings' declarations: python docs/make_settings.py"""

from pathlib import Path

from snakelab.settings import declared
from snakelab.training.recipe import RECIPE_KINDS
from snakelab.training.trainer import Recipe


def table(title, settings):
    rows = "".join(f"| `{setting.key}` | {setting.allowed} | {setting.help} |\n" for setting in settings)
    return f"\n## {title}\n\n| Key | Values | Meaning |\n|---|---|---|\n{rows}"


def page():
    common = list(declared(Recipe))
    rules = [setting for setting in common if setting.key.startswith("rules.")]
    return (
        "# Settings\n\nChange one with `--set KEY=VALUE`, or in a recipe file. `snakelab list RECIPE` shows a recipe's "
        "values.\n`python docs/make_settings.py` writes this page.\n"
        + table("Every recipe", [setting for setting in common if setting not in rules])
        + table("Rules", rules)
        + "".join(
            table(f"The {kind} trainer", [setting for setting in declared(recipe) if setting not in common])
            for kind, recipe in RECIPE_KINDS.items()
        )
    )


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(page(), "utf-8")
