"""A sentence as words that point to their heads, which rules can move about, and the CoNLL-U that it ends as."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from presto.formats.conllu_reader import DEPREL, FORM, HEAD, LEMMA, UPOS, sentence_lines


@dataclass(eq=False)
class Node:
    form: str
    lemma: str = "_"
    upos: str = "_"
    head: Node | None = None
    relation: str = "_"  # without a head, `root` or not known
    token: list[str] | None = None  # the words of a contraction share one list, which holds its form


Tree = list[Node]


def read(paths: Iterable[Path]) -> Iterator[Tree]:
    for _, tokens in (sentence for path in paths for sentence in sentence_lines(path)):
        tree, heads = Tree(), []
        for _, cells, words in tokens:
            token = [cells[FORM]] if len(words) > 1 else None
            for word in words:
                lemma = word[LEMMA].rstrip("0123456789") or word[LEMMA]
                tree.append(Node(word[FORM], lemma, word[UPOS], None, word[DEPREL], token))
                heads.append(int(word[HEAD]))
        for node, head in zip(tree, heads, strict=True):
            node.head = tree[head - 1] if head else None
        yield tree


def as_conllu(tree: Tree) -> str:
    numbers, lines = {node: number for number, node in enumerate(tree, 1)}, []
    for _, group in groupby(tree, lambda node: id(node.token or node)):
        first, *others = words = list(group)
        if first.token and others:
            lines.append(f"{numbers[first]}-{numbers[words[-1]]}\t{first.token[0]}" + "\t_" * 8)
        for node in words:
            head = numbers[node.head] if node.head else 0 if node.relation == "root" else "_"
            lines.append(
                f"{numbers[node]}\t{node.form}\t{node.lemma}\t{node.upos}\t_\t_\t{head}\t{node.relation}\t_\t_"
            )
    return "\n".join(lines) + "\n\n"
