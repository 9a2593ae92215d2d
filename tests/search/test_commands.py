import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from openpyxl import load_workbook

from presto.document import Document, Metadata, Text
from presto.errors import InputError, PrestoError
from presto.formats import parquet
from presto.search import build, from_parquet, open_corpus
from presto.search.inputs import index_files


def write_shard(path, documents):
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as stream:
        parquet.write_many(documents, stream)


@pytest.fixture
def tokens(tmp_path, documents):
    write_shard(tmp_path / "tokens" / "0.parquet", documents[:2])
    write_shard(tmp_path / "tokens" / "1.parquet", documents[2:])
    return tmp_path / "tokens"


@pytest.mark.parametrize("batch", [5, 10**6])
def test_parquet_gives_the_same_index_as_documents(tmp_path, documents, indexed, monkeypatch, batch):
    collection = replace(documents[1], texts=[Text(0, Metadata(year=1500)), Text(12, Metadata(year=1520))])
    everything = [Document.from_analyses([], "presto", "empty"), *documents, collection]
    expected = indexed(everything)
    monkeypatch.setattr(from_parquet, "_BATCH", batch)
    monkeypatch.setattr(build, "_CHUNK", batch)
    write_shard(tmp_path / "all.parquet", everything)
    index_files([tmp_path / "all.parquet"], tmp_path / "index", pytest.fail)
    corpus = open_corpus(tmp_path / "index")
    for query in ("[]", "[] [] within s", '[lemma="le"]'):
        pd.testing.assert_frame_equal(corpus.concordance(query), expected.concordance(query))
    assert list(corpus.texts()["text"][-2:]) == ["songe.xml#1", "songe.xml#2"]
    assert corpus.parts(50).values.tolist() == [["1501-1550", 3, 30], ["1651-1700", 1, 20]]


def test_a_bad_file_is_named_and_the_others_are_indexed(cli, tokens, tmp_path):
    (tokens / "torn.parquet").write_bytes((tokens / "0.parquet").read_bytes()[:500])
    done = cli("index", tokens, "-o", tmp_path / "index", "--jobs", 2, ok=False)
    assert done.returncode == 1
    assert "torn.parquet: not a readable Parquet file" in done.stderr
    assert cli("search", tmp_path / "index", "roi", "--count").stdout == "4\n"


def test_a_sheet_overrides_years_and_adds_columns(cli, tokens, tmp_path):
    (tmp_path / "sheet.csv").write_text("path;year;Camp\nsonge.xml;1720;ligue\nautre.xml;1600;roi\n")
    done = cli("index", tokens, "-o", tmp_path / "index", "--metadata", tmp_path / "sheet.csv")
    assert "sheet.csv:3: no input is named 'autre.xml'" in done.stderr
    assert list(open_corpus(tmp_path / "index").concordance("ville", where="camp=ligue")["year"]) == [1720]


def test_no_folder_of_the_user_is_replaced(tokens, tmp_path, documents):
    index_files([tokens], tmp_path / "index", pytest.fail)
    write_shard(tmp_path / "index" / "mine.parquet", documents)
    write_shard(tmp_path / "ud.parquet", [replace(documents[0], tagset="ud")])
    for inputs, output, cause in [
        ([tokens], tokens, "is inside"),
        ([tmp_path / "index" / "mine.parquet"], tmp_path / "index", "is inside"),
        ([tmp_path / "ud.parquet"], tokens, "0.parquet: was added"),
        ([tokens, tmp_path / "ud.parquet"], tmp_path / "new", "one tagset"),
    ]:
        with pytest.raises(PrestoError, match=cause):
            index_files(inputs, output, pytest.fail)
    assert len(list(tokens.iterdir())) == 2
    assert open_corpus(tmp_path / "index").count("roi") == 4


def test_an_index_is_checked_when_opened(corpus, tmp_path):
    with pytest.raises(InputError, match="not an index"):
        open_corpus(tmp_path)
    copy = shutil.copytree(corpus.index.path, tmp_path / "copy")
    (copy / "postings.bin").write_bytes((copy / "postings.bin").read_bytes()[:-4])
    with pytest.raises(InputError, match="damaged"):
        open_corpus(copy)
    (copy / "presto-index.json").write_text(json.dumps({"version": 99}))
    with pytest.raises(InputError, match="version 99"):
        open_corpus(copy)


