"""Trees on the review page, through its requests. The texts are our own pastiches."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presto import trees
from presto.formats.gold import read_gold
from presto.gold import applying
from presto.gold.reviews import Reviews
from presto.web.site import Site

TEXT = "Le roy vit kil estoit au bord de la mer. Il par tit."


@pytest.fixture(scope="session")
def bench(desk, pipeline):
    class Bench(desk):
        def __init__(self, folder, annotator="anne", text=TEXT, name="a.txt"):
            self.path, self.folder = folder / name, folder / "annotations"
            if not self.path.exists():
                self.path.write_text(text, "utf-8")
            super().__init__(Site({"a": self.path}, annotations=self.folder, pipeline=lambda: pipeline), "a", annotator)
            self.who |= {"settle": 1} if annotator == "judge" else {}

        def tree(self, place=0):
            return self.client.get("/review/api/tree", query_string=self.who | {"place": place}).json

        def post(self, *edits):
            body, ours = {"version": self.tree()["version"], "edits": edits}, {"Origin": "http://localhost"}
            return self.client.post("/review/api/arcs", query_string=self.who, json=body, headers=ours)

        def edit(self, own, head, relation="", typed=False):
            link = "0" if own is head else f"{head['at'] - own['at']}{head['piece']}"
            now = {"head": link, "relation": relation}
            return {"place": own["span"], "was": own["answer"], "now": now, "over": now if typed else None}

        def attach(self, form, head, relation="", place=0, typed=False):
            tokens = {each["form"]: each for each in self.tree(place)["tokens"]}
            return self.post(self.edit(tokens[form], tokens[head], relation, typed))

        def accept(self, place=0):
            tokens = self.tree(place)["tokens"]
            return self.post(*(self.edit(each, tokens[each["head"]], each["relation"]) for each in tokens))

        def arcs(self, place=0):
            tokens = self.tree(place)["tokens"]
            return {each["form"]: (tokens[each["head"]]["form"], each["relation"]) for each in tokens}

        def applied(self):
            work = [Reviews(self.folder).journals("a")]
            document, unapplied = applying.corrected(pipeline.read(self.path), work, pipeline, None, False)
            forms, heads = document.forms.tolist(), trees.rooted(pipeline.tag(document).linked_tokens("head"))
            names = document.column("relation")
            return {form: (forms[heads[at]], names[at]) for at, form in reversed(list(enumerate(forms)))}, unapplied

    return Bench


def test_an_arc_is_saved_beside_the_tags_and_reaches_the_tagged_text(bench, tmp_path):
    anne = bench(tmp_path)
    anne.type(9, lemma="amer")
    assert anne.attach("mer", "roy").json["edits"][0]["now"] == {"head": "-8", "relation": "nmod"}
    anne.attach("au", "bord", "DET", typed=True)
    anne.type(9, lemma="mère")
    again = bench(tmp_path)
    assert again.page()["tokens"][9]["answer"]["lemma"] == "mère" and again.page()["tokens"][5]["answer"] is None
    assert (again.arcs()["mer"], again.arcs()["au"]) == (("roy", "nmod"), ("bord", "case+det"))
    assert again.applied()[0].items() >= again.arcs().items()


@pytest.mark.parametrize(
    ("head", "relation", "cause"), [("vit", "nsbuj", "Did you mean nsubj"), ("vit", "root", "Only the root")]
)
def test_a_slip_is_refused(bench, tmp_path, head, relation, cause):
    assert cause in bench(tmp_path).attach("roy", head, relation, typed=True).json["error"]


def test_another_tab_s_arc_is_not_overwritten(bench, tmp_path):
    anne, tab = bench(tmp_path), bench(tmp_path)
    tokens = tab.tree()["tokens"]
    anne.attach("mer", "roy")
    assert tab.post(tab.edit(tokens[9], tokens[2])).status_code == 409
    assert tab.post({**tab.edit(tokens[8], tokens[2]), "now": {"head": "4"}}).status_code == 400


def test_arcs_survive_a_split_and_a_join(bench, tmp_path):
    anne = bench(tmp_path)
    anne.attach("kil", "roy", "dislocated")
    anne.attach("mer", "kil", "nmod")
    anne.attach("tit", "tit", "root", 35)
    anne.attach("par", "tit", "case", 35)
    anne.attach("Il", "par", "vocative", 35)
    anne.divide(13, 0, "nothing")
    anne.divide(3, 1, "token")
    anne.attach("k", "il", "mark")
    wanted = {"il": ("roy", "dislocated"), "mer": ("il", "nmod"), "k": ("il", "mark")}
    wanted |= {"Il": ("partit", "vocative"), "partit": ("partit", "root")}
    assert (anne.arcs() | anne.arcs(35)).items() >= wanted.items()
    applied, unapplied = anne.applied()
    assert applied.items() >= wanted.items() and not unapplied


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=3, max_size=8))
def test_no_edits_make_a_cycle_and_each_can_be_undone(bench, tmp_path_factory, moves):
    anne, forms = bench(tmp_path_factory.mktemp("trees"), text="Le roy vit la mer."), str.split("Le roy vit la mer .")
    anne.accept()
    first, done = anne.arcs(), []
    for own, head in moves:
        done.append(anne.attach(forms[own], forms[head]).json["edits"])
        assert anne.arcs()[forms[own]][0] == forms[head]
        for token in (tokens := anne.tree()["tokens"]):
            assert not token["own"] or anne.edit(token, tokens[token["head"]])["now"]["head"] == token["answer"]["head"]
    assert anne.applied()[0] == anne.arcs()
    for edits in reversed(done):
        assert (
            anne.post(*({"place": each["place"], "was": each["now"], "now": each["was"]} for each in edits)).status_code
            == 200
        )
    assert anne.arcs() == first and all(each["own"] for each in anne.tree()["tokens"])


def test_annotators_trees_are_merged_adjudicated_and_become_gold(bench, tmp_path, cli):
    anne, luc, judge = (bench(tmp_path, name) for name in ("anne", "luc", "judge"))
    for person, head in [(anne, "roy"), (luc, "vit")]:
        person.accept()
        person.attach("mer", head, "conj")
    assert "it waits for the adjudicator" in str(anne.applied()[1][0])
    page = judge.client.get("/review/api/tree", query_string=judge.who).json
    assert (page["selected"], page["progress"]) == (9, {"open": 1, "total": 1})
    assert [(each["source"], each["head"]) for each in page["tokens"][9]["candidates"]] == [("anne", 1), ("luc", 2)]
    assert judge.attach("mer", "vit", "conj").json["progress"]["open"] == 0
    assert anne.applied()[0]["mer"] == ("vit", "conj") and not anne.applied()[1]

    cli("merge", anne.folder / "texts" / "a", "-o", tmp_path / "merged")
    gold = read_gold(tmp_path / "merged" / "trees.tsv")
    assert len(gold) == 11 and gold.arcs([9]) == {9: {"head": "-7", "relation": "conj"}}
    assert gold.labels("relation").tolist()[5:7] == ["case", "det"]
    assert "head\t" in (tmp_path / "merged" / "agreement.tsv").read_text()


def test_a_treebank_s_own_trees_are_shown_and_kept_around_a_correction(bench, tmp_path, pipeline):
    rows = ["1 Il 2 vocative", "2 dort 0 root", "3 bien 1 dep"]
    lines = ("\t".join([*row.split()[:2], *"____", *row.split()[2:], *"__"]) for row in rows)
    anne = bench(tmp_path, text="\n".join(lines), name="a.conllu")
    anne.attach("bien", "dort")
    assert (
        anne.applied()[0]
        == anne.arcs()
        == {"Il": ("dort", "vocative"), "dort": ("dort", "root"), "bien": ("dort", "advmod")}
    )
