"""HTML built as a tree, so that a string can only ever become text."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from vbattle_schemas.reading import printable

Child = Element | str | None
Rows = Iterable[Sequence[Child]]


def tag(name: str, /, *children: Child, **attributes: str) -> Element:
    """An element. `name` may end in classes, as in "p.note", and `_` in an attribute is `-`."""
    name, *classes = name.split(".")
    element = Element(name, {k.replace("_", "-"): printable(v) for k, v in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + printable(child)
        elif child:
            element.text = (element.text or "") + printable(child)
    return element


def table(headings: Sequence[Child], rows: Rows, kind: str = "plain") -> Element:
    """A table whose rows each start with a heading. It scrolls if it is wider than the page."""
    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    body = (
        tag("tr", tag("th", first, scope="row"), *(_cell(cell) for cell in rest))
        for first, *rest in rows
    )
    whole = tag(f"table.{kind}", tag("thead", head), tag("tbody", *body))
    return tag("div.scroll", whole, tabindex="0")


def note(*sentences: str) -> Element:
    return tag("p.note", " ".join(sentences))


def _cell(child: Child) -> Element:
    return child if isinstance(child, Element) and child.tag == "td" else tag("td", child)
