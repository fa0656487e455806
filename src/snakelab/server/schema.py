"""Print the JSON Schema from which the browser's types are generated: python -m snakelab.server.schema"""

import json
from typing import Any, Union

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from snakelab.runs.standings import Results
from snakelab.scenes.messages import Reel
from snakelab.server import messages, resources

_RESOURCES = [
    each
    for each in vars(resources).values()
    if getattr(each, "__module__", "") == resources.__name__ and isinstance(each, type)
]


class Protocol(BaseModel):
    request: messages.Request
    reply: messages.Reply
    reel: Reel
    resource: Union[(*_RESOURCES, Results)]  # type: ignore[valid-type]


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """The server writes out defaults, except None. Requests may leave out any value that has one."""
        default = field["schema"].get("default", ...) if field["schema"]["type"] == "default" else ...
        return default is not None


if __name__ == "__main__":
    text = json.dumps(Protocol.model_json_schema(schema_generator=_Generator))
    print(text.replace('"prefixItems"', '"items"'))  # The generator knows tuples by their older name.
