"""From the bytes of a file to its structure. The mathematics stays text."""

from derivant.document.load.characters import MAX_BYTES, lines_of, read_text
from derivant.document.load.keys import schema
from derivant.document.load.structure import load

__all__ = ["MAX_BYTES", "lines_of", "load", "read_text", "schema"]
