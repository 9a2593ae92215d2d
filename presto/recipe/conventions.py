"""Brings the training corpora to the benchmark's conventions, and counts what that changes."""

import re
from collections import Counter
from functools import cache

from presto import resources
from presto.document import Document
from presto.fields import Analysis
from presto.recipe.lefff import LIGATURE
from presto.tagging.division.parts import MUST, by_spelling
from presto.tokenizer import forms_in, is_word


@cache
def modern_lemmas() -> dict[str, str]:
    return {row["lemma"]: row["modern"] for row in resources.table(resources.LEXICONS / "lemmas.tsv")}


def modern_lemma(lemma: str) -> str:
    """With the ligature and the apostrophe that the lexicon has."""
    lemma = lemma.replace("’", "'")
    return modern_lemmas().get(lemma) or LIGATURE.sub("œ", lemma)


def reconcile(document: Document, corpus: str, counts: Counter[str]) -> Document:
    """The document after lexicons/conventions.tsv. A tag may become several, separated by spaces."""
    rules = [
        rule for rule in resources.table(resources.LEXICONS / "conventions.tsv") if corpus in rule["corpora"].split()
    ]
    tokens = Counter(document)

    def reconciled(original: Analysis) -> Analysis:
        row = original
        for rule in rules:
            seen = {"form": row.form.lower(), "lemma": row.lemma, "pos": row.pos}
            if all(not rule[name] or re.fullmatch(rule[name], value) for name, value in seen.items()):
                special = {"": row.lemma, "=": row.form, "?": "", "lower": row.lemma.lower()}
                lemma = special.get(rule["new_lemma"], rule["new_lemma"])
                changed = row._replace(lemma=lemma, pos=rule["new_pos"] or row.pos)
                counts[rule["id"]] += tokens[original] * (changed != row)
                row = changed
        return row

    return document.with_each(reconciled)


def rejoin(sentence: list[Analysis], counts: Counter[str]) -> list[Analysis]:
    """Tokenises `devra - t - on` and `beau - pere` as we do. A compound is left without a tag or lemma."""
    result: list[Analysis] = []
    start = 0
    while start < len(sentence):
        end = start + 1
        while end + 1 < len(sentence) and sentence[end].form == "-":
            if not (is_word(sentence[end - 1].form) and is_word(sentence[end + 1].form)):
                break
            end += 2
        if end == start + 1:
            result.append(sentence[start])
        else:
            counts["hyphens"] += 1
            parts, used = sentence[start:end:2], 0
            for form in forms_in("-".join(part.form for part in parts)):
                used += len(form.strip("-").split("-"))
                last = parts[min(used, len(parts)) - 1]
                if used == 2 and by_spelling(form) == MUST:
                    result += parts
                elif form.startswith("-") or "-" not in form:
                    result.append(last._replace(form=form))
                else:
                    result.append(Analysis(form, "", ""))
        start = end
    return result
