"""The conformance tests of `vbattle check --mind`, which take a mind through the protocol."""

from vbattle_runner.conformance.runner import CaseResult, check_conformance

__all__ = ["CaseResult", "check_conformance"]
