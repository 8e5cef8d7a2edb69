"""The file of a tabular learner's parameters."""

from typing import Literal, Self

from pydantic import JsonValue, model_validator

from vbattle_schemas.fields import Model


class SavedRow(Model):
    state: JsonValue
    values: list[float]
    policy: list[float] | None = None
    average: list[float] | None = None
    visits: int = 0


class SavedTable(Model):
    choices: list[str]
    rows: list[SavedRow]

    @model_validator(mode="after")
    def _rows_fit(self) -> Self:
        for row in self.rows:
            for numbers in (row.values, row.policy, row.average):
                if numbers is not None and len(numbers) != len(self.choices):
                    raise ValueError(f"the row of state {row.state} needs a number for each choice")
        return self


class SavedLearner(Model):
    version: Literal[1]
    updates: int = 0
    tables: dict[str, SavedTable]
    """By the name of the warrior."""
    quota_scores: list[float] = []
    quota_tries: list[float] = []