def test_counting_does_not_load_pandas(corpus):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "presto",
        "search",
        corpus.index.path,
        '"r.*"',
        "--count",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "4\n"
    assert "pyarrow" in done.stderr
    assert "pandas" not in done.stderr


def test_from_a_line_to_its_passage(cli, corpus):
    line = cli("search", corpus.index.path, "l'homme", "--context", 2).stdout
    assert line.split() == ["L’homme", "ne", "vint", "Le", "Songe,", "1540,", "p.", "4", "@32"]
    assert "\n[Ce roy est feint.]\n" in cli("passage", corpus.index.path, 32).stdout


def test_specificity_as_tsv_and_as_a_plot(cli, corpus, tmp_path):
    arguments = ["--by", "century", "--format", "tsv", "--lemma", "dans", "--plot", tmp_path / "dans.svg"]
    done = cli("specificity", corpus.index.path, *arguments)
    # Of 35 tokens 20 are of the 17th century: both dans fall there 20 * 19 times in 35 * 34.
    assert done.stdout == "lemma\tpart\tfrequency\tscore\ndans\t16\t0\t-0.49576\ndans\t17\t2\t0.49576\n"
    assert "Notes and foreign passages are left out." in done.stderr
    assert ">dans<" in (tmp_path / "dans.svg").read_text()


def test_periods_stand_side_by_side(cli, corpus):
    table = cli("collocates", corpus.index.path, "la", "--by", "century", "--left", 1, "--right", 0).stdout
    assert [line.split()[::2] for line in table.splitlines()[1:]] == [["en", "dans"]]
    rows = cli("spellings", corpus.index.path, "roi", "--by", "century").stdout.splitlines()
    assert [row.split() for row in rows[1:3]] == [["roi", "roy", "1", "0"], ["roi", "roi", "0", "1"]]


def test_frequencies_as_tsv_as_a_list_and_as_a_plot(cli, corpus, tmp_path):
    path, plot = corpus.index.path, tmp_path / "share.svg"
    done = cli("frequency", path, "dans", "--against", "en", "--by", "century", "--format", "tsv", "--plot", plot)
    rows = [line.split("\t") for line in done.stdout.splitlines()]
    assert rows[0][:7] == ["query", "part", "frequency", "tokens", "per_million", "against", "share"]
    assert [row[1:4] + row[5:7] for row in rows[1:]] == [
        ["16", "0", "15", "2", "0.00000"],
        ["17", "2", "20", "0", "1.00000"],
    ]
    assert "fewer than 10 matches" in plot.read_text()
    assert cli("frequency", path, '@[] "ville"', "--list", "form").stdout.split()[7::7] == ["en", "la"]


def test_a_subcorpus_is_named_and_a_collocate_marked(cli, corpus):
    path = corpus.index.path
    assert "year<1600" in cli("subcorpus", path, "old", "--where", "year<1600").stdout
    assert "Roy  *eſtoit* en" in cli("search", path, "roi", "--near", "être", "--where", "subcorpus=old").stdout
    assert "No subcorpus" in cli("subcorpus", path, "old", "--remove").stderr


def test_a_workbook_keeps_text_as_text(cli, corpus, tmp_path):
    cli("search", corpus.index.path, '"=.*"', "-o", tmp_path / "lines.xlsx")
    header, row = load_workbook(tmp_path / "lines.xlsx")["results"].rows
    cell = dict(zip((cell.value for cell in header), row, strict=True))["match"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_raw_and_tagged_tei_give_the_same_lines(cli, tmp_path):
    (tmp_path / "raw.xml").write_text(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><profileDesc><creation><date>1560</date>'
        '</creation></profileDesc></teiHeader><text><body><p><pb n="7"/>Le roy estoit dans la ville.'
        "<note>Ce roy est mort.</note></p></body></text></TEI>"
    )
    cli("tag", tmp_path / "raw.xml", "-o", tmp_path / "tagged")
    tagged = tmp_path / "tagged" / "raw.xml"
    tagged.write_text(tagged.read_text("utf-8").replace('lemma="ville"', 'lemma="cité"'), "utf-8")
    for source, corrections in [(tmp_path / "raw.xml", 0), (tagged, 1)]:
        cli("index", source, "-o", tmp_path / "index")
        corpus = open_corpus(tmp_path / "index")
        lines = corpus.concordance("roi")[["match", "year", "page", "mark"]]
        assert lines.values.tolist() == [["roy", 1560, "7", ""], ["roy", 1560, "7", "note"]]
        assert corpus.count('[lemma="cité"]') == corrections
