"""The files in a project's folders that no step reads."""

from presto import notices
from presto.gold.reviews import Reviews
from presto.lexicon import patches, rules
from presto.project import shards, training
from presto.project.rounds import rounds
from presto.project.settings import Settings


def unread(settings: Settings) -> list[str]:
    """What the steps' own ways of finding files say of the others."""
    found: list[str] = []
    with notices.sent_to(found.append):
        shards.find_texts(settings)
        training.gold_files(settings)
        rules.files_of(settings.rules)
        patches.files_of(settings.patches)
        rounds(settings)
    return found + Reviews(settings.annotations).unread()
