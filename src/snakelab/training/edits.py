"""What may change between stopping a run and going on: nothing that its genes, games or champion's score depend on."""

from contextlib import suppress
from fnmatch import fnmatch
from typing import Any

from snakelab.agents import Agent, agent_name
from snakelab.agents.fingerprint import changed_sense
from snakelab.errors import InputError
from snakelab.files import quoted
from snakelab.runs.folder import RunFolder
from snakelab.settings import as_typed, dotted
from snakelab.training.ledger import Ledger, settings_of
from snakelab.training.trainer import Recipe

_BOOKKEEPING = ("name", "summary", "keep", "tensorboard")  # They don't change what is learned.


def accept_edits(ledger: Ledger, recipe: Recipe, blank: Agent, folder: RunFolder) -> Ledger:
    """The ledger with the recipe as it is now, or a refusal that names what to put back."""
    anew = f"snakelab train {quoted(folder.recipe)} --from {quoted(agent_name(folder.path))}"
    before, now = _known_settings(ledger, folder), settings_of(recipe)
    edited = [key for key in now if key in before and before[key] != now[key] and key not in _BOOKKEEPING]
    if fixed := [key for key in edited if not any(fnmatch(key, pattern) for pattern in recipe.editable)]:
        were = ", ".join(f"{key} was {as_typed(before[key])[:60]}" for key in fixed[:5])
        raise InputError(
            f"Settings in {folder.recipe} have changed since the run was saved: {were}. Put them back, or train anew. "
            f"Only these may be edited: budget.*, {', '.join([*_BOOKKEEPING, *recipe.editable])}."
        )
    if ledger.fingerprint and not (blank.fingerprint and ledger.fingerprint.matches(blank.fingerprint)):
        raise changed_sense(recipe.sense, f"Put the old one back; or to go on with the new one on purpose: {anew}")
    return ledger.model_copy(
        update={"settings": now, "edited": ledger.edited or bool(edited), "fingerprint": blank.fingerprint}
    )


def _known_settings(ledger: Ledger, folder: RunFolder) -> dict[str, Any]:
    """A checkpoint of format 1 has only some. Its champion's file tells the rest, or at least its network and moves."""
    champion = None
    with suppress(InputError):
        champion = None if "trainer.kind" in ledger.settings else folder.read_champion()
    if champion is None:
        return ledger.settings
    known = dotted(champion.origin.get("settings", {}) | {"moves": champion.moves.model_dump(mode="json")})
    if layout := champion.decider.store()[0]:
        *hidden, last = layout["layers"]
        known |= {
            "network.hidden": [layer["units"] for layer in hidden],
            "network.bias": last["bias"],
            "network.gene_order": layout["gene_order"],
        }
        known |= {"network.activation": hidden[0]["activation"]} if hidden else {}
    return known | ledger.settings
