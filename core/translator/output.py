"""Writes a program as Cython's input: the records, the core as one module, and each face."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from pathlib import Path

from translator.expressions import Expressions
from translator.functions import FunctionWriter, Line, prototype
from translator.kinds import Type, exception_clause, result_spelling
from translator.program import LANGUAGE, Class, Function, Module, Program

CORE = "vbattle_core.flat"
_IMPORTS = "cimport cython; from vbattle_core.records cimport *"


def translate(packages: Iterable[Path], folder: Path) -> dict[str, Path]:
    """Returns the file of each extension, by its name. Files that are the same are left alone."""
    program = Program(packages)
    modules = [module for module in program.modules.values() if module.name != LANGUAGE]
    files: dict[str, str] = {}
    exported: set[Function] = set()
    for module in modules:
        writer = _ModuleWriter(program, module)
        files[_file(module.name, ".pxi" if module.is_core else ".pyx")] = writer.source()
        if not module.is_core:
            files[_file(module.name, ".pxd")] = "\n".join(writer.declarations())
            exported |= writer.called
    includes = [f'include "{_file(each.name, ".pxi")}"' for each in modules if each.is_core]
    prototypes = [f"cdef {prototype(each)}" for each in program.functions if each in exported]
    files[_file(CORE, ".pyx")] = "\n".join(["# cython: cdivision=True", _IMPORTS, *includes])
    files[_file(CORE, ".pxd")] = "\n".join([_IMPORTS, *prototypes])
    files["vbattle_core/records.pxd"] = "\n".join(_records(program))
    # Cython overlooks imports that share a line, so a change of layout must show in every source.
    declarations = "".join(text for name, text in files.items() if name.endswith(".pxd"))
    stamp = f"# Declarations: {hashlib.sha256(declarations.encode()).hexdigest()}\n"
    for name, text in files.items():
        _write(folder / name, text + "\n" + stamp * name.endswith(".pyx"))
        for package in Path(name).parents[:-1]:
            _write(folder / package / "__init__.pxd", "")
    names = [CORE, *(module.name for module in modules if not module.is_core)]
    return {name: folder / _file(name, ".pyx") for name in names}


def _file(module: str, suffix: str) -> str:
    return module.replace(".", "/") + suffix


def _write(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _records(program: Program) -> Iterator[str]:
    """Every struct, with the pointers to them and the arrays of them."""
    yield program.modules[LANGUAGE].path.with_name("native.pxd").read_text(encoding="utf-8")
    records = {
        name: each
        for name, each in program.classes.items()
        if each.module.is_core and each.module.name != LANGUAGE
    }
    for name in records:
        yield f"cdef struct {name}_t\nctypedef {name}_t* {name}_p"
    arrays = [kind for kind in program.derived.values() if kind.kind == "array"]
    for kind in program.derived.values():
        yield _array_struct(kind) if kind in arrays else _function_pointer(kind)
    inside = {
        name: [kind.name for kind in each.fields.values() if kind.kind == "embedded"]
        for name, each in records.items()
    }
    for name in TopologicalSorter(inside).static_order():
        if name in records:
            yield f"cdef struct {name}_t:"
            yield from (f"    {kind.stored} {key}" for key, kind in records[name].fields.items())
    yield 'cdef extern from * nogil:\n    """'
    for kind in arrays:
        yield f"    #define make_{kind.name}(at, n) ((struct {kind.name}){{at, n, n}})"
        yield f"    #define append_{kind.name}(a, value) array_append(a, value)"
    yield '    """'
    for kind in arrays:
        assert kind.item is not None
        yield f"    {kind.name} make_{kind.name}({kind.item.stored}* start, int length)"
        yield f"    void append_{kind.name}({kind.name}* array, {kind.item.stored} value)"


def _array_struct(kind: Type) -> str:
    assert kind.item is not None
    fields = f"    {kind.item.stored}* items\n    int count, capacity"
    return f'cdef struct {kind.name} "{kind.name}":\n{fields}'


