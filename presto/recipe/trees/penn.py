"""The phrase structure of MCVF and PPCHF as dependencies, by lexicons/penn_trees.tsv. Punctuation gets no head."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from presto.recipe.penn import bracketed, is_text, spelt
from presto.recipe.trees.nodes import Node, Tree
from presto.resources import LEXICONS, table

_ROWS = table(LEXICONS / "penn_trees.tsv")
_INDEX = re.compile(r"[-=](\d+)")
_VERB = re.compile(r"(V|MD|A|E)(J|X|G|PP)")
_NOT_A_COPULA = re.compile(r"(?i)dev|s[ea][mn]bl|dem[eo]|rest|(ap+)?par")
_LONGEST = 70  # words: past this, a clause starts a new sentence


@dataclass(eq=False)
class Phrase:
    label: str
    index: str = ""  # by which a trace calls it
    text: str = ""
    children: list[Phrase] = field(default_factory=list)
    word: Node | None = None

    def walk(self) -> Iterator[Phrase]:
        yield self
        for child in self.children:
            yield from child.walk()


def _parsed(text: str) -> Phrase:
    stack = [Phrase("")]
    for label, word in re.findall(r"\(([^\s()]*)(?: ([^\s()]+))?|\)", text.replace(")", " )").replace("( (", "(TOP (")):
        if label:
            index = re.search(r"-(\d+)", label)
            stack[-1].children.append(Phrase(_INDEX.sub("", label), index[1] if index else "", word))
            stack.append(stack[-1].children[-1])
        elif len(stack) > 1:
            stack.pop()
    return stack[0]


def _words(top: Phrase) -> Tree:
    """Gives the leaves their words. `a@ @u` is a contraction, and `le@ @dit` or the article `d@ @es` one word."""
    tree, open_labels = Tree(), list[str]()
    for leaf in (each for each in top.walk() if each.text and is_text(each.label, each.text)):
        form, before = spelt(re.sub("#$", "'", leaf.text)), open_labels[-1:]
        if not form:
            continue
        if [*before, leaf.label] in (["D", "VPP"], ["DZ", "VPP"], ["DF", "DF"]):
            tree[-1].form += form
            if token := tree[-1].token:
                token[0] += form
        else:
            leaf.word = Node(form)
            if before in (["P"], ["DAT"], ["DF"]) and leaf.label in ("D", "WPRO", "WD") and not tree[-1].token:
                leaf.word.token = tree[-1].token = [tree[-1].form + form]
            tree.append(leaf.word)
        open_labels = [leaf.label] if leaf.text.endswith("@") else []
    return tree


def _follow_traces(top: Phrase) -> None:
    """A phrase that has moved goes back to where its trace is, and takes its function."""
    moved = {child.index: (parent, child) for parent in top.walk() for child in parent.children if child.index}
    for trace in list(top.walk()):
        called = re.fullmatch(r"\*(?:T|ICH)\*-(\d+)", trace.text)
        if called and called[1] in moved and trace not in moved[called[1]][1].walk():
            parent, phrase = moved.pop(called[1])
            parent.children.remove(phrase)
            trace.children = [phrase]


def _coordinated(children: list[Phrase]) -> list[Phrase]:
    """Words that are coordinated side by side become a phrase with the label of the first."""
    kept: list[Phrase] = []
    for child in children:
        if child.word and len(kept) > 1 and kept[-1].label == "CONJO" and kept[-2].label[:2] == child.label[:2]:
            second, first = Phrase("CONJP", children=[kept.pop(), child]), kept.pop()
            child = Phrase(first.label, text=first.text, children=[first, second])
        kept.append(child)
    return kept


def _tidy(phrase: Phrase) -> None:
    """Leaves what has words other than punctuation, in the shape that the table expects."""
    children = []
    for child in phrase.children:
        _tidy(child)
        if child.label.startswith(("IP-SMC", "IP-INF")) and len(child.children) > 1:
            for subject in [each for each in child.children if each.label.startswith("NP-SBJ")][:1]:
                child.children.remove(subject)
                children.append(Phrase("NP-ACC", children=[subject]))
        if child.children or (child.word and not child.label.startswith("PON")):
            children.append(child)
    phrase.children = children = _coordinated(children)
    labels = " ".join(child.label for child in children)
    if phrase.label == "PP" and re.search(r"\b(IP|CP|PP-CLAUSE)", labels):
        phrase.label = "PP-CLAUSE"
    elif labels == "PROIMP":
        phrase.label = "NP-SBJ-IMP"
    verbs = [child for child in children if child.label[:1] == "V" and _VERB.fullmatch(child.label)]
    if verbs and "-PRD" in labels and not _NOT_A_COPULA.match(verbs[-1].text):
        verbs[-1].label = "COP"


@cache
def _row(step: str, phrase: str, child: str) -> int:
    rows = (at for at, row in enumerate(_ROWS) if row["step"] == step and re.fullmatch(row["phrase"], phrase))
    return next(at for at in rows if re.fullmatch(_ROWS[at]["child"], child))


def _head(phrase: Phrase) -> Node:
    """Attaches the heads of its other children to it."""
    if phrase.word:
        return phrase.word
    # Of several adverbs, the last is the one that the others modify.
    order = phrase.children[:: -1 if phrase.label.startswith(("ADV", "Q")) else 1]
    chosen = min(order, key=lambda child: (child.label == "CONJP", _row("head", phrase.label, child.label)))
    head = _head(chosen)
    for child in phrase.children:
        if child is not chosen:
            node = _head(child)
            node.head, node.relation = head, _ROWS[_row("relation", phrase.label, child.label)]["relation"]
    return head


def trees(paths: Sequence[Path]) -> Iterator[Tree]:
    """The corpora have a tree for each main clause. Those of one sentence are joined."""
    sentence, root = Tree(), None
    for text in bracketed(paths):
        top = _parsed(text)
        sentence += (words := _words(top))
        _follow_traces(top)
        _tidy(top)
        if top.children:
            head = _head(top)
            head.head, head.relation = root, "root" if root is None else "conj" if words[0].relation == "cc" else "_"
            root = root or head
        if root and (sentence[-1].form in ".?!" or "EOS" in text or len(sentence) > _LONGEST):
            yield sentence
            sentence, root = Tree(), None
