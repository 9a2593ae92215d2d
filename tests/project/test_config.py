from pathlib import Path

import pytest

from presto.errors import InputError
from presto.periods import in_order, period_of
from presto.project import config, launcher
from presto.project.settings import Settings


def load(text, **overrides):
    Path("config.yaml").write_bytes(text.encode())
    return config.load(overrides)


def test_the_template_shows_every_setting_with_its_default(project):
    assert config.load() == Settings()
    text = Path("config.yaml").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"\n{name}:" not in text] == []


def test_init_leaves_a_config_alone(project):
    Path("config.yaml").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        launcher.init(project)
    assert Path("config.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("texts: texts\nexprots: [tsv]", 2, "did you mean exports"),
        ("training:\n  seed: 1\n  tunes: 3", 3, "did you mean tune"),
        ("exports:\n  - tsv\n  - pdf", 3, "not 'pdf'"),
        ("\nversion: 2", 2, "reads version 1"),
        ("tagset: ud\n\ntagset: presto", 3, "already set on line 1"),
        ("training:\n\ttune: 3", 2, "not tabs"),
        ("exports: [tsv\ntagset: ud", 1, "not valid YAML"),
        ("periods:\n  a: [1500, 1600]\n  b: [1600, 1700]", 1, "both hold the year 1600"),
        ("periods:\n  a: [1600, 1500]", 1, "before it starts"),
        ("periods: 0", 1, "number of years"),
        ("training:\n  tune: many", 2, "valid integer"),
        ("\n\ntexts: text", 3, "text does not exist"),
        ("patches: mine", 1, "mine does not exist"),
        ("annotations: results/mine", 1, "each run rewrites"),
        ("model: best", 1, "write `default`"),
        ("reading:\n  skip: [<note>]", 2, "TEI element"),
        ("- texts", 1, "should have lines"),
        ("report: &a {lemmas: [*a]}", 1, "nested"),
    ],
)
def test_a_fault_is_named_with_its_line(project, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        load(text)
    assert (caught.value.path, caught.value.line) == ("config.yaml", line)


def test_settings_as_people_type_them(project):
    typed = "\ufeffexports: VRT, tsv\r\ntagset: UD\r\nmetadata:\r\nperiods:\r\n  1: 1500-1609\r\n"
    settings = load(typed + "report:\r\n  lemmas: [on, y, no]\r\n")
    assert (settings.exports, settings.tagset, settings.metadata) == (("tsv", "vrt"), "ud", None)
    assert (settings.periods, settings.report.lemmas) == ({"1": (1500, 1609)}, ("on", "y", "no"))
    assert Settings.model_validate_json(settings.part(*Settings.model_fields)) == settings


def test_overrides_go_on_top_of_the_file(project):
    assert load("report: {top: 3, years: 9}", report={"top": 5}).report.model_dump(include={"top", "years"}) == {
        "top": 5,
        "years": 9,
    }
    with pytest.raises(InputError, match="--config"):
        load("", batches=0)


def test_periods():
    assert [period_of(year, "centuries") for year in (1500, 1600, 1601, None)] == [
        "16",
        "16",
        "17",
        "undated",
    ]
    assert [period_of(year, 50) for year in (1500, 1550, 1551)] == ["1501-1550", "1501-1550", "1551-1600"]
    own = {"Renaissance": (1500, 1609), "Classical": (1610, 1715)}
    assert in_order([1700, None, 1400, 1609], own) == ["Renaissance", "Classical", "other years", "undated"]
