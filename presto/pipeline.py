"""The Python API: `presto.load()` gives a Pipeline, which reads, tags, normalises and explains."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from presto import tagset as tagsets
from presto.boundaries import Boundaries
from presto.columns import Array
from presto.document import Document
from presto.errors import InputError, PrestoError, UncheckedError
from presto.fields import TREE
from presto.formats import plain
from presto.formats.inputs import kind_of
from presto.formats.words import Words
from presto.lexicon.lookup import Analyser, Reading
from presto.lexicon.patches import read_patches
from presto.lexicon.rules import SHIPPED_RULES, read_rules
from presto.settings import ReadingSettings, TaggerSettings
from presto.tagging.agreeing import Alternatives
from presto.tagging.cascade import Cascade
from presto.tagging.changes import PatchCounter
from presto.tagging.lemmas import Lemmatiser
from presto.tagging.model import Model, model_path, open_model
from presto.tokenizer import Tokens, tokenize
from presto.translation import gettext

if TYPE_CHECKING:
    from presto.syntax.parser import Parser

__all__ = ["Document", "InputError", "Pipeline", "PrestoError", "Reading", "load"]

Paths = Iterable[str | Path]


class Pipeline:
    """Keeps what it has worked out for each word type, so reuse it. It is not safe to share between threads."""

    def __init__(
        self,
        model: Model,
        tagset: str | None = None,
        rules: Paths = (),
        patches: Paths = (),
        reading: ReadingSettings | None = None,
        parse: bool = False,
        next_heads: bool = False,
    ) -> None:
        self.parses, self._next_heads = parse or next_heads, next_heads
        self.model, self._reading = model, reading or ReadingSettings()
        self._cascades: dict[str, Cascade] = {}  # by tagset
        self._alternatives: dict[str, Alternatives] = {}
        self._siblings: dict[str, Pipeline] = {}
        self.tagset = tagset or ("presto" if model.tagset == "cattex" else model.tagset)
        if not self._can_give(self.tagset):
            raise PrestoError(
                gettext(
                    "the model %(name)s was trained on %(tagset)s tags and cannot give %(tagset2)s tags",
                    name=model.name,
                    tagset=model.tagset,
                    tagset2=self.tagset,
                )
            )
        spelling = read_rules([SHIPPED_RULES, *rules])
        self.analyser = Analyser(model.lexicon, spelling, read_patches(patches, spelling))

    def _can_give(self, tagset: str) -> bool:
        return tagset in (tagsets.TAGS if self.model.tagset == "cattex" else [self.model.tagset])

    def giving(self, tagset: str) -> Pipeline:
        """This pipeline with another tagset, if its model can give that one; otherwise with the model's own."""
        tagset = tagset if self._can_give(tagset) else self.model.tagset
        if tagset != self.tagset and tagset not in self._siblings:
            self._siblings[tagset] = copy(self)
            self._siblings[tagset].tagset = tagset
        return self if tagset == self.tagset else self._siblings[tagset]

    @property
    def tags(self) -> list[str]:
        """The tags that this pipeline can give."""
        return tagsets.TAGS.get(self.tagset) or sorted({label.tag for label in self.model.labels})

    @property
    def words(self) -> Words:
        """What readers need, to tell where words start and end."""
        return Words(self.analyser.plausibility, self._divide)

    def _divide(self, tokens: Tokens) -> Boundaries:
        with self._cascade(self.tagset) as cascade:
            return cascade.divider(tokens)

    def read(
        self, path: str | Path, tokenized: bool = False, force: bool = False, boundaries: Boundaries | None = None
    ) -> Document:
        """The tokens of a TEI, plain-text or CoNLL-U file; with `tokenized`, of a file with one token a line.

        Tagged TEI without checksums is refused if it may hold edits that are not marked, unless `force` is given.
        `boundaries` are people's, and stand over the tokenizer's.
        """
        if tokenized:
            return plain.read_tokens(Path(path))
        document = self._read(Path(path), keep_tags=False, boundaries=boundaries or {})
        if document.source and document.source.unchecked and not force:
            self._check_unedited(document.source.unchecked)
        return document

    def _check_unedited(self, earlier: Document) -> None:
        again = self.giving(earlier.tagset).tag(replace(earlier))
        pairs = enumerate(zip(earlier, again, strict=True))
        differing = (at for at, (old, new) in pairs if old._replace(origin="") != new._replace(origin=""))
        if others := [at for at in differing if at not in earlier.given]:
            first = f"{earlier.forms[others[0]]!r} ({earlier.token_id(others[0])})"
            raise UncheckedError(
                earlier.path,
                f"{len(others):,} token(s), first {first}, differ from what this model gives, and the file has no "
                'checksums to tell if that is by hand. Mark those to keep with type="corrected", then give --force',
            )

    def _read(self, path: Path, keep_tags: bool, boundaries: Boundaries) -> Document:
        kind = kind_of(path)
        if kind == "text":
            return plain.read(path, self.words, boundaries)
        if kind == "conllu":
            from presto.formats import conllu_reader

            return conllu_reader.read(path)
        from presto.formats import tei

        if keep_tags:
            return tei.read_tagged(path, self._reading, self.words)
        return tei.read(path, self._reading, self.words, boundaries)

    def read_as_it_stands(self, path: str | Path) -> Document:
        """TEI that presto tagged, with its analyses. Any other input is left untagged."""
        return self._read(Path(path), keep_tags=True, boundaries={})

    def read_stripped(self, path: str | Path) -> Document:
        """TEI that presto tagged, as its source would be read: without anything that people have done to it since."""
        from presto.formats import tei

        return tei.read_stripped(Path(path), self._reading, self.words)

    def read_tagged(self, path: str | Path) -> Document:
        """TEI that presto tagged, with its analyses as they stand. Any other input is tagged now."""
        document = self.read_as_it_stands(path)
        return self.tag(document) if document.analysis is None else document

    def tag(self, document: Document, universal: bool = False) -> Document:
        """Fills in the analyses, and with `universal` their UD counterparts too. Gives the same document.

        A pipeline that `parses` adds the trees. So does any other, if people have given arcs or the TEI had trees.
        """
        is_parsed = self.would_parse(document)
        with self._cascade(self.tagset) as cascade:
            cascade.tag(document, universal or is_parsed)
        return self.parse(document, keep=not self.parses and "word" in document.fields) if is_parsed else document

    def would_parse(self, document: Document) -> bool:
        return self.parses or document.had_trees or bool(document.given_values(TREE))

    @cached_property
    def parser(self) -> Parser:
        from presto.syntax.stored import open_parser

        return open_parser(self.model.parser)

    def parse(self, document: Document, keep: bool = False, next_heads: bool = False) -> Document:
        """Gives each word a head and a relation. Any analyses stay, and with `keep` so do the arcs that it had."""
        if document.universal is None:
            with self._cascade(self.tagset) as cascade:
                cascade.tag(tagged := document if document.analysis is None else replace(document), True)
            if tagged is not document:
                universal = document.analyses.copy_from(tagged.analyses, tagged.universal_rows())
                document.set_analyses(document.analyses, document.tagged(), universal)
        self.parser(document, keep, next_heads or self._next_heads)
        return document

    def patched(self, document: Document) -> Counter[str]:
        """For each row of the patches, as `path:line`, how many tokens of a tagged document it has changed."""
        return self._count_patched(document) if self.analyser.all_patches else Counter()

    @cached_property
    def _count_patched(self) -> PatchCounter:
        unpatched = Pipeline(self.model, self.tagset)
        unpatched.analyser = Analyser(self.model.lexicon, self.analyser.rules)
        return PatchCounter(self.analyser, unpatched._in_tagset)

    def _in_tagset(self, document: Document, tagset: str) -> Document:
        return self.giving(tagset).tag(document)

    def _categorise(self, document: Document) -> Document:
        """Tags in CATTEX, whatever the model's own tagset."""
        with self._cascade("cattex") as cascade:
            cascade.tag(document, universal=False)
        return document

    @contextmanager
    def _cascade(self, tagset: str) -> Iterator[Cascade]:
        """One that was stopped halfway, as by a lack of memory, has tables that no longer agree, and is not kept."""
        cascade = self._cascades.pop(tagset, None)
        if cascade is None or cascade.is_full:
            cascade = Cascade(self.model, self.analyser, tagset)
        yield cascade
        self._cascades[tagset] = cascade

    def prepare(self, documents: Iterable[Document]) -> None:
        """Looks up the words of many small documents together, which makes tagging each of them faster."""
        with self._cascade(self.tagset) as cascade:
            cascade.prepare(list(documents))

    def tag_file(self, path: str | Path, universal: bool = False) -> Document:
        return self.tag(self.read(path), universal)

    def tag_text(self, text: str, universal: bool = False) -> Document:
        return self.tag(plain.from_text(text, self.words), universal)

    def tag_tokens(self, sentences: Iterable[Sequence[str]], universal: bool = False) -> Document:
        """Each sentence is a list of tokens, which are kept as they are."""
        listed = list(sentences)
        if any(isinstance(sentence, str) for sentence in listed):
            raise PrestoError("tag_tokens takes a list of sentences, each a list of tokens; for a string, use tag_text")
        document = Document.from_tokens(listed)
        _check_forms(document.forms.values)
        return self.tag(document, universal)

    def normalise(self, text: str) -> str:
        """The text in modern spelling, line for line."""
        from presto.tagging.normaliser import normalise

        return normalise(text, self.words, self._categorise, self.model.phrases)

    def candidates(self, forms: Sequence[str]) -> list[list[Reading]]:
        """Every analysis that the lexicon and the rules give for each form, in CATTEX, the likeliest first."""
        _check_forms(forms)
        return self.analyser.readings(forms)

    def alternatives(self, tagset: str) -> Alternatives:
        if tagset not in self._alternatives:
            self._alternatives[tagset] = Alternatives(self.model, self.analyser, tagset)
        return self._alternatives[tagset]

    def explain(self, form: str) -> list[Reading]:
        """The form's analyses out of context, with their rules; for an unknown form, the tagger's guess."""
        (readings,) = self.candidates([form])
        (key,), lemmatiser = self.analyser.fold([form]), Lemmatiser(self.model, self.analyser)
        for place, each in enumerate(readings):
            if each.origin != "patch" and (theirs := lemmatiser.attested(key, each.pos, each.lemma)):
                readings[place] = each._replace(lemma=theirs, origin="corpus")
        if readings:
            return readings
        (guess,) = self._categorise(Document.from_tokens([[form]]))
        return [Reading(guess.norm, guess.lemma, guess.pos, guess.morph, guess.origin)]

    def knows(self, forms: Sequence[str]) -> Array:
        """For each form, whether it has an analysis without the guesser."""
        _check_forms(forms)
        attested = [key in self._attested for key in self.analyser.fold(forms)]
        return self.analyser.knows(forms) | np.array(attested, bool)

    @cached_property
    def _attested(self) -> set[str]:
        return {form for form, _, _ in self.model.lemmas}

    def lemmas(self) -> set[str]:
        return set(map(self.model.cased_lemma, [*self.analyser.lexicon.lemmas, *self.model.lemmas.values()]))


