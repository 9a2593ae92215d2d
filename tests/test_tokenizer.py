"""Every sentence here is our own pastiche."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from presto.tokenizer import BREAK, CLOSE, OPEN, tokenize


def sentences(text):
    tokens = tokenize(text)
    forms, bounds = tokens.forms.tolist(), tokens.sentences.tolist()
    return [" ".join(forms[start:end]) for start, end in itertools.pairwise(bounds)]


@pytest.mark.parametrize(
    "expected",
    [
        "L'|hoste qu’|il n'|auoit",
        "iusqu'|au lorsqu'|on presqu'|aussi grand'|peine entr'|eux",
        "auiourd'huy quelqu'vn grand'mère c'est-à-dire entr'ouvrir",
        "dit|-il a|-t-elle viendra|-t'on va|-t'|en donne|-le|-moy allez|-vous|-en",
        "celuy|-cy ce|-là luy|-mesme",
        "Bar-le-Duc arc-en-ciel long-temps vis-à-vis Peut-estre",
        "M. Mr. chap. &c. etc. .xij. 3,5 1er",
        "fin|... puis|… ouy|?|!",
        "q̃ cõgnoiſt aßis ﬁlle λόγος",
        "_|mot|_ *|Paris a|/|b '|cité|'",
    ],
)
def test_tokens(expected):
    assert tokenize(expected.replace("|", "")).forms.tolist() == expected.replace("|", " ").split()


@pytest.mark.parametrize(
    "expected",
    [
        ["Il vint .", "Elle partit ."],
        ["Il vit M. Dupuis au chap. III ."],
        ["Louis XIV . fut roy ."],
        ["II . Comment il naquit .", "Il pleura ."],
        ["« Viens ! » dit - il .", "« Non . »", "Il resta ."],
        ["Des pommes , etc.", "Il mangea ."],
        ["Quoy ? vous icy !"],
        ["Il le dit au chap̃ . 7.9 . de son liure ."],
        ["Voyez Rom . 7 . Gal . 3 . 5 .", "Il y parle de Luc .", "Il finit ."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_marks():
    assert sentences(f"{BREAK}Titre{BREAK}{BREAK} {OPEN} tout \n à fait{CLOSE}, {OPEN}{CLOSE}") == [
        "Titre",
        "tout à fait ,",
    ]


PIECES = ["a", "É", "ſ", "qu", "t", "il", "le", "M", "xij", "1", "&", "\u0303", *"'’-.,!»\" \n\xa0"]
NOT_MARKS = st.characters(exclude_categories=["Cc", "Cs"])


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(NOT_MARKS))
def test_every_character_is_in_one_token(text):
    tokens = tokenize(text)
    forms = tokens.forms.tolist()
    assert forms == [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert "".join(forms) == "".join(text.split())
    assert tokens.glued[:-1].tolist() == (tokens.ends[:-1] == tokens.starts[1:]).tolist()
    bounds = tokens.sentences.tolist()
    assert bounds == sorted({0, *bounds, len(forms)})
