"""What a merge gives: the settled tokens, the gold among them, and how the annotators compare."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto import tagset, trees
from presto.columns import Array, Column
from presto.fields import NO_LINK, ROOT, TREE
from presto.formats.token_table import NEEDED, SHOWN, TokenTable
from presto.gold import agreement, conflicts
from presto.gold.checks import Problem
from presto.gold.corrections import Unapplied
from presto.gold.merge import Merge
from presto.gold.votes import HOW
from presto.gold.workbook import write_columns, write_tsv

OUTPUTS = ("merged.tsv", "gold.tsv", "agreement.tsv", "differences.tsv", "problems.tsv", "trees.tsv")


class Results(NamedTuple):
    merge: Merge
    figures: dict[str, list[agreement.Figure]]  # by field, as are `differences`
    differences: dict[str, list[agreement.Difference]]
    problems: list[Problem]


def _as_problem(unapplied: Unapplied) -> Problem:
    path, one, cause = unapplied
    return Problem(str(one.path or path), one.line, "not applied", f"{one.in_words()} for {one.anchor}", cause)


def results_of(merge: Merge) -> Results:
    names, votes = merge.annotators, merge.votes.items()
    figures = {name: list(agreement.figures(each, names)) for name, each in votes}
    return Results(
        merge,
        {name: rows for name, rows in figures.items() if name in NEEDED or any(row.tokens for row in rows)},
        {name: list(agreement.differences(each, merge.settled[name], names, merge.forms)) for name, each in votes},
        [*map(_as_problem, merge.unapplied), *merge.problems],
    )


def _heads(merge: Merge) -> Array:
    """Of each token, if it is settled and in the same sentence; else NO_LINK."""
    heads, links = np.full(len(merge), NO_LINK), merge.column("head")
    for token in np.flatnonzero(links.where(bool)).tolist():
        head = merge.linker.head(merge.division.span(token), links[token])
        if head is not None and len(set(merge.sentences.searchsorted([token, head], "right").tolist())) == 1:
            heads[token] = ROOT if head == token else head
    return heads


def _numbered(merge: Merge) -> Column:
    """The heads as CoNLL-U numbers them."""
    heads, firsts = _heads(merge), merge.sentences[:-1].repeat(np.diff(merge.sentences))
    numbers = np.where(heads == ROOT, 0, heads - firsts + 1).astype(str)
    return Column.of(np.where(heads == NO_LINK, "_", numbers).tolist())


def _columns(merge: Merge) -> dict[str, Column]:
    sizes = np.diff(merge.sentences)
    numbers = Column([str(number + 1) for number in range(len(sizes))], np.arange(len(sizes)).repeat(sizes))
    return {
        "form": merge.forms,
        **{name: merge.column(name) for name in dict.fromkeys([*SHOWN, *merge.votes])},
        **({"head": _numbered(merge)} if "head" in merge.votes else {}),
        "sentence": numbers,
        **merge.columns,
    }


def _changed_sentences(merge: Merge) -> dict[str, Column]:
    """What now starts at a token, where people have split or joined sentences."""
    base, levels, cells = merge.poll.base, merge.division.levels, [""] * len(merge)
    opened = set(base.letters.starts.take(base.sentences).tolist())
    for place, level in levels.items():
        if level != "nothing" and (level == "sentence") != (place in opened):
            cells[merge.division.token_at(place)] = level
    return {"boundary": Column.of(cells)} if any(cells) else {}


def _training_tokens(merge: Merge) -> Array:
    """The tokens of the sentences that are settled from end to end, with tags of the tagset."""
    tags = merge.column("pos")
    known = tags.where(lambda tag: merge.tagset not in tagset.TAGS or tagset.is_tag(tag, merge.tagset))
    in_doubt = merge.disputed | np.roll(merge.disputed & ~merge.held, -1)  # the sentence before may go on
    faults = np.append(0, np.cumsum(~(merge.complete() & known) | in_doubt))
    return np.flatnonzero((np.diff(faults[merge.sentences]) == 0).repeat(np.diff(merge.sentences)))


def gold_of(merge: Merge, path: Path) -> TokenTable:
    """`path` is where it is said to come from. In gold an empty morphology is none, so an unknown one is marked."""
    tokens = _training_tokens(merge)
    columns = {name: each.take(tokens).compact() for name, each in _columns(merge).items() if name not in TREE}
    columns = {name: each for name, each in columns.items() if name in NEEDED or any(each.values)}
    if morphs := columns.get("morph"):
        columns["morph"] = Column([morph or tagset.UNKNOWN for morph in morphs.values], morphs.codes)
    return TokenTable(path, columns, tokens + 1, np.zeros(len(tokens), bool))


def trees_of(merge: Merge, path: Path) -> TokenTable:
    """The sentences whose settled arcs make a whole tree."""
    columns, heads = _columns(merge), _heads(merge)
    is_sound = (heads != NO_LINK) & merge.column("relation").where(bool) & ~merge.disputed
    is_sound &= trees.depths(trees.rooted(heads)) < len(merge)
    sentences = columns["sentence"].codes
    faults, roots = (np.bincount(sentences, each) for each in (~is_sound, heads == ROOT))
    tokens = np.flatnonzero(((faults == 0) & (roots == 1))[sentences])
    kept = {
        name: columns[name].take(tokens).compact() for name in (*NEEDED, *TREE, "sentence", "year") if name in columns
    }
    return TokenTable(path, kept, tokens + 1, np.zeros(len(tokens), bool))


def write(results: Results, folder: Path) -> None:
    merge = results.merge
    merged, gold, figures, differences, problems, parsed = map(folder.joinpath, OUTPUTS)
    how = {f"{name}_settled": Column(HOW, merge.how[name]) for name in merge.votes}
    write_columns(
        merged, {name: each.tolist() for name, each in (_columns(merge) | _changed_sentences(merge) | how).items()}
    )
    write_columns(gold, {name: each.tolist() for name, each in gold_of(merge, gold).columns.items()})
    if "head" in merge.votes:
        write_columns(parsed, {name: each.tolist() for name, each in trees_of(merge, parsed).columns.items()})
    conflicts.write(merge, folder)
    measured = [(name, *row[:3], f"{row.value:.6f}") for name, rows in results.figures.items() for row in rows]
    write_tsv(figures, ["field", *agreement.Figure._fields], measured)
    overruled = [(name, *row) for name, rows in results.differences.items() for row in rows]
    write_tsv(differences, ["field", *agreement.Difference._fields], overruled)
    write_tsv(problems, Problem._fields, results.problems)
