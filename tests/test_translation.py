import subprocess
import sys
from pathlib import Path

from babel.messages.pofile import read_po

from presto import glossary, tagset
from presto.translation import catalogue


def test_the_catalogue_has_each_message_of_the_source_and_its_translation(tmp_path):
    extract = ["extract", "-F", "pyproject.toml", "--add-location=file", "-o", tmp_path / "now.pot", "presto"]
    subprocess.run(
        [sys.executable, "-m", "babel.messages.frontend", "-q", *extract], cwd=Path(__file__).parent.parent, check=True
    )
    with (tmp_path / "now.pot").open("rb") as stream:
        now, stored = (
            {each.id: each.locations for each in own if each.id} for own in (read_po(stream), catalogue("fr"))
        )
    assert now == stored
    assert [each.id for each in catalogue("fr") if each.id and (each.fuzzy or not each.string)] == []
    assert list(catalogue("fr").check()) == []


def test_every_tag_and_feature_has_its_names_and_an_example():
    glosses = [glossary.of_tag(tag, name) for name, tags in tagset.TAGS.items() for tag in tags]
    assert all(each.en and each.fr and "[" in each.example for each in [*glosses, *glossary.features().values()])
    assert glossary.named("Verbe", tagset.TAGS["presto"]) == "Vvc"
