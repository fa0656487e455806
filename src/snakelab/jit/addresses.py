"""NamedTuples that compiled code passes by their address.

Numba passes a tuple as all the numbers in it, seven or more for each array. For one that holds dozens of arrays,
writing and optimising that at every call takes much of the time to compile.
"""

from typing import Any, TypeVar

from numba import typeof, types
from numba.core import boxing, cgutils
from numba.core.datamodel import models
from numba.extending import lower_getattr_generic, register_model, typeof_impl, unbox

Class = TypeVar("Class", bound=type)


class _Addressed(types.NamedTuple):  # type: ignore[misc]
    @property
    def whole(self) -> Any:
        return types.NamedTuple(self.types, self.instance_class)


def by_address(cls: Class) -> Class:
    """For a class whose instances only Python makes, and no kernel returns."""
    typeof_impl.register(cls)(lambda value, _: _Addressed(tuple(map(typeof, value)), cls))
    return cls


@register_model(_Addressed)  # type: ignore[untyped-decorator]
def _model(manager: Any, kind: Any) -> Any:
    return models.PrimitiveModel(manager, kind, manager[kind.whole].get_value_type().as_pointer())


@unbox(_Addressed)  # type: ignore[untyped-decorator]
def _unbox(kind: Any, value: Any, context: Any) -> Any:
    """The tuple lies on the stack of the kernel's caller."""
    native = boxing.unbox_tuple(kind.whole, value, context)
    native.value = cgutils.alloca_once_value(context.builder, native.value)
    return native


@lower_getattr_generic(_Addressed)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, kind: Any, address: Any, name: str) -> Any:
    value = builder.load(cgutils.gep_inbounds(builder, address, 0, kind.fields.index(name)))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))  # So that it is moved out of loops.
    return value
