"""Readers of users' YAML, JSON and .properties files, whose errors name the line."""

from vbattle_schemas.reading.document import Document, InvalidDocumentError, read_document
from vbattle_schemas.reading.messages import printable, suggest
from vbattle_schemas.reading.text_file import Loc, read_text

__all__ = [
    "Document",
    "InvalidDocumentError",
    "Loc",
    "printable",
    "read_document",
    "read_text",
    "suggest",
]
