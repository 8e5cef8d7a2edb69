"""The translator, which turns the modules that are marked for compiling into Cython's input.

`program` reads the modules and their declarations, `expressions` and `functions` rewrite their
code, and `output` writes the files. Each line of the output has the number of its source line.
docs/project/core.md describes the language.
"""
