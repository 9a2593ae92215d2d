"""A TEI document around tokens that came from plain text or CoNLL-U."""

import numpy as np

from presto.document import GLUED, Document
from presto.formats.lines import xml_text
from presto.formats.tei.parsing import NAMESPACE, Source
from presto.formats.tei.placing import Placement


def wrapped(document: Document) -> Placement:
    """The text in one paragraph, with an `s` for each sentence."""
    metadata = document.texts[0].metadata
    date = f'<date when="{metadata.year:04}"/>' if metadata.year else ""
    title = f"<title>{xml_text(metadata.title)}</title>"
    header = (
        f'<TEI xmlns="{NAMESPACE}">\n<teiHeader><fileDesc><titleStmt>{title}</titleStmt>'
        f"<publicationStmt><p/></publicationStmt><sourceDesc><bibl>{title}{date}</bibl></sourceDesc></fileDesc>"
    )
    opening = header + "</teiHeader>\n<text><body><p>\n<s>"
    pieces = np.empty((len(document), 2), object)
    pieces[:, 0] = np.array(list(map(xml_text, document.forms.values)), object)[document.forms.codes]
    pieces[:, 1] = np.array([" ", ""], object)[(document.flags & GLUED > 0).astype(int)]
    pieces[document.sentences[1:] - 1, 1] = "</s>\n<s>"
    listed = pieces.ravel().tolist()[:-1]
    bounds = np.cumsum([len(opening), *map(len, listed)])[: pieces.size]
    root = opening + "".join(listed) + "</s>\n</p></body></text>\n</TEI>"
    source = Source('<?xml version="1.0" encoding="UTF-8"?>\n', root, "\n", ("",))
    return Placement(source, bounds[0::2], bounds[1::2], {}, (len(header), True), np.array([root.rindex("\n")]))
