"""Reads users' YAML, JSON and .properties files, and says where they are wrong."""

from vbattle_schemas.reading.document import Document, InvalidDocumentError, read_document
from vbattle_schemas.reading.source import Loc, read_text
from vbattle_schemas.reading.wording import printable, suggest

__all__ = [
    "Document",
    "InvalidDocumentError",
    "Loc",
    "printable",
    "read_document",
    "read_text",
    "suggest",
]
