from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from presto import tagset
from presto.document import Document, Metadata, Text
from presto.errors import InputError
from presto.fields import Analysis
from presto.formats.tables import read_table
from presto.gold import disambiguation, projection, sampling
from presto.settings import SampleSettings

DIGITS = str.maketrans("0123456789", "abcdefghij")


def dated(tagged, name, year, genre="", size=200):
    doc = tagged([[(f"{name}{n}-{at}".translate(DIGITS), "x", "Nc") for at in range(10)] for n in range(size)])
    doc.fill("confidence", np.ones(len(doc), np.float32))
    return name, replace(doc, texts=[Text(0, Metadata(year=year, genre=genre))])


def at_random(tokens, seed=0):
    return SampleSettings(tokens=tokens, strategy="random", seed=seed)


def test_periods_get_equal_shares_and_genres_share_their_period(tagged):
    texts = [
        dated(tagged, "a", 1550, "conte"),
        dated(tagged, "b", 1600, "lettre", 900),
        dated(tagged, "c", 1601),
    ]
    table = sampling.table(sampling.sample(texts, at_random(400)))
    assert Counter(table["text"]) == {"a": 100, "b": 100, "c": 200}
    assert table == sampling.table(sampling.sample(reversed(texts), at_random(400)))
    assert table != sampling.table(sampling.sample(texts, at_random(400, seed=1)))


def test_uncertain_sampling_takes_the_least_sure_passage_not_yet_done(tagged):
    name, doc = dated(tagged, "a", 1550)
    confidence = doc.confidence.copy()
    confidence[[510, 1210]] = 0.2, 0.6
    doc.fill("confidence", confidence)
    (first,) = sampling.sample([(name, doc)], SampleSettings(tokens=50))
    (second,) = sampling.sample([(name, doc)], SampleSettings(tokens=50), done=[sampling.table([first])["form"]])
    assert (first.start, second.start) == (500, 1200)


def test_only_running_text_is_sampled(pipeline, tmp_path):
    verse = "Et il leur dit quil viendroit{} le soir.<note>Voyez la glose des anciens docteurs.</note> Rom. 7. 9."
    (tmp_path / "a.xml").write_text(
        f"<TEI><text>{''.join(f'<p>{verse.format(" " + "a" * n)}</p>' for n in range(9))}</text></TEI>"
    )
    table = sampling.table(sampling.sample([("a", pipeline.tag_file(tmp_path / "a.xml"))], SampleSettings(passage=30)))
    assert set(table["form"]) >= {"viendroit", "soir"}
    assert set(table["form"]).isdisjoint({"glose", "7", "Rom.", "Rom"})
    assert set(table["read_as"]) == {"", "qu'"}


def test_a_text_that_stands_twice_in_the_corpus_is_sampled_once(tagged):
    _, doc = dated(tagged, "a", 1550, size=10)
    assert sum(passage.size for passage in sampling.sample([("a", doc), ("copy", doc)], at_random(1000))) == 100


@pytest.mark.parametrize(
    ("cattex", "morph", "full"),
    [
        ("NOMcom", "NOMB.=p|GENRE=f", "NCFP000"),
        ("VERcjg", "MODE=ind|TEMPS=pst|PERS.=2|NOMB.=s", "VMIP2S0"),
        ("VERppe", "NOMB.=p|GENRE=m", "VMP00PM"),
        ("ADJqua", "NOMB.=p", "AQ0CP0"),
    ],
)
def test_full_tags(cattex, morph, full):
    assert projection.full_tag(cattex, morph, "remarque") == full


@pytest.mark.parametrize(
    ("target", "expected"),
    [("presto", tagset.to_presto), ("ud", tagset.to_ud), ("cattex", lambda tag, _: tag)],
)
def test_simplifying_agrees_with_the_tagger(target, expected):
    pairs = [
        (lemma, tag) for tag in tagset.CATTEX for lemma in ("mot", "être", "avoir", "on", "quel", "pas", "-", ":", "|")
    ]
    cells = [f"{lemma}:{projection.full_tag(tag, '', lemma)}" for lemma, tag in pairs]
    found = projection.simplify({"form": cells, "analyses": cells, "universal": [""] * len(cells)}, target)
    assert found["candidates"] == [f"{lemma}:{expected(tag, lemma)}" for lemma, tag in pairs]


