"""How the shipped lexicon and model are made from the published sources. Users' own training is in `training`."""
