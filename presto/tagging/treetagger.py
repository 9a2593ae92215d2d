"""TreeTagger as an engine: a tag and a lemma for each of our tokens, through treetaggerwrapper."""

import configparser
import io
import os
import shutil
import unicodedata
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import numpy as np

from presto.document import Document
from presto.errors import InputError, PrestoError
from presto.translation import gettext

SITE = "https://www.cis.uni-muenchen.de/~schmid/tools/TreeTagger/"
_SENTENCE_END = "</s>"
_LONGEST = 200  # characters of a token; the program's buffers have a fixed size
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "ſ": "s"})


def program(name: str) -> Path:
    """`tree-tagger` or `train-tree-tagger`: in bin/ below $TREETAGGER_HOME or $TAGDIR, else on the PATH."""
    home = os.environ.get("TREETAGGER_HOME") or os.environ.get("TAGDIR")
    found = shutil.which(name, path=Path(home) / "bin" if home else None)
    if not found:
        place = gettext("in %(home)s", home=Path(home) / "bin") if home else gettext("on the PATH")
        raise PrestoError(
            gettext(
                "TreeTagger's program %(name)s is not %(place)s. Its licence does not let presto include it: "
                "get it from %(site)s and set TREETAGGER_HOME to the folder that holds its bin/",
                name=name,
                place=place,
                site=SITE,
            )
        )
    return Path(found).absolute()


def spelling(form: str) -> str:
    """The form as TreeTagger sees it, in training and in tagging: on one line, and never like markup."""
    plain = " ".join(unicodedata.normalize("NFC", form).translate(_PLAIN).split())[:_LONGEST]
    return f"‹{plain[1:]}" if plain.startswith("<") else plain or "_"


@cache
def _wrapper() -> ModuleType:
    # treetaggerwrapper 2.3 asks on import for a class that Python 3.12 removed.
    removed = not hasattr(configparser, "SafeConfigParser")
    if removed:
        vars(configparser)["SafeConfigParser"] = configparser.ConfigParser
    try:
        with warnings.catch_warnings(action="ignore"):
            import treetaggerwrapper
    except ImportError:
        raise PrestoError(
            gettext("TreeTagger models need an extra: in presto's folder, pip install '.[treetagger]'")
        ) from None
    finally:
        if removed:
            del vars(configparser)["SafeConfigParser"]
    return treetaggerwrapper


class _Input(io.BufferedWriter):
    """Ends with the text. The wrapper pushes the last tags out with a dummy sentence instead, and waits
    for ever if the model finds that sentence ambiguous."""

    def flush(self) -> None:
        with suppress(BrokenPipeError):  # `_Output` reports the program's death
            super().flush()
        self.raw.close()


class _Output(io.BufferedReader):
    """Reports at once that the program has died, where the wrapper would wait for half a minute."""

    def readline(self, size: int | None = -1, /) -> bytes:
        if line := super().readline(size):
            return line
        raise EOFError


class TreeTagger:
    """A parameter file, ours or the user's. Each document gets its own process and a fresh context."""

    def __init__(self, par_path: str | Path) -> None:
        self.path = Path(par_path)
        if not self.path.is_file():
            raise InputError(self.path, gettext("no such TreeTagger parameter file"))
        self._program = program("tree-tagger")
        _wrapper()

    def analyse(self, doc: Document) -> list[tuple[str, str | None]]:
        """A tag and a lemma for each token. The lemma is None where TreeTagger has none."""
        if not len(doc):
            return []
        tokens = np.fromiter(map(spelling, doc.forms.values), object)[doc.forms.codes]
        lines = self._run(np.insert(tokens, doc.sentences[1:], _SENTENCE_END).tolist())
        lines = [line for line in lines if line != _SENTENCE_END]
        if len(lines) != len(doc):
            raise InputError(
                doc.path,
                gettext("TreeTagger answered %(count)s lines for %(count2)s tokens", count=len(lines), count2=len(doc)),
            )
        analyses = {line: _analysis(line) for line in set(lines)}
        return list(map(analyses.__getitem__, lines))

    def _wrapped(self) -> Any:
        with TemporaryDirectory() as home:
            # The wrapper wants to find the program in a folder named bin, wherever it really is.
            (Path(home) / "bin").mkdir()
            (Path(home) / "bin" / self._program.name).touch()
            tagger = _wrapper().TreeTagger(
                TAGLANG="fr",
                TAGDIR=home,
                TAGPARFILE=str(self.path.absolute()),
                TAGOPT=f"-token -lemma -sgml -quiet -eos-tag {_SENTENCE_END}",
                TAGINENC="utf-8",
                TAGOUTENC="utf-8",
                TAGOUTENCERR="strict",
            )
        tagger.tagbin = str(self._program)
        return tagger

    def _run(self, tokens: list[str]) -> list[str]:
        tagger = self._wrapped()
        tagger._start_process()
        process = tagger.tagpopen
        # The wrapper's own pipes have no buffer, which costs a system call for each byte read.
        tagger.taginput, tagger.tagoutput = _Input(process.stdin), _Output(process.stdout)
        try:
            return list(tagger.tag_text(tokens, tagonly=True))
        except EOFError:
            raise InputError(self.path, gettext("TreeTagger stopped; is this a whole parameter file?")) from None
        except UnicodeDecodeError:
            raise InputError(self.path, gettext("is not a UTF-8 parameter file; use the UTF-8 version")) from None
        finally:
            process.kill()
            process.wait()


def _analysis(line: str) -> tuple[str, str | None]:
    _, tag, lemma, *_ = [*line.split("\t"), ""]
    if lemma in ("", "<unknown>", "@card@", "@ord@"):
        return tag, None
    return tag, lemma.partition("|")[0] or lemma  # `a|b` lists the lemmas that it cannot choose between
