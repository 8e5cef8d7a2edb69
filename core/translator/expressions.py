"""The translation of expressions into Cython."""

import ast
import copy

from translator.c_types import ADDRESS, BOOL, BYTE, INT, OBJECT, Type, array_of
from translator.program import (
    LANGUAGE,
    Class,
    Constant,
    Function,
    Module,
    Program,
    TranslationError,
)

_TAKE_FIELD_ADDRESS = ("load_shared", "store_shared", "swap_shared")
_RETURN_BOOL = ("swap_shared", "try_allocate", "make_room")


def verbatim(text: str) -> ast.Name:
    """A node that `ast.unparse` prints as this text."""
    return ast.Name(text, ast.Load())


class ExpressionWriter(ast.NodeTransformer):
    """A writer of the expressions of one function.

    It infers just enough of their types to find the records, arrays and null pointers.
    """

    def __init__(self, program: Program, module: Module, variables: dict[str, Type]) -> None:
        self._program, self._module = program, module
        self.variables = variables
        self.called: set[Function] = set()
        self.checks_indexes = not module.is_core

    def text(self, node: ast.expr, expected: Type = OBJECT) -> str:
        """The Cython for an expression, whose value is to be of the expected type."""
        match node:
            case ast.Constant(None) if expected.is_pointer:
                return "NULL"
            case ast.Constant(bytes(data)) if expected.kind == "array":
                return self._array(array_of(BYTE), f"<Byte*><char*>{data!r}", str(len(data)))
            case ast.Call(ast.Name("empty_array")):
                return self._array(expected, "NULL", "0")
            case ast.IfExp(test, first, second) if expected.is_c_only:
                one, other = self.text(first, expected), self.text(second, expected)
                return f"({one} if {self.text(test)} else {other})"
        rewritten = self.visit(copy.deepcopy(node))
        text = ast.unparse(rewritten)
        is_atom = isinstance(rewritten, ast.Name | ast.Attribute | ast.Call | ast.Constant)
        return text if is_atom else f"({text})"

    def type_of(self, node: ast.expr) -> Type:
        """The type of an expression. OBJECT stands for any that is not known, numbers included."""
        match node:
            case ast.Name(name):
                return self.variables.get(name, OBJECT)
            case ast.Attribute(owner, name):
                return self._field(self.type_of(owner), name)
            case ast.Subscript(owner, ast.Slice()):
                return self.type_of(owner)
            case ast.Subscript(owner):
                return self.type_of(owner).item or OBJECT
            case ast.IfExp(_, first, second):
                types = {self.type_of(each).as_value for each in (first, second)} - {OBJECT}
                return next((each for each in types if each.is_c_only), OBJECT)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) if self._module.is_core:
                return BOOL
            case ast.Constant(bool()):
                return BOOL
            case ast.Call():
                return self._result(node)
        return OBJECT

    def visit_Name(self, node: ast.Name) -> ast.expr:
        found = self._global(node)
        if isinstance(found, Function) and found.module.is_core:
            self.called.add(found)
            return verbatim(found.c_name)
        is_read = isinstance(node.ctx, ast.Load)
        return verbatim(found.literal) if isinstance(found, Constant) and is_read else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if isinstance(module := self._global(node.value), Module):
            return verbatim(module.names[node.attr].literal)
        text = f"{self.text(node.value)}.{node.attr}"
        return verbatim(f"(&{text})" if self.type_of(node).kind == "embedded" else text)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        c_type = self.type_of(node.value)
        if c_type.kind != "array":
            return self.generic_visit(node)
        array = self.text(node.value)
        if isinstance(node.slice, ast.Slice):
            first, stop = self.bounds(array, node.slice)
            return verbatim(self._array(c_type, f"{array}.items + {first}", f"{stop} - {first}"))
        return self._item(c_type, array, self._checked(self.text(node.slice), f"{array}.count"))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        c_type = self.type_of(node.left).as_value
        if not (c_type.is_pointer and isinstance(node.ops[0], ast.Is | ast.IsNot)):
            return self.generic_visit(node)
        sign = "==" if isinstance(node.ops[0], ast.Is) else "!="
        return verbatim(f"({self.text(node.left)} {sign} {self.text(node.comparators[0], c_type)})")

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.Div) and self._module.is_core:  # C would round it.
            return verbatim(f"(<double>{self.text(node.left)} / {self.text(node.right)})")
        return self.generic_visit(node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        if self.type_of(node.iter).kind == "array":
            node.iter = verbatim(self.items(node.iter))
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node.func:
            case ast.Attribute(owner, method) if self.type_of(owner).kind == "array":
                return self._array_method(owner, method, node.args)
            case ast.Name("len") if self.type_of(node.args[0]).kind == "array":
                return verbatim(f"{self.text(node.args[0])}.count")
            case ast.Name(name) if name == "cast" or self._is_built_in(name):
                return verbatim(self._built_in(name, node.args))
        callee = self._callee(node)
        if callee is None or node.keywords or (isinstance(callee, Function) and not callee.is_c):
            return self.generic_visit(node)
        types = callee.arguments if isinstance(callee, Type) else [*callee.arguments.values()]
        if len(types) < len(node.args):
            raise TranslationError(self._module, node, "this call has too many arguments")
        given = map(self.text, node.args, types[len(types) - len(node.args) :])
        return verbatim(f"{self.text(node.func)}({', '.join(given)})")

    def items(self, node: ast.expr) -> str:
        """The Cython for what a loop over an array runs through."""
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            array = self.text(node.value)
            return "{}.items[{}:{}]".format(array, *self.bounds(array, node.slice))
        if isinstance(node, ast.Call):
            raise TranslationError(self._module, node, "name this array before looping over it")
        return f"{self.text(node)}.items[:{self.text(node)}.count]"

    def bounds(self, array: str, part: ast.Slice) -> tuple[str, str]:
        """The Cython for the start and the stop of a slice of an array."""
        count = f"{array}.count"
        stop = self._checked(self.text(part.upper), f"{count} + 1") if part.upper else count
        return self._checked(self.text(part.lower), f"{stop} + 1") if part.lower else "0", stop

    def _checked(self, index: str, count: str) -> str:
        return f"{'vb_face_index' if self.checks_indexes else 'vb_index'}({index}, {count})"

    def _array(self, c_type: Type, start: str, length: str) -> str:
        return f"make_{c_type.name}({start}, {length})"

    def _item(self, c_type: Type, array: str, index: str) -> ast.expr:
        assert c_type.item is not None
        item = f"{array}.items[{index}]"
        return verbatim(f"(&{item})" if c_type.item.kind == "embedded" else item)

    def _array_method(self, owner: ast.expr, method: str, arguments: list[ast.expr]) -> ast.expr:
        c_type, array = self.type_of(owner), self.text(owner)
        if isinstance(owner, ast.Subscript) and isinstance(owner.slice, ast.Slice):
            raise TranslationError(self._module, owner, "name this slice before changing it")
        if method in ("add", "pop"):
            step = "array_push" if method == "add" else "array_drop"
            return self._item(c_type, array, f"{step}(&{array})")
        expected = (c_type.item or OBJECT) if method in ("append", "fill") else c_type
        given = [self.text(each, expected) for each in arguments]
        if method == "append":
            return verbatim(f"append_{c_type.name}(&{array}, {given[0]})")
        return verbatim(f"array_{method}({', '.join([f'&{array}', *given])})")

    def _built_in(self, name: str, arguments: list[ast.expr]) -> str:
        match name, arguments:
            case "cast", [c_type, value]:
                wanted = self._program.type_of(self._module, c_type)
                prefix = "" if wanted == self.type_of(value) else f"<{wanted.cython_name}>"
                return f"({prefix}{self.text(value)})"
            case "new", [pool, ast.Name(record)]:
                return f"(<{record}_p>vb_new({self.text(pool)}, sizeof({record}_t)))"
            case "size_of", [ast.Name(record)]:
                return f"<Long>sizeof({record}_t)"
            case "start_of", [array]:
                return f"<Address>{self.text(array)}.items"
            case "bytes_of", [record, length]:
                return self._array(array_of(BYTE), f"<Byte*>{self.text(record)}", self.text(length))
            case "view_of", [ast.Name(data)]:
                return self._array(array_of(BYTE), f"<Byte*><char*>{data}", f"len({data})")
            case "copy_record", [to, source] if (
                self.type_of(to).as_value != self.type_of(source).as_value
            ):
                raise TranslationError(self._module, to, "these records differ in kind")
        given = [self.text(each, ADDRESS) for each in arguments]
        return f"{name}({'&' if name in _TAKE_FIELD_ADDRESS else ''}{', '.join(given)})"

    def _is_built_in(self, name: str) -> bool:
        return self._module.imports.get(name, ("",))[0] == LANGUAGE

    def _global(self, node: ast.expr) -> object:
        if not isinstance(node, ast.Name) or node.id in self.variables:
            return None
        return self._program.lookup(self._module, node.id)

    def _ancestry(self, c_type: Type) -> list[Class]:
        is_class = c_type.kind in ("record", "embedded", "face")
        return list(self._program.classes[c_type.name].ancestry()) if is_class else []

    def _field(self, owner: Type, name: str) -> Type:
        return next((c.fields[name] for c in self._ancestry(owner) if name in c.fields), OBJECT)

    def _callee(self, call: ast.Call) -> Function | Type | None:
        if (c_type := self.type_of(call.func)).kind == "function":
            return c_type
        if isinstance(call.func, ast.Attribute):
            name, ancestry = call.func.attr, self._ancestry(self.type_of(call.func.value))
            return next((each.methods[name] for each in ancestry if name in each.methods), None)
        found = self._global(call.func)
        return found if isinstance(found, Function) else None

    def _result(self, call: ast.Call) -> Type:
        match call.func, call.args:
            case ast.Name("cast" | "on_stack"), [c_type, *_]:
                return self._program.type_of(self._module, c_type)
            case ast.Name("new"), [_, c_type]:
                return self._program.type_of(self._module, c_type)
            case ast.Name("bytes_of" | "view_of"), _:
                return array_of(BYTE)
            case ast.Name("len"), [array] if self.type_of(array).kind == "array":
                return INT
            case (ast.Name(name), _) | (ast.Attribute(attr=name), _) if name in _RETURN_BOOL:
                return BOOL
            case ast.Attribute(array, "add" | "pop"), _ if self.type_of(array).kind == "array":
                return self.type_of(array).item or OBJECT
        if isinstance(made := self._global(call.func), Class):
            return made.type
        callee = self._callee(call)
        if isinstance(callee, Type):
            return callee.item or OBJECT
        return callee.result if callee else OBJECT
