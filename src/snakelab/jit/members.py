"""Methods and properties of NamedTuples in compiled code, looked up class by class.

Numba's own `overload_method` claims a name for every NamedTuple in the process, and so hides any field of that name.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.core.utils import pysignature
from numba.cpython.tupleobj import namedtuple_getattr
from numba.extending import infer_getattr, lower_builtin, lower_getattr

_methods: dict[tuple[type, str], type] = {}
_properties: dict[tuple[type, str], Callable[..., Any]] = {}


def _signature(typing: Any, function: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
    return typing.resolve_value_type(function).get_call_type(typing, arguments, keywords)


def add_method(cls: type, name: str, function: Callable[..., Any], literal: bool = False) -> None:
    """`function` must be callable from compiled code already. With `literal`, it is told the values of constants."""

    class Method(AbstractTemplate):  # type: ignore[misc]
        key, prefer_literal = (cls, name), literal

        def generic(self, arguments: Any, keywords: Any) -> Any:
            found = _signature(self.context, function, (self.this, *arguments), keywords)
            return found.replace(pysig=pysignature(function)).as_method()

    _methods[cls, name] = Method
    lower_builtin((cls, name), types.BaseNamedTuple, types.VarArg(types.Any))(
        lambda context, builder, signature, values: _emit_call(context, builder, function, signature.args, values)
    )


def add_property(cls: type, name: str, function: Callable[..., Any]) -> None:
    def emit(context: Any, builder: Any, owner: Any, value: Any) -> Any:
        if getter := _properties.get((owner.instance_class, name)):
            return _emit_call(context, builder, getter, (owner,), (value,))
        return namedtuple_getattr(context, builder, owner, value, name)

    if all(name != known for _, known in _properties):
        lower_getattr(types.BaseNamedTuple, name)(emit)
    _properties[cls, name] = function


def _emit_call(context: Any, builder: Any, function: Callable[..., Any], kinds: Any, values: Any) -> Any:
    typing = context.typing_context
    return context.get_function(typing.resolve_value_type(function), _signature(typing, function, kinds, {}))(
        builder, values
    )


@infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        for cls in owner.instance_class.__mro__:
            if method := _methods.get((cls, name)):
                return types.BoundFunction(method, owner)
        getter = _properties.get((owner.instance_class, name))
        return getter and _signature(self.context, getter, (owner,), {}).return_type
