"""The conformance tests of `vbattle check --mind`, which take a mind through the protocol."""
