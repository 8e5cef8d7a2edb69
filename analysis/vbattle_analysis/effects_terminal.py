"""The tables of statuses, armour and area, in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from vbattle_analysis.effect_tables import effect_tables, effects_title, explain_effects
from vbattle_analysis.effects import Effects
from vbattle_schemas.reading import printable


def print_effects(effects: Effects, in_review: bool = False) -> None:
    """Print the tables under their title, and then their note."""
    console = Console(emoji=False)
    console.print()
    console.print(effects_title(effects) + " in this battle" * in_review, style="bold")
    for names, headings, rows in effect_tables(effects):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for index, heading in enumerate(headings):
            table.add_column(heading, justify="left" if index < names else "right", overflow="fold")
        for row in rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        console.print(table)
    console.print(Text(explain_effects(effects, in_review), "dim"))
