"""Turns the modules that are marked for compiling into Cython's input. See docs/project/core.md.

`program` reads them and their declarations, `expressions` and `functions` rewrite their code, and
`output` writes the files. Each line of the output has the number of the line that it came from.
"""
