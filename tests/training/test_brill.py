import random
from collections import Counter
from itertools import product

import numpy as np

from presto.columns import Column
from presto.tagging import corrections
from presto.training import brill


def noisy_sample(size=900):
    chance = random.Random(3)
    words = {"la": "D", "porte": "N", "il": "P", "ferme": "N", "parloit": "V", "Jehan": "N", "a": "V"}
    forms = chance.choices(list(words), k=size)
    predicted = [words[form] if chance.random() < 0.9 else chance.choice("DNPV") for form in forms]
    gold = [words[form] for form in forms]
    for token in range(size):
        if token % 9 and forms[token - 1] == "il" and gold[token] == "N":
            gold[token] = "V"
    return Column.of(forms), np.arange(0, size + 1, 9), Column.of(predicted), Column.of(gold)


def right(tags, gold):
    return sum(map(str.__eq__, tags.tolist(), gold.tolist()))


def best_gain_by_brute_force(forms, sentences, tags, gold):
    context, truth = corrections.TextFeatures(forms, sentences, tags), gold.tolist()
    fixes, breaks = Counter(), Counter()
    for (token, cell), template in product(enumerate(context.cells), brill.TEMPLATES):
        seen = [set(context.feature(name)[0][cell + a : cell + b + 1].tolist()) for name, a, b in template]
        for values in product(*seen):
            if tags[token] == truth[token]:
                breaks[template, tags[token], values] += 1
            else:
                fixes[(template, tags[token], values), truth[token]] += 1
    return max(count - breaks[key] for (key, _), count in fixes.items())


def test_each_rule_is_the_best_one_and_gains_what_it_says():
    forms, sentences, tags, gold = noisy_sample()
    rules = brill.learn(forms, sentences, tags, gold, min_gain=2, min_accuracy=0)
    assert len(rules) > 10
    for rule in rules:
        after = corrections.apply([rule], forms, sentences, tags)
        gain = right(after, gold) - right(tags, gold)
        assert gain == rule.fixed - rule.broken == best_gain_by_brute_force(forms, sentences, tags, gold)
        tags = after


def test_learns_context_on_top_of_the_initial_tagger(tmp_path):
    forms, sentences, _, gold = noisy_sample()
    (rule,) = brill.learn(forms, sentences, None, gold, examples=True)
    assert (rule.old, rule.new, str(rule.conditions[0])) == ("N", "V", "tag[-1]=P")
    assert "il [" in rule.example
    corrections.write([rule], tmp_path / "rules.tsv")
    assert corrections.read(tmp_path / "rules.tsv") == [rule]


def test_nothing_is_learned_from_right_unlabelled_or_no_tokens():
    forms, sentences, tags, gold = noisy_sample()
    assert brill.learn(forms, sentences, gold, gold) == []
    assert brill.learn(forms, sentences, tags, Column.of([""] * len(forms))) == []
    assert brill.learn(Column.of([]), np.array([0]), Column.of([]), Column.of([])) == []


def test_initial_tagger_guesses_new_words_from_their_ending():
    seen = ["parloit", "la", "la", "la", "Jehan"], ["V", "D", "D", "P", "Np"]
    assert brill.initial_tags(Column.of(["La", "chantoit", "Paris"]), *seen).tolist() == ["D", "V", "Np"]
