"""Labels, structures and trees against naive scans; and against CQP itself, where its programs are on the PATH."""

import shutil
import subprocess
from collections import Counter
from itertools import groupby

import pytest

from presto.errors import PrestoError
from presto.search import matching
from presto.search.subcorpus import select


def found(corpus, query, where=()):
    matches = matching.find(select(corpus.index, where, notes=True, foreign=True), query)
    targets = [-1] * len(matches.starts) if matches.targets is None else matches.targets.tolist()
    return list(zip(matches.starts.tolist(), matches.ends.tolist(), targets, strict=True))


def children(tokens, token):
    return [each for each in tokens if each["head"] == token["at"]]


def head(tokens, token):
    return tokens[token["head"]] if token and token["head"] is not None else {}


def is_subject(token):
    return token["relation"].startswith("nsubj")


OF_A_TOKEN = {
    'origin="guess"': lambda _, t: t["origin"] == "guess",
    "confidence < 0.5": lambda _, t: t["confidence"] < 0.5,
    'confidence >= .5 & pos="Nc"': lambda _, t: t["confidence"] >= 0.5 and t["pos"] == "Nc",
    'morph="_"': lambda _, t: not t["morph"],
    'morph contains "NOMB.=s"': lambda _, t: "NOMB.=s" in t["morph"].split("|"),
    'speaker="lise"%c': lambda _, t: t["speaker"] == "Lise",
    'layout="verse" | pos="S"': lambda _, t: "l" in t["in"] or t["pos"] == "S",
    "text_year > 1600": lambda _, t: t["year"] > 1600,
    "form = lemma": lambda _, t: t["form"] == t["lemma"],
    'relation="nsubj"': lambda _, t: is_subject(t),
    'relation="nsubj:pass"': lambda _, t: t["relation"] == "nsubj:pass",
    'relation="nsubj" & head.lemma="b"': lambda all, t: is_subject(t) and head(all, t).get("lemma") == "b",
    'head.head.pos!="Nc"': lambda all, t: head(all, head(all, t)).get("pos", "Nc") != "Nc",
    "head.lemma = lemma": lambda all, t: head(all, t).get("lemma") == t["lemma"],
    'lemma="b" & !child(relation="nsubj")': lambda all, t: (
        t["lemma"] == "b" and not any(map(is_subject, children(all, t)))
    ),
    'child(pos="Nc" & child(relation="det"))': lambda all, t: any(
        c["pos"] == "Nc" and any(g["relation"] == "det" for g in children(all, c)) for c in children(all, t)
    ),
    'head(pos="Nc" & child(pos="S"))': lambda all, t: (
        head(all, t).get("pos") == "Nc" and any(c["pos"] == "S" for c in children(all, head(all, t)))
    ),
}


@pytest.mark.parametrize("condition", OF_A_TOKEN)
def test_a_condition_agrees_with_a_scan(drama, condition):
    corpus, tokens = drama
    meets = [OF_A_TOKEN[condition](tokens, token) for token in tokens]
    assert 0 < sum(meets) < len(tokens)
    assert [start for start, *_ in found(corpus, f"[{condition}]")] == [at for at, each in enumerate(meets) if each]
    expected = shortest(tokens, lambda span: len(span) in (2, 3) and span[0]["lemma"] == "a" and meets[span[-1]["at"]])
    assert [match[:2] for match in found(corpus, f'[lemma="a"] []? [{condition}]')] == expected


def shortest(tokens, fits):
    """CQP's strategy: the shortest from each token, and of those that end together, the first."""
    ends = {}
    for start, first in enumerate(tokens):
        stops = [
            end
            for end in range(start + 1, min(start + 99, len(tokens) + 1))
            if inside("text", [first, tokens[end - 1]])
        ]
        if end := next((end for end in stops if fits(tokens[start:end])), None):
            ends.setdefault(end, start)
    return sorted((start, end) for end, start in ends.items())


def inside(name, span):
    return name in span[0]["in"] and all(each["in"].get(name) == span[0]["in"][name] for each in span)


def gapped(span):
    return len(span) > 1 and span[0]["pos"] == "Da" and span[-1]["pos"] == "Nc"


