"""Takes out what presto added to a document: all of it, or all but what people have since made their own."""

import re
from html import unescape
from pathlib import Path

import numpy as np

from presto import identifiers, notices
from presto.columns import Array
from presto.formats.tei import checks, links
from presto.formats.tei.elements import OWN, Elements
from presto.formats.tei.markup import Markup
from presto.formats.tei.parsing import Source, load
from presto.identifiers import ID_PREFIX

LABEL = "Tagged and lemmatised by presto (model: {}; tagset: {})"
_NOT_OURS = "".join(f'(?<! {attribute}="#)' for attribute in ("prev", "next", *OWN.values()))
POINTER = re.compile(rf"#{_NOT_OURS}{ID_PREFIX}({identifiers.LABEL})")  # someone's, to a token of ours

_LABEL = re.compile(re.escape(LABEL).replace(r"\{\}", "(.*?)").replace(r"\ ", r"\s+"), re.S)
_INFO = re.compile(rf'<([\w.-]+:|)appInfo xml:id="{ID_PREFIX}info">.*?</\1appInfo>', re.S)
_ENCODING = re.compile(rf'<([\w.-]+:|)encodingDesc xml:id="{ID_PREFIX}encoding">(.*?)</\1encodingDesc>', re.S)


def is_tagged(source: Source) -> bool:
    return "presto" in source.root and (f' xml:id="{ID_PREFIX}' in source.root or "<?presto " in source.root)


def _unless_filled(found: re.Match[str]) -> str:
    """Someone may have written in the encodingDesc that we made."""
    return found[2].strip() and f"<{found[1]}encodingDesc>{found[2]}</{found[1]}encodingDesc>"


class Tagged:
    """A document that presto tagged, without its line in the header. Analyses edited by hand count as corrected."""

    def __init__(self, source: Source) -> None:
        label = (info := _INFO.search(source.root)) and _LABEL.search(info[0])
        self.model, self.tagset = map(unescape, label.groups()) if label else ("", "")
        xml, self.trees = links.taken_out(source.root)
        xml, stored = checks.taken_out(_ENCODING.sub(_unless_filled, _INFO.sub("", xml)))
        self.source = source._replace(root=xml)
        self.elements = elements = Elements(Markup(self.source))
        self.checks = stored.of(elements)
        self.has_checks = bool(stored.lists)
        now = checks.of_rows(kind.values() for kind in elements.kinds)[elements.codes]
        self.edited = (self.checks >= 0) & (self.checks & 0xFFFF != now)  # for each element, whether by hand
        elements.mark_corrected(self.edited)

    def worked_on(self) -> Array:
        """For each element, whether it is corrected, has someone's boundary, or is ours and has gained an attribute."""
        kinds = self.elements.kinds
        return self.elements.having(
            [bool(each.corrected or each.boundaries or (each.ours and each.others)) for each in kinds]
        )

    def pointed_at(self) -> Array:
        return np.isin(
            self.elements.numbers, [identifiers.parsed(each)[0] for each in POINTER.findall(self.source.root)]
        )

    def stripped(self) -> Source:
        return self.without_annotation(np.zeros(len(self.checks), bool))

    def without_annotation(self, kept: Array) -> Source:
        """The elements that are `kept` stay as they are, marked if they are corrected."""
        elements, markup = self.elements, self.elements.markup
        ours = elements.having([kind.ours for kind in elements.kinds])
        gone, changed = ours & ~kept, np.flatnonzero(kept | (~ours & (elements.starts < markup.starts[elements.tags])))
        texts = []
        for at in changed.tolist():
            element = elements.whole(at)._replace(corrected=elements.kinds[elements.codes[at]].corrected)
            texts.append(element.written(elements.labels[at]) if kept[at] else element.undone())
        # An element of ours that someone has emptied has one tag, and is no token.
        emptied = np.flatnonzero(markup.our_ids & markup.named(["w", "pc"]) & ~markup.opens)
        removed = np.append(markup.partner[elements.tags[gone]], emptied)
        starts = np.concatenate([elements.starts[changed], elements.starts[gone], markup.starts[removed]])
        ends = np.concatenate([elements.ends[changed], elements.ends[gone], markup.ends[removed]])
        order, xml = starts.argsort(), self.source.root
        pieces = np.full((len(order) + 1, 2), "", object)
        pieces[:, 0] = list(
            map(xml.__getitem__, map(slice, [0, *ends[order].tolist()], [*starts[order].tolist(), None]))
        )
        pieces[order.argsort()[: len(texts)], 1] = texts
        return self.source._replace(root="".join(pieces.ravel().tolist()))


def strip(path: str | Path) -> str:
    """The file's source, equal to it as canonical XML."""
    tagged = Tagged(load(Path(path))[1])
    if count := int(tagged.worked_on().sum()):
        notices.warn(f"{path}: {count:,} token(s) have corrections or added attributes, which only this file keeps")
    if count := links.count_corrected(tagged.trees):
        notices.warn(f"{path}: {count:,} arc(s) are corrected, which only this file keeps")
    source = tagged.stripped()
    return source.prolog + source.root + source.epilog
