"""TEI in, the same TEI out. The document is handled as text: an lxml element for each token would be slow."""

from presto.formats.tei.parsing import parse
from presto.formats.tei.reader import read, read_stripped, read_tagged
from presto.formats.tei.stripping import strip
from presto.formats.tei.writer import write
from presto.settings import ReadingSettings

__all__ = ["ReadingSettings", "parse", "read", "read_stripped", "read_tagged", "strip", "write"]
