import pytest

import presto


def test_a_new_subtype_starts_as_its_type():
    pytest.importorskip("torch")
    from presto.training.parsing.layers import Biaffine, Shape

    base = presto.load().parser.network
    network = Biaffine(list(base.keys), [*base.relations, "flat:name"], Shape.of(base))
    network.adopt(base)
    weights = network.state_dict()["relations.weight"]
    assert weights[-1].equal(weights[base.relations.index("flat")])
