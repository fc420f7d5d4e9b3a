"""Compiles templates to code with fewer layers. This is the one module that uses Jinja's internals.

It holds for templates whose functions ask for no context, and that call no macro across a change
of autoescaping. Filters and tests may ask for what they like.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame, MacroRef
from jinja2.runtime import Macro
from jinja2.utils import missing
from markupsafe import Markup, escape

_LONGEST_REMEMBERED = 200


class _Generator(CodeGenerator):
    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:  # noqa: N802
        """`f(x)`, where Jinja writes `context.call(f, x)`."""
        if forward_caller or node.kwargs or node.dyn_args or node.dyn_kwargs:
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.visit(node.node, frame)
        self.write("(")
        for argument in node.args:
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:  # noqa: N802
        """Python's own `getattr` first, where Jinja calls its wrapper each time."""
        owner, found = self.temporary_identifier(), self.temporary_identifier()
        self.write(f"({found} if ({found} := getattr({owner} := ")
        self.visit(node.node, frame)
        self.write(f", {node.attr!r}, missing)) is not missing")
        self.write(f" else environment.getattr({owner}, {node.attr!r}))")

    def macro_def(self, macro_ref: MacroRef, frame: Frame) -> None:
        self.write("environment.direct_macro(")
        super().macro_def(macro_ref, frame)
        self.write(")")

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _is_escaped(frame):
            self.write("(shown if type(shown := (")
        else:
            super()._output_child_pre(node, frame, finalize)

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _is_escaped(frame):
            self.write(")) is Markup else environment.as_html(shown))")
        else:
            super()._output_child_post(node, frame, finalize)


def _is_escaped(frame: Frame) -> bool:
    return frame.eval_ctx.autoescape and not frame.eval_ctx.volatile


class DirectEnvironment(Environment):
    """`finalize` must depend on its value alone, and leave `Markup` as it is."""

    code_generator_class = _Generator

    def __init__(self, *, finalize: Callable[[Any], Any], **options: Any) -> None:
        super().__init__(finalize=finalize, **options)
        escaped = lru_cache(maxsize=1 << 12)(lambda value: escape(finalize(value)))

        def as_html(value: Any) -> Any:
            if (type(value) is str and len(value) <= _LONGEST_REMEMBERED) or type(value) is int:
                return escaped(value)
            return escape(finalize(value))

        self.as_html = as_html

    @staticmethod
    def direct_macro(macro: Macro) -> Callable[..., str]:
        if macro.caller or macro.catch_kwargs or macro.catch_varargs:
            return macro
        body, count = macro._func, len(macro.arguments)
        result_type = Markup if macro._default_autoescape else str

        def call(*arguments: Any, **named: Any) -> str:
            if named or len(arguments) > count:
                return macro(*arguments, **named)
            if len(arguments) < count:
                arguments += (missing,) * (count - len(arguments))
            return str.__new__(result_type, body(*arguments))

        return call
