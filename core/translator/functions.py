"""The translation of one function into Cython, line for line."""

import ast
import copy
from collections.abc import Iterator

from translator.c_types import BOOL, OBJECT, VOID, Type, exception_clause, result_name
from translator.expressions import ExpressionWriter, verbatim
from translator.program import Function, Program, TranslationError

Line = tuple[int, str]
"""A line of output, with the number of the line that it came from."""

_OWN_DECORATORS = ("inline", "internal", "with_gil")


def prototype(function: Function) -> str:
    """The signature of a C function."""
    arguments = [
        name if name == "self" else f"{c_type.cython_name} {name}"
        for name, c_type in function.arguments.items()
    ]
    clause = exception_clause(function.result) if function.raises else "noexcept"
    if function.module.is_core:
        clause += " nogil"
    elif "with_gil" in function.decorators:
        clause += " with gil"
    result = result_name(function.result, function.raises)
    return f"{result} {function.c_name}({', '.join(arguments)}) {clause}".strip()


class FunctionWriter:
    """A writer of the lines of one function or method."""

    def __init__(self, program: Program, function: Function) -> None:
        self._program, self._function = program, function
        self.expressions = ExpressionWriter(program, function.module, dict(function.arguments))
        self._declared: dict[str, Type] = {}  # Cython infers the other variables, all numbers.

    def lines(self, indent: str) -> list[Line]:
        """The decorators, header and body. Raises TranslationError for what C cannot do."""
        node = self._function.node
        body = list(self._block(node.body, indent + "    "))
        decorators = [each for each in self._function.decorators if each not in _OWN_DECORATORS]
        if self._declared:
            pairs = [f"{name}={_type_name(c_type)}" for name, c_type in self._declared.items()]
            decorators.append(f"cython.locals({', '.join(pairs)})")
        first = node.lineno - len(decorators)
        head = [(first + at, f"{indent}@{each}") for at, each in enumerate(decorators)]
        return [*head, (node.lineno, f"{indent}{self._header()}:"), *body]

    def _header(self) -> str:
        function, node = self._function, self._function.node
        if function.is_c:
            return f"cdef {'inline ' * ('inline' in function.decorators)}{prototype(function)}"
        arguments = copy.deepcopy(node.args)
        others = arguments.vararg, arguments.kwarg
        for each in filter(None, [*arguments.args, *arguments.kwonlyargs, *others]):
            c_type, name = function.arguments.get(each.arg, OBJECT), each.arg
            if c_type.kind in ("scalar", "face") and each.annotation:
                is_required = c_type.kind == "face" and "None" not in ast.unparse(each.annotation)
                each.arg = f"{c_type.cython_name} {name}{' not None' * is_required}"
            each.annotation = None
        arguments.defaults = [verbatim(self.expressions.text(each)) for each in arguments.defaults]
        return f"def {'__cinit__' if self._is_cinit() else node.name}({ast.unparse(arguments)})"

    def _is_cinit(self) -> bool:
        """Whether this is the constructor of a face with records, which must run exactly once."""
        owner = self._function.owner
        return self._function.node.name == "__init__" and owner is not None and owner.holds_records

    def _block(self, body: list[ast.stmt], indent: str) -> Iterator[Line]:
        for node in body:
            yield from self._statement(node, indent)

    def _clause(self, at: int, head: str, body: list[ast.stmt], indent: str) -> Iterator[Line]:
        if body:
            yield at or body[0].lineno - 1, f"{indent}{head}:"
            yield from self._block(body, indent + "    ")

    def _statement(self, node: ast.stmt, indent: str, word: str = "if") -> Iterator[Line]:
        text = self.expressions.text
        match node:
            case ast.If(test, body, other):
                yield from self._clause(node.lineno, f"{word} {text(test)}", body, indent)
                if len(other) == 1 and isinstance(other[0], ast.If):
                    yield from self._statement(other[0], indent, "elif")
                else:
                    yield from self._clause(0, "else", other, indent)
            case ast.While(test, body, []):
                yield from self._clause(node.lineno, f"while {text(test)}", body, indent)
            case ast.For(body=body, orelse=[]):
                yield from self._clause(node.lineno, self._loop(node), body, indent)
            case ast.With([ast.withitem(ast.Call(ast.Name("released_gil")))], body):
                self.expressions.checks_indexes = False  # A failed check would need the GIL.
                yield from self._clause(node.lineno, "with nogil", body, indent)
                self.expressions.checks_indexes = True
            case ast.Try(body, handlers, other, last):
                yield from self._clause(node.lineno, "try", body, indent)
                for each in handlers:
                    caught = f"except {ast.unparse(each.type or verbatim('BaseException'))}"
                    caught += f" as {each.name}" if each.name else ""
                    yield from self._clause(each.lineno, caught, each.body, indent)
                yield from self._clause(0, "else", other, indent)
                yield from self._clause(0, "finally", last, indent)
            case _ if hasattr(node, "body"):
                raise TranslationError(self._function.module, node, "this cannot be compiled")
            case _:
                yield node.lineno, indent + self._simple(node)

    def _loop(self, node: ast.For) -> str:
        c_type = self.expressions.type_of(node.iter)
        self._declare(node.target, c_type.item or OBJECT, c_type.kind == "array")
        text = self.expressions.items if c_type.kind == "array" else self.expressions.text
        return f"for {ast.unparse(node.target)} in {text(node.iter)}"

    def _simple(self, node: ast.stmt) -> str:
        expressions, function = self.expressions, self._function
        match node:
            case ast.Expr(ast.Constant(str(docstring))):
                return "pass" if function.is_c else repr(docstring)
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super"))))) if self._is_cinit():
                return "pass"  # Cython has already called it, with the same arguments.
            case ast.Return(None) if function.is_c and function.raises:
                return "return 0"
            case ast.Return(ast.expr() as value):
                return f"return {expressions.text(value, function.result)}"
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("on_stack"), [ast.Name(record)])):
                self._declared[f"{name}_space"] = Type("embedded", record)
                self._declare(verbatim(name), Type("record", record))
                return f"{name} = &{name}_space"
            case ast.AnnAssign(target, annotation, value):
                self._declare(target, self._program.type_of(function.module, annotation), True)
                return self._assignment([target], value) if value else "pass"
            case ast.AugAssign(target, ast.Add() | ast.Sub() as sign, value) if (
                expressions.type_of(value) == BOOL
            ):  # Cython would add a truth value as an object.
                count = verbatim(f"<int>{expressions.text(value)}")
                return ast.unparse(ast.AugAssign(verbatim(expressions.text(target)), sign, count))
            case ast.Assign(targets, value):
                for each in targets:
                    self._declare_assignment(each, value)
                return self._assignment(targets, value)
        return ast.unparse(expressions.visit(node))

    def _assignment(self, targets: list[ast.expr], value: ast.expr) -> str:
        text, c_type = self.expressions.text, self.expressions.type_of(targets[0])
        if isinstance(targets[0], ast.Tuple) and isinstance(value, ast.Tuple):
            types = [self.expressions.type_of(each) for each in targets[0].elts]
            return f"{text(targets[0])} = {', '.join(map(text, value.elts, types))}"
        if c_type.kind == "embedded":
            raise TranslationError(self._function.module, value, "use copy_record for this")
        return " = ".join([*map(text, targets), text(value, c_type)])

    def _declare_assignment(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=True):
                self._declare_assignment(*pair)
        else:
            self._declare(target, self.expressions.type_of(value))

    def _declare(self, target: ast.expr, c_type: Type, is_stated: bool = False) -> None:
        """Give a new variable the type of its first value, or the type that is stated for it."""
        for name in [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]:
            if not isinstance(target, ast.Name | ast.Tuple) or name in self.expressions.variables:
                continue
            c_type = c_type.as_value if isinstance(target, ast.Name) else OBJECT
            self.expressions.variables[name] = c_type
            is_plain = c_type.kind in ("scalar", "container") and c_type != BOOL
            module = self._function.module
            is_known = c_type.kind != "face" or self._program.lookup(module, c_type.name)
            if c_type not in (OBJECT, VOID) and is_known and (is_stated or not is_plain):
                self._declared[name] = c_type


def _type_name(c_type: Type) -> str:
    """A type's name where Cython expects an expression."""
    if c_type.name in ("int", "double", "bint"):
        return f"cython.{c_type.name}"
    return c_type.name if c_type.kind == "container" else c_type.cython_name
