"""What a source's markup says of tokens once they are found: their sentence, their spacing, their page."""

import numpy as np

from presto.columns import Array, Column
from presto.formats.tei.markup import Markup


def sentence_ids(markup: Markup, notes: tuple[str, ...]) -> Column | None:
    """For each piece, the identifier of the `s` that holds it, if any has one. A note is no part of its `s`."""
    sentences = markup.named(["s"]) & markup.opens
    if not sentences.any():
        return None
    # TEI P4 has `id`, which some providers use to count the sentences of each speech.
    plain = markup.attribute("id", np.flatnonzero(sentences))
    identifiers = (plain if len(set(plain.values())) == len(plain) else {}) | markup.attribute(
        "xml:id", np.flatnonzero(sentences)
    )
    tags = np.flatnonzero(sentences | (markup.named(notes) & markup.opens)).tolist()
    names = Column.of(["", *(identifiers.get(tag, "") if sentences[tag] else "" for tag in tags)])
    codes = np.zeros(len(markup), np.int32)
    for tag, code in zip(tags, names.codes[1:].tolist(), strict=True):
        codes[tag : markup.partner[tag]] = code
    return Column(names.values, codes) if len(names.values) > 1 else None


def whole_sentences(sentences: Array, names: Array) -> Array:
    """Without the bounds inside a sentence that has a name. `names` has each token's code."""
    inner = sentences[1:-1]
    return np.delete(sentences, 1 + np.flatnonzero((names[inner] > 0) & (names[inner] == names[inner - 1])))


def spacing(markup: Markup, glued: Array, sentences: Array, tokens: Array, tags: Array) -> Array:
    """`glued`, as the `join` of these tokens' opening `tags` has it."""
    if not (joins := markup.attribute("join") if len(tokens) else {}):
        return glued
    said = np.array([joins.get(tag, "") for tag in tags.tolist()])
    glued, follows = glued.copy(), ~np.isin(tokens, sentences)
    glued[tokens[said == "no"]] = glued[tokens[(said == "no") & follows] - 1] = False
    glued[tokens[np.isin(said, ["right", "both"])]] = glued[tokens[np.isin(said, ["left", "both"]) & follows] - 1] = (
        True
    )
    return glued


def locations(markup: Markup, pieces: Array) -> dict[str, Column]:
    """The page and the line of each token, where the source numbers them."""
    numbers, columns = markup.attribute("n"), {}
    numbered = np.zeros(len(markup), bool)
    numbered[list(numbers)] = True
    for name, elements in [("page", ["pb"]), ("line", ["l", "lb"])]:
        tags = markup.named(elements)
        if (tags & numbered).any():
            labels = Column.of(["", *(numbers.get(tag, "") for tag in np.flatnonzero(tags).tolist())])
            columns[name] = Column(labels.values, labels.codes[tags.cumsum()][pieces])
    return columns
