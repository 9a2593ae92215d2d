"""A sentence's tree as a picture: SVG, or LaTeX for the package tikz-dependency. Sentences count from 0."""

import re
from typing import NamedTuple

import numpy as np

from presto.document import Document
from presto.errors import PrestoError
from presto.fields import NO_LINK
from presto.formats.lines import one_line, xml_text

_STEP, _MARGIN = 24, 14  # pixels between levels of arcs, and around words
_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "&": r"{\char38}"}


class Drawn(NamedTuple):
    forms: list[str]
    tags: list[str]
    relations: list[str]
    heads: dict[int, int]  # a root is its own
    levels: dict[int, int]  # an arc passes over those that it spans

    @classmethod
    def of(cls, forms: list[str], tags: list[str], relations: list[str], heads: dict[int, int]) -> Drawn:
        heights, levels = np.zeros(len(forms), int), {}
        for token, head in sorted(heads.items(), key=lambda arc: abs(arc[0] - arc[1]) or len(forms)):
            span = slice(min(token, head), max(token, head)) if token != head else slice(max(token - 1, 0), token + 1)
            levels[token] = int(heights[span].max()) + 1
            heights[span] = levels[token]
        return cls(forms, tags, relations, heads, levels)


def _tree(doc: Document, sentence: int) -> Drawn:
    if "head" not in doc.fields:
        raise PrestoError("the document has no trees: load the pipeline with parse=True")
    part = doc.take(slice(*doc.sentences[sentence : sentence + 2].tolist()))
    links = enumerate(part.linked_tokens("head").tolist())
    heads = {token: token if head < 0 else head for token, head in links if head != NO_LINK}
    forms, tags, relations = (part.column(name).tolist() for name in ("form", "pos", "relation"))
    return Drawn.of(forms, tags, relations, heads)


def svg(doc: Document, sentence: int) -> str:
    return picture(_tree(doc, sentence))


def picture(tree: Drawn, marked: range = range(0)) -> str:
    """Each word and each arc is a group with the number of its token in the sentence, as `data-token`."""
    forms, tags, relations, heads, levels = tree
    widths = np.array([max(9.5 * len(form), 7.5 * len(tag)) + _MARGIN for form, tag in zip(forms, tags, strict=True)])
    middles = widths.cumsum() - widths / 2 + _MARGIN
    for token, head in sorted(heads.items(), key=max):
        left, right = sorted((token, head))
        middles[right:] += max(6.5 * len(relations[token]) + 30 - (middles[right] - middles[left]), 0) * (left < right)
    base, parts = _STEP * max(levels.values(), default=0) + _MARGIN, []
    for token, head in heads.items():
        end, top, side = middles[token], base - _STEP * levels[token], np.sign(token - head)
        start = middles[head] + side * max(12 - 2 * levels[token], 4)
        rise = f"M{start:.0f} {base}V{top + 6}q0 -6 {6 * side} -6H{end - 6 * side:.0f}q{6 * side} 0 {6 * side} 6"
        # A label stands near its word, so that it is in sight however long the arc.
        label = end - side * min(abs(end - start) / 2, 60)
        path = f"{rise if side else f'M{end:.0f} {top}'}V{base}m-3 -6l3 6l3 -6"
        parts.append(
            f'<g class="arc" data-token="{token}"><path d="{path}"'
            f' fill="none" stroke="currentColor"/><text x="{label:.0f}" y="{top - 3}" font-size="11">'
            f"{xml_text(relations[token])}</text></g>"
        )
    for token, (form, tag, width, middle) in enumerate(zip(forms, tags, widths, middles, strict=True)):
        parts.append(
            f'<g class="word{" marked" * (token in marked)}" data-token="{token}"'
            f' transform="translate({middle:.0f} {base})">'
            f'<rect x="{2 - width / 2:.0f}" y="2" width="{width - 4:.0f}" height="40" rx="5" fill="none"/>'
            f'<text y="21" font-size="18" font-family="serif">{xml_text(form)}</text>'
            f'<text y="36" font-size="11">{xml_text(tag)}</text></g>'
        )
    size = f'width="{middles[-1] + widths[-1] / 2 + _MARGIN:.0f}" height="{base + 46}"'
    style = 'font-family="sans-serif" text-anchor="middle" fill="currentColor"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', *parts, "</svg>\n"])


def _tex(text: str) -> str:
    """In braces, so that a bracket or a bar is never read as an option of its cell."""
    return "{" + re.sub(r"[\\~^&#$%_{}]", lambda found: _TEX.get(found[0], f"\\{found[0]}"), one_line(text)) + "}"


def latex(doc: Document, sentence: int) -> str:
    forms, tags, relations, heads, levels = _tree(doc, sentence)
    lines = [r"\begin{dependency}", r"\begin{deptext}[column sep=1em]"]
    lines += [*(r" \& ".join(map(_tex, row)) + r" \\" for row in (forms, tags)), r"\end{deptext}"]
    for token, head in heads.items():
        command, ends = (r"\deproot", [token]) if head == token else (r"\depedge", [head, token])
        words = "".join(f"{{{end + 1}}}" for end in ends)
        lines.append(f"{command}[edge height={3 * levels[token]}ex]{words}{_tex(relations[token])}")
    return "\n".join([*lines, r"\end{dependency}", ""])
