"""Takes a mind through the protocol, case by case, and says what it gets wrong."""

from vbattle_runner.conformance.examining import Verdict, examine

__all__ = ["Verdict", "examine"]