GAPPED = '[pos="Da"] []* [pos="Nc"]'
OF_A_SPAN = {
    **{
        f"{GAPPED} within {name}": lambda span, name=name: gapped(span) and inside(name, span)
        for name in ("s", "l", "p", "sp", "stage", "head")
    },
    f"{GAPPED} within 3": lambda span: gapped(span) and len(span) <= 4,
    'a:[] "a" b:[] :: a.lemma = b.lemma': lambda s: (
        len(s) == 3 and s[1]["form"] == "a" and s[0]["lemma"] == s[2]["lemma"]
    ),
    'a:[pos="Nc"] []{0,3} [form = a.form]': lambda s: (
        1 < len(s) < 6 and s[0]["pos"] == "Nc" and s[0]["form"] == s[-1]["form"]
    ),
    'a:[pos="Da"] []* b:[pos="Nc"] :: distance(a, b) > 2 within s': lambda s: (
        gapped(s) and len(s) > 3 and inside("s", s)
    ),
    'a:[] []* b:[] :: a.head = b & a.relation="obj" within s': lambda s: (
        s[0]["head"] == s[-1]["at"] and s[0]["relation"] == "obj"
    ),
    '[pos="S"] [] :: match.text_year = "1565"': lambda s: len(s) == 2 and s[0]["pos"] == "S" and s[0]["year"] == 1565,
}


@pytest.mark.parametrize("query", OF_A_SPAN)
@pytest.mark.parametrize("named", [0, 1])
def test_a_pattern_agrees_with_a_scan(drama, query, named, monkeypatch):
    monkeypatch.setattr("presto.search.gaps._MOST_NAMED", named)
    corpus, tokens = drama
    expected = shortest(tokens, OF_A_SPAN[query])
    assert expected
    assert [match[:2] for match in found(corpus, query)] == expected


def regions(tokens, name):
    runs = (list(run) for key, run in groupby(tokens, lambda token: token["in"].get(name)) if key)
    return [(run[0]["at"], run[-1]["at"] + 1) for run in runs]


@pytest.mark.parametrize("name", ["s", "l", "sp", "head"])
def test_regions_their_edges_and_what_they_contain(drama, name):
    corpus, tokens = drama
    every, spans = regions(tokens, name), lambda query: [match[:2] for match in found(corpus, query)]
    holding = [(a, b) for a, b in every if any(token["pos"] == "Np" for token in tokens[a:b])]
    assert spans(f"<{name}/>") == spans(f"<{name}> []+ </{name}>") == every
    assert spans(f"<{name}> []") == [(a, a + 1) for a, _ in every]
    assert spans(f"[] </{name}>") == [(b - 1, b) for _, b in every]
    assert spans(f'<{name}/> containing [pos="Np"]') == holding
    assert spans(f'<{name}/> !containing [pos="Np"]') == [each for each in every if each not in holding]
    assert spans(f'[] within <{name}/> containing [pos="Np"]') == [
        (t["at"], t["at"] + 1) for t in tokens if name in t["in"] and t["pos"] == "Np"
    ]


def test_a_target_is_listed(drama):
    corpus, tokens = drama
    query = '[pos="Da"] []{0,2} @[pos="Nc"] []'
    matches = found(corpus, query)
    assert [target for _, _, target in matches] == [end - 2 for _, end, _ in matches] != []
    listed = corpus.frequency_list(query, "form")
    assert dict(zip(listed.form, listed.frequency, strict=True)) == Counter(tokens[at]["form"] for *_, at in matches)
    assert list(corpus.concordance(query)["target"]) == [tokens[at]["form"] for *_, at in matches]


def test_passages_are_chosen_by_layout_and_speaker(drama):
    corpus, tokens = drama
    table = corpus.frequency('[pos="Nc"]', "speaker", where="year>1550").set_index("part")
    for name in ("Ariste", "Lise"):
        own = [token for token in tokens if token["speaker"] == name and token["year"] > 1550]
        assert table.loc[name, ["frequency", "tokens"]].tolist() == [sum(t["pos"] == "Nc" for t in own), len(own)]
    assert corpus.count("[]", where="layout=verse") == sum("l" in token["in"] for token in tokens)
    assert corpus.count("[]", where="layout=prose") == sum("p" in token["in"] for token in tokens)
    assert corpus.parts("layout")["tokens"].sum() == len(tokens)