def _check_forms(forms: Sequence[str]) -> None:
    joined = "".join(forms)
    if not all(forms) or "\n" in joined or "\t" in joined:
        raise PrestoError("a token is empty, or holds a tab or a line break")


def _parameter_file(path: Path) -> Model:
    """A TreeTagger model of the user's. Its tagset is told by what it makes of a sentence."""
    from presto.tagging.treetagger import TreeTagger

    probe = Document.from_tokens(
        [tokenize("Le roi est dans la ville et il parle de ses belles filles.").forms.tolist()]
    )
    name = tagsets.detect(tag for tag, _ in TreeTagger(path).analyse(probe))
    shipped = replace(open_model("default"), tagset=name, labels=[], universal=[], network=None, lemmas={})
    return replace(shipped, seen=shipped.seen[:0], treetagger=path, about={}, name=path.name)


def load(
    model: str | Path = "default",
    tagset: str | None = None,
    rules: Paths = (),
    patches: Paths = (),
    reading: ReadingSettings | None = None,
    parse: bool = False,
    next_heads: bool = False,
) -> Pipeline:
    """`model` is a model folder, a TreeTagger parameter file, or "default" for the shipped model.

    `tagset` is "presto", "cattex" or "ud". `rules` and `patches` are lists of your own files or folders.
    With `parse`, documents get trees; with `next_heads`, also the two next best heads of each token.
    """
    if isinstance(rules, str | Path) or isinstance(patches, str | Path):
        raise PrestoError("rules and patches are lists of paths")
    path = model_path(model)
    opened = _parameter_file(path) if path.is_file() else open_model(path)
    return Pipeline(opened, tagset, rules, patches, reading, parse, next_heads)


def load_with(settings: TaggerSettings) -> Pipeline:
    return load(**vars(settings))
