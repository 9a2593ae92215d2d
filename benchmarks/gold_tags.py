"""Presto tags for the published gold, which has a few that are not CATTEX's."""

from presto import tagset


def presto_tag(tags, lemma):
    """The first, where the corpus leaves a choice. A compound has none, nor has a stray tag an equivalent."""
    tag = next(iter(tags.split()), "")
    return tagset.to_presto(tag, lemma) if tag in tagset.CATTEX else "Xs"