def test_collocates_by_relation_agree_with_a_scan_and_with_their_lines(drama):
    corpus, tokens = drama
    table = corpus.collocates('[pos="Nc"]', relations="main", by="century")
    expected = Counter()
    for token in tokens:
        relation, century = token["relation"].partition(":")[0], str((token["year"] + 99) // 100)
        if relation in ("nsubj", "obj"):
            expected[token["lemma"], century, relation] += head(tokens, token)["pos"] == "Nc"
            expected[head(tokens, token)["lemma"], century, f"{relation}_of"] += token["pos"] == "Nc"
    assert table.set_index(["lemma", "part", "relation"])["frequency"].to_dict() == +expected
    lines = corpus.concordance('[pos="Nc"]', near="b", relation="nsubj", where="century=17")
    assert f"Occurrences of b: {expected['b', '17', 'nsubj']}. Lines: {len(lines)}." in lines.attrs["remarks"]


def test_a_sample_depends_on_its_seed_alone(drama):
    one, same, other = (list(drama[0].concordance("[]", sample=9, seed=seed)["position"]) for seed in (4, 4, 5))
    assert one == same != other
    assert len(set(one)) == 9


def test_trees_are_asked_of_an_index_that_has_them(corpus):
    with pytest.raises(PrestoError, match="presto index --parse"):
        corpus.count('[relation="nsubj"]')


IN_CQP = [
    *(query for query in OF_A_SPAN if "head =" not in query),
    '[morph="_"]',
    '"A"%lc',
    '"a"%c',
    '[word = lemma] [pos="Nc"]',
    '[pos="Da"] []{0,2} @[pos="Nc"] []',
    '[pos="Da"] @[pos="Ag"]? [pos="Nc"]',
    '[pos="Da"] (@[pos!="S"])* [pos="S"] within s',
    '<l> [] [pos="Nc"]',
    '[pos="Nc"] </l>',
    "<l> []+ </l>",
    'a:[] b:[] :: a.pos="Nc" -> b.pos="Ag"',
    '[features contains "NOMB.=s"]',
    '[features matches "NOMB.*"]',
]


@pytest.fixture(scope="module")
def cqp(drama, tmp_path_factory):
    if not all(map(shutil.which, ("cqp", "cwb-encode", "cwb-makeall"))):
        pytest.skip("CWB is not installed")
    folder, tokens, names, lines = tmp_path_factory.mktemp("cwb"), drama[1], ("s", "l", "p", "sp", "stage", "head"), []
    edges = {name: regions(tokens, name) for name in ("text", *names)}
    for at, token in enumerate(tokens):
        lines += [
            f"<{name}{f' year={token["year"]}' * (name == 'text')}>" for name, own in edges.items() if at in dict(own)
        ]
        lines.append(
            "\t".join(
                [
                    token["form"],
                    token["lemma"],
                    token["pos"],
                    token["morph"] or "_",
                    f"|{token['morph']}|".replace("||", "|"),
                ]
            )
        )
        lines += [f"</{name}>" for name, own in edges.items() if at + 1 in dict(own).values()]
    (folder / "in.vrt").write_text("\n".join([*lines, ""]), "utf-8")
    attributes = [
        "-P",
        "lemma",
        "-P",
        "pos",
        "-P",
        "morph",
        "-P",
        "features/",
        "-S",
        "text:0+year",
        *(f"-S{name}" for name in names),
    ]
    (registry := folder / "registry").mkdir()
    subprocess.run(
        ["cwb-encode", "-c", "utf8", "-d", folder, "-f", folder / "in.vrt", "-R", registry / "t", *attributes],
        check=True,
    )
    subprocess.run(["cwb-makeall", "-r", registry, "T"], check=True, capture_output=True)

    def ask(query):
        # In presto no match leaves its text.
        script = f"T; A = {query.replace('form', 'word')}{' within text' * ('within' not in query)}; dump A;\n"
        done = subprocess.run(
            ["cqp", "-c", "-r", registry], input=script, capture_output=True, encoding="utf-8", check=True
        )
        assert not done.stderr
        rows = [list(map(int, line.split())) for line in done.stdout.splitlines()[1:]]
        return [(a, b + 1, target) for a, b, target, _ in rows if inside("text", tokens[a : b + 1])]

    return ask


@pytest.mark.parametrize("query", IN_CQP)
def test_matches_are_cqp_s(drama, cqp, query):
    assert found(drama[0], query.replace("features", "morph")) == cqp(query) != []
