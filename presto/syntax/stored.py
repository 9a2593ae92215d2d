"""The parser of a model: its own, or the shipped one, with any rules of its own on top."""

from pathlib import Path

from safetensors import SafetensorError

from presto.errors import InputError
from presto.files import SHIPPED_PARSER
from presto.syntax import attachments
from presto.syntax.network import ParserNetwork
from presto.syntax.parser import Parser
from presto.tagging import corrections
from presto.tagging.model import ATTACHMENTS, PARSER
from presto.translation import gettext


def open_parser(folder: Path | None) -> Parser:
    path = (folder if folder and (folder / PARSER).exists() else SHIPPED_PARSER) / PARSER
    try:
        network = ParserNetwork.open(path)
    except (KeyError, ValueError, OSError, SafetensorError) as error:
        raise InputError(path, gettext("the model is damaged or incomplete (%(error)s)", error=error)) from None
    if folder and (folder / ATTACHMENTS).exists():
        sites = (*attachments.SITES, attachments.OTHER)
        return Parser(network, corrections.read(folder / ATTACHMENTS, sites, attachments.SUBJECT))
    return Parser(network)
