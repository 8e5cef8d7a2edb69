"""The compiled modules, and what each declares: constants, records, faces and functions."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from translator.c_types import BYTE, NAMED, OBJECT, VOID, Type, array_of

LANGUAGE = "vbattle_core.language"
MARKERS = {"# build: core": True, "# build: face": False}


class TranslationError(Exception):
    """Source that has no meaning in C."""

    def __init__(self, module: "Module", node: ast.stmt | ast.expr, problem: str) -> None:
        super().__init__(f"{module.path}:{node.lineno}: {problem}")


@dataclass(eq=False)
class Module:
    """A source file that is compiled, as part of the core or as a face."""

    name: str
    path: Path
    is_core: bool
    tree: ast.Module
    names: dict[str, Any] = field(default_factory=dict)
    """Each Constant, Class or Function that the module defines."""
    imports: dict[str, tuple[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Constant:
    """An upper-case number, which is copied into each of its uses."""

    value: float
    suffix: str

    @property
    def literal(self) -> str:
        is_wide = isinstance(self.value, int) and abs(self.value) >= 2**31
        suffix = self.suffix or ("ULL" if self.value >= 2**63 else "LL") * is_wide
        text = f"{self.value!r}{suffix if isinstance(self.value, int) else ''}"
        return f"({text})" if self.value < 0 else text


@dataclass(eq=False)
class Function:
    """A function or method of a compiled module, with the types of its signature."""

    module: Module
    node: ast.FunctionDef
    owner: "Class | None" = None
    arguments: dict[str, Type] = field(default_factory=dict)
    result: Type = OBJECT
    raises: bool = True

    @property
    def decorators(self) -> list[str]:
        return [ast.unparse(decorator) for decorator in self.node.decorator_list]

    @property
    def c_name(self) -> str:
        """Its name in C. The core is one namespace, so names there include the module's."""
        if not self.module.is_core:
            return self.node.name
        return f"{self.node.name.lstrip('_')}__{'_'.join(self.module.name.split('.')[-2:])}"

    @property
    def is_c(self) -> bool:
        """Whether it is a C function, which Python cannot call."""
        name, types = self.node.name, [*self.arguments.values(), self.result]
        is_private = name.startswith("_") and not name.endswith("__")
        is_marked = bool({"internal", "with_gil"} & set(self.decorators))
        return self.module.is_core or is_private or is_marked or any(t.is_c_only for t in types)


@dataclass(eq=False)
class Class:
    """A record or a face."""

    module: Module
    node: ast.ClassDef
    base: "Class | None" = None
    fields: dict[str, Type] = field(default_factory=dict)
    writable: set[str] = field(default_factory=set)
    methods: dict[str, Function] = field(default_factory=dict)

    @property
    def type(self) -> Type:
        is_record = ast.unparse(self.node.bases[0]) == "Record"
        return Type("record" if is_record else "face", self.node.name)

    def ancestry(self) -> Iterator["Class"]:
        """The class itself, and then each of its bases."""
        yield self
        yield from self.base.ancestry() if self.base else ()

    @property
    def holds_records(self) -> bool:
        return any(t.is_c_only for each in self.ancestry() for t in each.fields.values())


