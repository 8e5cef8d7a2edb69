"""The language that the compiled core is written in, and the extension that it becomes."""