def _function_pointer(kind: Type) -> str:
    assert kind.item is not None
    arguments = ", ".join(each.spelling for each in kind.arguments)
    clause = exception_clause(kind.item) if kind.raises else "noexcept"
    result = result_spelling(kind.item, kind.raises)
    return f"ctypedef {result} (*{kind.name})({arguments}) {clause} nogil"


class _ModuleWriter:
    """One module's source and, for a face, its declarations."""

    def __init__(self, program: Program, module: Module) -> None:
        self._program, self._module = program, module
        self._functions = {each.node: each for each in program.functions if each.module is module}
        self.called: set[Function] = set()

    def source(self) -> str:
        lines = [line for node in self._module.tree.body for line in self._statement(node, "")]
        if not self._module.is_core:
            names = ", ".join(sorted(each.c_name for each in self.called))
            wanted = f"; from {CORE} cimport {names}" * bool(names)
            after_docstring = lines[0][0] + 1
            lines.insert(1, (after_docstring, _IMPORTS + wanted))
        output: list[str] = []
        for number, text in lines:
            output += [""] * (number - 1 - len(output))
            output += text.split("\n")
        return "\n".join(output)

    def declarations(self) -> Iterator[str]:
        yield _IMPORTS
        for name, (source, _) in self._module.imports.items():
            found = self._program.lookup(self._module, name)
            if isinstance(found, Class) and not found.module.is_core:
                yield f"from {source} cimport {name}"
        classes = [each for each in self._module.names.values() if isinstance(each, Class)]
        yield from (f"cdef class {_class_head(each)}" for each in classes)
        for declared in classes:
            yield from ["@cython.final"] * self._is_final(declared)
            yield f"cdef class {_class_head(declared)}:\n    pass"
            for name, kind in declared.fields.items():
                access = "public " if name in declared.writable else "readonly "
                is_hidden = name.startswith("_") or kind.is_hidden
                yield f"    cdef {'' if is_hidden else access}{kind.spelling} {name}"
            yield from (f"    cdef {prototype(m)}" for m in declared.methods.values() if m.is_c)
        for function in self._functions.values():
            if function.is_c and not function.owner and not function.node.name.startswith("_"):
                yield f"cdef {prototype(function)}"

    def _is_final(self, declared: Class) -> bool:
        has_heirs = any(each.base is declared for each in self._program.classes.values())
        return declared.holds_records and not has_heirs

    def _statement(self, node: ast.stmt, indent: str) -> Iterator[Line]:
        declared = self._module.names.get(getattr(node, "name", ""))
        if isinstance(node, ast.FunctionDef):
            writer = FunctionWriter(self._program, self._functions[node])
            yield from writer.lines(indent)
            self.called |= writer.expressions.called
        elif self._module.is_core:
            return
        elif isinstance(node, ast.ImportFrom):
            yield node.lineno, "; ".join(self._imports(node))
        elif isinstance(declared, Class):
            yield node.lineno, f"cdef class {_class_head(declared)}:"
            for member in declared.node.body:
                if not isinstance(member, ast.AnnAssign):
                    yield from self._statement(member, "    ")
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            yield node.lineno, indent + repr(node.value.value)
        else:
            rewritten = Expressions(self._program, self._module, {}).visit(node)
            yield node.lineno, indent + ast.unparse(rewritten)

    def _imports(self, node: ast.ImportFrom) -> Iterator[str]:
        """What is in the core is not imported: its constants are copied, and its types global."""
        source = self._program.modules.get(node.module or "")
        for alias in node.names:
            found = self._program.lookup(self._module, alias.asname or alias.name)
            if isinstance(found, Module) or (source and source.is_core):
                continue
            is_c = isinstance(found, Class) or (isinstance(found, Function) and found.is_c)
            yield f"from {node.module} {'cimport' if is_c else 'import'} {ast.unparse(alias)}"


def _class_head(declared: Class) -> str:
    return declared.node.name + (f"({declared.base.node.name})" if declared.base else "")
