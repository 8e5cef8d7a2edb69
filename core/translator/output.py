"""The files that Cython compiles: the records, the core as one module, and each face."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from pathlib import Path

from translator.c_types import Type, exception_clause, result_name
from translator.expressions import ExpressionWriter
from translator.functions import FunctionWriter, Line, prototype
from translator.program import LANGUAGE, Class, Function, Module, Program

CORE = "vbattle_core.flat"
_IMPORTS = "cimport cython; from vbattle_core.records cimport *"


def translate(packages: Iterable[Path], folder: Path) -> dict[str, Path]:
    """Write the Cython for these packages into a folder, and return each extension's file by name.

    A file whose text has not changed is left alone, so that it is not compiled again. Raises
    TranslationError for source that has no meaning in C.
    """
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
    arrays = [c_type for c_type in program.derived.values() if c_type.kind == "array"]
    for c_type in program.derived.values():
        yield _array_struct(c_type) if c_type in arrays else _function_pointer(c_type)
    inside = {
        name: [c_type.name for c_type in each.fields.values() if c_type.kind == "embedded"]
        for name, each in records.items()
    }
    for name in TopologicalSorter(inside).static_order():
        if name in records:
            yield f"cdef struct {name}_t:"
            for key, c_type in records[name].fields.items():
                yield f"    {c_type.stored_name} {key}"
    yield 'cdef extern from * nogil:\n    """'
    for c_type in arrays:
        yield f"    #define make_{c_type.name}(at, n) ((struct {c_type.name}){{at, n, n}})"
        yield f"    #define append_{c_type.name}(a, value) array_append(a, value)"
    yield '    """'
    for c_type in arrays:
        assert c_type.item is not None
        name, item = c_type.name, c_type.item.stored_name
        yield f"    {name} make_{name}({item}* start, int length)"
        yield f"    void append_{name}({name}* array, {item} value)"


def _array_struct(c_type: Type) -> str:
    assert c_type.item is not None
    fields = f"    {c_type.item.stored_name}* items\n    int count, capacity"
    return f'cdef struct {c_type.name} "{c_type.name}":\n{fields}'


def _function_pointer(c_type: Type) -> str:
    assert c_type.item is not None
    arguments = ", ".join(each.cython_name for each in c_type.arguments)
    clause = exception_clause(c_type.item) if c_type.raises else "noexcept"
    result = result_name(c_type.item, c_type.raises)
    return f"ctypedef {result} (*{c_type.name})({arguments}) {clause} nogil"


class _ModuleWriter:
    """A writer of one module's source and, for a face, of its declarations."""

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
            for name, c_type in declared.fields.items():
                access = "public " if name in declared.writable else "readonly "
                is_c_only = name.startswith("_") or c_type.is_c_only
                yield f"    cdef {'' if is_c_only else access}{c_type.cython_name} {name}"
            yield from (f"    cdef {prototype(m)}" for m in declared.methods.values() if m.is_c)
        for function in self._functions.values():
            if function.is_c and not function.owner and not function.node.name.startswith("_"):
                yield f"cdef {prototype(function)}"

    def _is_final(self, declared: Class) -> bool:
        has_subclasses = any(each.base is declared for each in self._program.classes.values())
        return declared.holds_records and not has_subclasses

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
            rewritten = ExpressionWriter(self._program, self._module, {}).visit(node)
            yield node.lineno, indent + ast.unparse(rewritten)

    def _imports(self, node: ast.ImportFrom) -> Iterator[str]:
        """The imports that remain. The core's constants are copied, and its types are global."""
        source = self._program.modules.get(node.module or "")
        for alias in node.names:
            found = self._program.lookup(self._module, alias.asname or alias.name)
            if isinstance(found, Module) or (source and source.is_core):
                continue
            is_c = isinstance(found, Class) or (isinstance(found, Function) and found.is_c)
            yield f"from {node.module} {'cimport' if is_c else 'import'} {ast.unparse(alias)}"


def _class_head(declared: Class) -> str:
    return declared.node.name + (f"({declared.base.node.name})" if declared.base else "")