class Program:
    """Every module whose first line marks it as compiled."""

    def __init__(self, packages: Iterable[Path]) -> None:
        self.modules: dict[str, Module] = {}
        self.classes: dict[str, Class] = {}
        self.functions: list[Function] = []
        self.derived: dict[str, Type] = {}  # The arrays and function pointers that are in use.
        for package in packages:
            for path in sorted(package.rglob("*.py")):
                self._read(path, ".".join(path.relative_to(package.parent).with_suffix("").parts))
        for module in self.modules.values():
            self._declare(module)
        for each in self.classes.values():
            self._type_fields(each)
        for function in self.functions:
            self._type_signature(function)
        self._find_raisers()

    def lookup(self, module: Module, name: str) -> Any:
        """The Constant, Class, Function or Module that a name stands for in a module, or None."""
        if name not in module.imports:
            return module.names.get(name)
        source, original = module.imports[name]
        if source not in self.modules:
            return self.modules.get(f"{source}.{original}")
        self._declare(self.modules[source])
        return self.modules[source].names.get(original)

    def type_of(self, module: Module, annotation: ast.expr | None) -> Type:
        """The type that an annotation stands for, or OBJECT if it has no C type."""
        match annotation:
            case ast.Constant(None):
                return VOID
            case ast.Constant(str(text)):
                return self.type_of(module, ast.parse(text, mode="eval").body)
            case ast.Name("Text"):
                return self._derive(array_of(BYTE))
            case ast.Name(name):
                found = self.lookup(module, name)
                return found.type if isinstance(found, Class) else NAMED.get(name, OBJECT)
            case ast.BinOp(left, ast.BitOr(), ast.Constant(None)):
                c_type = self.type_of(module, left)
                return OBJECT if c_type.kind == "scalar" else c_type
            case ast.Subscript(ast.Name(name), inner):
                return self._generic(module, name, inner)
        return OBJECT

    def _generic(self, module: Module, name: str, inner: ast.expr) -> Type:
        first = inner.elts[0] if isinstance(inner, ast.Tuple) else inner
        if name in ("Callable", "Callback") and module.is_core:
            assert isinstance(inner, ast.Tuple) and isinstance(first, ast.List)
            arguments = tuple(self.type_of(module, each) for each in first.elts)
            result = self.type_of(module, inner.elts[1])
            label = "_".join([name, *(each.cython_name for each in (*arguments, result))])
            return self._derive(Type("function", label, result, arguments, name == "Callback"))
        item = self.type_of(module, first)
        if name == "Array":
            is_inline = item.kind == "record" and "None" not in ast.unparse(first)
            return self._derive(array_of(Type("embedded", item.name) if is_inline else item))
        if name == "Embedded":
            return Type("embedded", item.name)
        if name == "list" or (name == "tuple" and ast.unparse(inner).endswith("...)")):
            return Type("container", name, item)
        return item if name == "Writable" else NAMED.get(name, OBJECT)

    def _derive(self, c_type: Type) -> Type:
        return self.derived.setdefault(c_type.name, c_type)

    def _read(self, path: Path, name: str) -> None:
        text = path.read_text(encoding="utf-8")
        is_core = MARKERS.get(text.partition("\n")[0])
        if is_core is not None or name == LANGUAGE:
            self.modules[name] = Module(name, path, is_core is not False, ast.parse(text))

    def _declare(self, module: Module) -> None:
        if module.names or module.imports:
            return
        for node in module.tree.body:
            match node:
                case ast.ImportFrom(str(source), aliases):
                    module.imports |= {a.asname or a.name: (source, a.name) for a in aliases}
                case ast.Assign([ast.Name(name)], value) if name.isupper():
                    self._declare_constant(module, name, value, "")
                case ast.AnnAssign(ast.Name(name), ast.Name("Bits"), ast.expr() as value):
                    self._declare_constant(module, name, value, "ULL")
                case ast.ClassDef(bases=[ast.Name(base)]):
                    self._declare_class(module, node, base)
                case ast.FunctionDef(name) if module.name != LANGUAGE:
                    module.names[name] = Function(module, node)
                    self.functions.append(module.names[name])

    def _declare_constant(self, module: Module, name: str, value: ast.expr, suffix: str) -> None:
        scope: dict[str, Any] = {"__builtins__": {}}
        for node in ast.walk(value):
            if isinstance(node, ast.Name):
                found = self.lookup(module, node.id)
                if isinstance(found, Module):
                    self._declare(found)
                    constants = [each for each in found.names.items() if each[0].isupper()]
                    scope[node.id] = SimpleNamespace(**{k: each.value for k, each in constants})
                elif isinstance(found, Constant):
                    scope[node.id] = found.value
                else:
                    return
        number = eval(compile(ast.Expression(value), module.path, "eval"), scope)
        if type(number) in (int, float):
            module.names[name] = Constant(number, suffix)

    def _declare_class(self, module: Module, node: ast.ClassDef, base: str) -> None:
        parent = self.lookup(module, base)
        if base not in ("Record", "Face") and not isinstance(parent, Class):
            return
        if node.name in self.classes:
            raise TranslationError(module, node, f"another record or face is named {node.name}")
        module.names[node.name] = self.classes[node.name] = declared = Class(module, node, parent)
        for member in node.body:
            if isinstance(member, ast.FunctionDef):
                self.functions.append(Function(module, member, declared))
                declared.methods.setdefault(member.name, self.functions[-1])

    def _type_fields(self, declared: Class) -> None:
        for node in declared.node.body:
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                c_type = self.type_of(declared.module, node.annotation)
                if declared.module.is_core and c_type.kind in ("object", "container", "face"):
                    raise TranslationError(declared.module, node, "a record holds only C types")
                declared.fields[node.target.id] = c_type
                if ast.unparse(node.annotation).startswith("Writable"):
                    declared.writable.add(node.target.id)

    def _type_signature(self, function: Function) -> None:
        module, arguments = function.module, function.node.args
        for argument in [*arguments.args, *arguments.kwonlyargs]:
            function.arguments[argument.arg] = self.type_of(module, argument.annotation)
        if function.owner:
            function.arguments["self"] = function.owner.type
        function.result = self.type_of(module, function.node.returns)
        function.raises = not module.is_core

    def _find_raisers(self) -> None:
        """Mark each core function that allocates or calls Python, directly or not, as raising."""
        fields = [each for declared in self.classes.values() for each in declared.fields.items()]
        raising = {"allocate", *(name for name, c_type in fields if c_type.raises)}
        callers: dict[Function, list[Function]] = {}
        found = []
        for function in self.functions:
            for node in ast.walk(function.node):
                match node:
                    case ast.Call(ast.Name("new" | "check_pool")):
                        found.append(function)
                    case ast.Call(ast.Attribute(attr=name)) if name in raising:
                        found.append(function)
                    case ast.Call(ast.Name(name)):
                        callee = self.lookup(function.module, name)
                        callers.setdefault(callee, []).append(function)
        for function in found:
            if not function.raises:
                function.raises = True
                found += callers.get(function, [])