def test_the_table_can_be_edited_and_a_gap_in_it_is_named(tmp_path):
    (tmp_path / "tags.tsv").write_text("full\tpresto\nVM*\tV\n")
    columns = {"form": ["a"], "analyses": ["a:VMIP2S0 | a:VMP00PM"], "universal": ["VERB | VERB"]}
    assert projection.simplify(columns, "presto", tmp_path / "tags.tsv")["candidates"] == ["a:V"]
    with pytest.raises(InputError, match="no row matches the full tag RG"):
        projection.simplify(columns | {"analyses": ["a:RG"]}, "presto", tmp_path / "tags.tsv")


class KnowsModernSpelling:
    def __init__(self, pipeline):
        self.alternatives = pipeline.alternatives

    def tag_tokens(self, sentences):
        known = {"tu": ("PRON", ""), "remarques": ("VERB", "VerbForm=Fin"), "était": ("AUX", "VerbForm=Fin")}
        rows = [[Analysis(form, form, *known[form.lower()]) for form in forms] for forms in sentences]
        return Document.from_analyses(rows, "ud")


def test_the_modern_model_reads_modern_forms_and_picks_a_candidate(pipeline):
    columns = projection.project({"form": ["Tu", "remarques", "estoit"], "sentence": ["1"] * 3}, pipeline)
    assert {"remarque:NCFP000", "remarquer:VMIP2S0"} <= set(projection.items(columns["analyses"][1]))
    columns = projection.simplify(columns, "presto")
    columns = disambiguation.by_modern_model(columns, KnowsModernSpelling(pipeline), "presto")
    assert (columns["lemma"][1:], columns["pos"]) == (["remarquer", "être"], ["Pp", "Vvc", "Vuc"])
    assert (columns["morph"][2], columns["norm"][2]) == ("MODE=ind|TEMPS=ipf|PERS.=3|NOMB.=s", "était")
    projected, simplified, left = (stage.analyses_per_token for stage in disambiguation.ambiguity(columns))
    assert projected > simplified > left


TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>Pastiche</title></titleStmt>
<publicationStmt><p/></publicationStmt><sourceDesc><p/></sourceDesc></fileDesc></teiHeader><text><body>
<p>Le meusnier estoit assis devant sa porte.
Il regardoit passer les gens du roy, qui alloient à la chasse.</p>
<p>Sa femme luy apporta du pain &amp; du vin. Ils disnerent ensemble sous le grand orme du village.</p>
</body></text></TEI>"""


def test_from_a_text_to_sheets_and_back_into_the_edited_text(cli, tmp_path):
    def run(line, ok=True):
        return cli(*line.split(), cwd=tmp_path, ok=ok)

    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/conte.xml").write_text(TEI, "utf-8")
    run("gold sample texts -o 1.tsv --strategy uncertain")
    run("gold project 1.tsv -o 2.tsv")
    run("gold simplify 2.tsv -o 3.tsv")
    assert "simplified\t" in run("gold disambiguate 3.tsv -o 4.tsv").stdout
    run("gold sheets 4.tsv -o round -a anne -a luc --format tsv")
    for path in (tmp_path / "round").iterdir():
        rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        rows = [[*row[:3], "Orme", "Np", *row[5:]] if row[1] == "orme" else row for row in rows]
        path.write_text("\n".join(map("\t".join, [rows[0], *sorted(rows[1:])])), "utf-8")
    assert "someone's work" in run("gold sheets 4.tsv -o round -a anne --format tsv", ok=False).stderr
    assert "anne.tsv: exists, and presto has no record" in run("gold simplify 2.tsv -o round/anne.tsv", ok=False).stderr
    run("merge round -o merged")
    size = len(read_table(tmp_path / "merged/gold.tsv", ["form"]))
    assert f"merged\tstarting model\t{size}\t{1 - 1 / size:.4f}" in run("gold rounds merged -o rounds.html").stdout

    edited = TEI.replace("<body>", "<body><head>Du grand orme</head>").replace("meusnier", "berger")
    (tmp_path / "texts/conte.xml").write_text(edited, "utf-8")
    done = run("gold correct texts --merged merged/merged.tsv -o out")
    assert "[meusnier]" in done.stderr
    result = (tmp_path / "out/conte.xml").read_text("utf-8")
    assert result.count('lemma="Orme"') == 1
    assert result.index('lemma="Orme"') > result.index("ensemble")
    assert run("strip out/conte.xml").stdout.strip().endswith(edited)
    run("tag texts -o tagged")
    run("gold correct tagged --merged merged/merged.tsv -o again")
    assert (tmp_path / "again/conte.xml").read_text("utf-8") == result
