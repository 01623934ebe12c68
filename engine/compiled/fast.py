"""Compiling through numba's internals: an entry and all that it calls are optimised as a whole.

Left to itself, numba optimises and emits each function again for every caller above it.
"""

import functools
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils, compiler, compiler_machinery, lowering, typed_passes
from numba.core import ir as numba_ir
from numba.core.codegen import JITCodeLibrary
from numba.core.ir_utils import GuardException, get_definition
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global

from engine.compiled.fast_cache import Cache
from engine.compiled.structs import Struct, fields, get_field

Function = Callable[..., Any]


def declare(name: Function, function: Function) -> None:
    """Have compiled code run `function` where it calls `name`."""
    infer_global(name, types.Function(template(function)))


def dispatcher(function: Function, structs: list[Struct], cached: bool, **options: bool) -> Any:
    """Compile `function` on its first call, or load what was compiled from the same sources."""
    options["no_cfunc_wrapper"] = True
    compiled = numba.njit(function, error_model="numpy", pipeline_class=_EntryCompiler, **options)
    if cached:
        with suppress(RuntimeError):  # no folder can be written to
            compiled._cache = Cache(function)
    return compiled


class _Members(AttributeTemplate):  # type: ignore[misc]
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        if inspect.isfunction(method := getattr(struct.cls, name, None)):
            return types.BoundFunction(template(method), struct)
        return fields(struct.cls).get(name)


extending.infer_getattr(_Members)
extending.lower_getattr_generic(Struct)(get_field)


@functools.cache
def template(function: Function) -> type:
    """How numba types and emits a call of `function`, or of a method with its instance first."""
    parameters = inspect.signature(function)

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            instance = [self.this] if hasattr(self, "this") else []
            given = parameters.bind(*instance, *args, **keywords).arguments
            kinds = [
                _widened(given.get(name) or self.context.resolve_value_type(parameter.default))
                for name, parameter in parameters.parameters.items()
            ]
            signature = _compile(function, *kinds).signature.replace(pysig=parameters)
            return signature.as_method() if instance else signature

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compiled = _compile(function, *signature.args)
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, args)

    extending.lower_builtin(function, types.VarArg(types.Any))(emit)
    return Call


def _widened(kind: Any) -> Any:
    """One version of a function serves all whole numbers."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.bitwidth < 64 else kind


@functools.cache
def _compile(function: Function, *kinds: Any) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.nrt = True
    flags.error_model, flags.forceinline = "numpy", hasattr(function, "inline")
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Part(target.codegen(), function.__qualname__)
    pipeline = _InlineCompiler if flags.forceinline else compiler.Compiler
    return pipeline(typing, target, library, kinds, None, flags, {}).compile_extra(function)


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into an entry point."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    """An entry point with all its parts."""

    def add_linking_library(self, library: Any) -> None:
        if library not in self._linking_libraries:
            super().add_linking_library(library)
            for callee in library._linking_libraries if isinstance(library, _Part) else ():
                self.add_linking_library(callee)

    def add_ir_module(self, module: Any) -> None:
        # Only a struct is passed as one pointer. No array overlaps it, so LLVM may keep its
        # fields in registers.
        for function in module.functions:
            for arg in function.args:
                if isinstance(arg.type, ir.PointerType) and re.fullmatch(r"arg\.\w+", arg.name):
                    arg.add_attribute("noalias")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        super()._optimize_final_module()


class _EntryCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: None, *others: Any) -> None:
        library = _Whole(target.codegen(), "entry")
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)


class _Streamlined(lowering.Lower):  # type: ignore[misc]
    """Takes the hints `usually` and `rarely`, and refuses a negative variable as an index.

    Counting from the end costs a quarter of a step.
    """

    def lower_inst(self, inst: Any) -> None:
        super().lower_inst(inst)
        if isinstance(inst, numba_ir.Branch):
            # numba wraps the test of an `if` in a call of bool.
            with suppress(GuardException, KeyError, AttributeError):
                test = get_definition(self.func_ir, get_definition(self.func_ir, inst.cond).args[0])
                odds = get_definition(self.func_ir, test.func).value.odds
                self.builder.block.terminator.set_weights(odds)

    def lower_getitem(self, result: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expr, array, index, self._unsigned(signature, index))

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(array, index, value, self._unsigned(signature, index))

    def _unsigned(self, signature: Any, index: Any) -> Any:
        array, _, *others = signature.args
        if isinstance(array, types.Array) and type(self.typeof(index.name)) is types.Integer:
            value = self.loadvar(index.name)
            if self.typeof(index.name).signed:
                with cgutils.if_unlikely(self.builder, cgutils.is_neg_int(self.builder, value)):
                    self.return_exception(IndexError, ("a negative index under @inline",), self.loc)
            return signature.replace(args=(array, types.uintp, *others))
        return signature


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _InlineLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name, lowering_class = "wanderlab_inline_lowering", _Streamlined


class _InlineCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_InlineLowering if step is typed_passes.NativeLowering else step, purpose)
            for step, purpose in pipeline.passes
        ]
        return [pipeline]
