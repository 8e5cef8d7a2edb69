"""Takes a mind through the protocol, case by case, and says what it gets wrong."""

from vbattle_runner.conformance.runner import CaseResult, examine

__all__ = ["CaseResult", "examine"]
