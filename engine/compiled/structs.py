"""How an instance of a `Compiled` class enters compiled code: as a struct of its fields."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, get_type_hints

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

_NUMBERS = {int: types.int64, float: types.float64, bool: types.boolean}


class Struct(types.Type):  # type: ignore[misc]
    """numba's type for an instance of `cls`: a pointer to its fields."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(f"{cls.__module__}.{cls.__qualname__}")

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.cls, "_numba_type_")


def struct_of(cls: type) -> Any:
    """Each has a class of its own, since numba's public API declares members by class."""
    own = type("Struct", (Struct,), {})
    extending.register_model(own)(_Model)
    return own(cls)


@functools.cache
def fields(cls: type) -> dict[str, Any]:
    """The numba type of each field of a `Compiled` class."""
    found = {}
    for name, hint in get_type_hints(cls, include_extras=True).items():
        if hasattr(hint, "__metadata__"):
            found[name] = hint.__metadata__[0]
        elif hint in _NUMBERS:
            found[name] = _NUMBERS[hint]
        elif hasattr(hint, "_numba_type_"):
            found[name] = hint._numba_type_
    return found


def _layout(models: Any, struct: Struct) -> Any:
    def member(kind: Any) -> Any:
        return _layout(models, kind) if isinstance(kind, Struct) else models[kind].get_value_type()

    return ir.LiteralStructType([member(kind) for kind in fields(struct.cls).values()])


def _slot(builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    return cgutils.gep_inbounds(builder, pointer, 0, list(fields(struct.cls)).index(name))


class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, struct: Struct) -> None:
        super().__init__(models, struct, _layout(models, struct).as_pointer())


def get_field(context: Any, builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    kind, slot = fields(struct.cls)[name], _slot(builder, struct, pointer, name)
    if isinstance(kind, Struct):
        return slot
    if not isinstance(kind, types.Array):
        return builder.load(slot)
    # Python keeps the array alive. A constant null owner lets LLVM drop all reference counting.
    array, owner = builder.load(slot), slot.type.pointee.elements[0]
    return builder.insert_value(array, cgutils.get_null_value(owner), 0)


def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    struct, given = signature.args
    kind = fields(struct.cls)[name]
    if kind not in _NUMBERS.values():
        raise numba.TypingError(f"compiled code can assign only numbers, and {name} is not one")
    value = context.cast(builder, args[1], given, kind)
    builder.store(value, _slot(builder, struct, args[0], name))


def _unbox(struct: Struct, instance: Any, c: Any) -> Any:
    pointer = cgutils.alloca_once(c.builder, _layout(c.context.data_model_manager, struct))
    first_values = []
    for owner, name, kind, slot in _leaves(c, struct, instance, pointer):
        _transfer(c, _read, kind, owner, name, slot)
        first_values.append(None if isinstance(kind, types.Array) else _bits(c.builder, slot))

    def write_back() -> None:
        with c.pyapi.err_push():
            leaves = _leaves(c, struct, instance, pointer)
            for (owner, name, kind, slot), first in zip(leaves, first_values, strict=True):
                if first is not None:  # most numbers stay as they were, and need no new object
                    with c.builder.if_then(
                        c.builder.icmp_unsigned("!=", _bits(c.builder, slot), first)
                    ):
                        _transfer(c, _write, kind, owner, name, slot)

    return extending.NativeValue(pointer, is_error=c.pyapi.c_api_error(), cleanup=write_back)


def _bits(builder: Any, slot: Any) -> Any:
    value = builder.load(slot)
    return builder.bitcast(value, ir.IntType(64)) if value.type == ir.DoubleType() else value


def _leaves(c: Any, struct: Struct, owner: Any, pointer: Any) -> Iterator[tuple[Any, ...]]:
    """Emit a walk over the numbers and arrays of a Python object, and their places in a struct."""
    for name, kind in fields(struct.cls).items():
        slot = _slot(c.builder, struct, pointer, name)
        if isinstance(kind, Struct):
            part = cgutils.alloca_once_value(c.builder, c.pyapi.get_null_object())
            _transfer(c, _hold, types.pyobject, owner, name, part)
            part = c.builder.load(part)
            yield from _leaves(c, kind, part, slot)
            c.pyapi.decref(part)
        else:
            yield owner, name, kind, slot


def _transfer(c: Any, how: Callable[..., None], kind: Any, owner: Any, name: str, at: Any) -> None:
    """Emit a call that moves one field. All fields of a kind share the code: it compiles fast."""
    module = c.builder.module
    text = c.context.insert_const_string(module, name)
    if (interned := module.globals.get(f"name.{name}")) is None:
        interned = cgutils.add_global_variable(module, owner.type, f"name.{name}")
        interned.linkage, interned.initializer = "internal", c.pyapi.get_null_object()
    args = owner, text, interned, at
    shape = ir.FunctionType(ir.VoidType(), [arg.type for arg in args])
    function = cgutils.get_or_insert_function(module, shape, f"{how.__name__}.{kind}")
    if function.is_declaration:
        _define_transfer(c.context.subtarget(enable_nrt=False), function, how, kind)
    c.builder.call(function, args)


def _define_transfer(context: Any, function: Any, how: Callable[..., None], kind: Any) -> None:
    function.linkage = "internal"
    function.attributes.add("noinline")
    builder = ir.IRBuilder(function.append_basic_block())
    api, (owner, text, interned, slot) = context.get_python_api(builder), function.args
    with builder.if_then(builder.not_(api.c_api_error())):
        with builder.if_then(cgutils.is_null(builder, builder.load(interned))):
            shape = ir.FunctionType(api.pyobj, [text.type])
            intern = cgutils.get_or_insert_function(
                builder.module, shape, "PyUnicode_InternFromString"
            )
            builder.store(builder.call(intern, [text]), interned)
        how(api, kind, owner, builder.load(interned), slot)
    builder.ret_void()


def _hold(api: Any, kind: Any, owner: Any, name: Any, slot: Any) -> None:
    api.builder.store(api.object_getattr(owner, name), slot)


def _read(api: Any, kind: Any, owner: Any, name: Any, slot: Any) -> None:
    value = api.object_getattr(owner, name)
    with api.builder.if_then(cgutils.is_not_null(api.builder, value)):
        api.builder.store(api.to_native_value(kind, value).value, slot)
        api.decref(value)


def _write(api: Any, kind: Any, owner: Any, name: Any, slot: Any) -> None:
    value = api.from_native_value(kind, api.builder.load(slot))
    api.object_setattr(owner, name, value)
    api.decref(value)


extending.lower_setattr_generic(Struct)(_set_field)
extending.unbox(Struct)(_unbox)
