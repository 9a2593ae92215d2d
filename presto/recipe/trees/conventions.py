"""Brings a treebank to the conventions of ALTS, by the rules of lexicons/tree_conventions.tsv."""

import re
from collections import Counter

from presto.recipe.trees.nodes import Node, Tree
from presto.relations import stem
from presto.resources import LEXICONS, table

_RULES = table(LEXICONS / "tree_conventions.tsv")
_OF_THE_CLAUSE = ("nsubj", "csubj", "cc", "punct", "parataxis", "vocative", "discourse", "dislocated")


def _split(tree: Tree, node: Node) -> None:
    node.token, node.relation = [node.form], "case"
    node.form, article = re.sub(r"\d", "", node.lemma).split(".")
    node.lemma = node.form
    tree.insert(tree.index(node) + 1, Node(article, article, "DET", node.head, "det", node.token))


def _promote(tree: Tree, node: Node) -> None:
    """It takes along what belongs to the whole clause, and what stands beyond it."""
    if (verb := node.head) is None:
        return
    own, verbs = tree.index(node), tree.index(verb)
    for place, other in enumerate(tree):
        is_beyond = place < own < verbs and not other.relation.startswith(("obj", "iobj", "expl"))
        if other.head is verb and (is_beyond or other.relation.startswith(_OF_THE_CLAUSE)):
            other.head = node
    node.head, node.relation, verb.head, verb.relation = verb.head, verb.relation, node, "xcomp"


def reconcile(trees: list[Tree], corpus: str, counts: Counter[str]) -> None:
    """In place. `counts` gets the number of words that each rule changes."""
    for rule in (rule for rule in _RULES if re.fullmatch(rule["corpus"] or ".*", corpus)):
        relation, lemma, upos = (re.compile(rule[name] or ".*").fullmatch for name in ("relation", "lemma", "upos"))
        for tree in trees:
            for node in [each for each in tree if relation(each.relation) and lemma(each.lemma) and upos(each.upos)]:
                counts[rule["id"]] += 1
                match rule["becomes"]:
                    case "contraction":
                        _split(tree, node)
                    case "governor":
                        _promote(tree, node)
                    case "stem":
                        node.relation = stem(node.relation)
                    case other:
                        node.relation = other
