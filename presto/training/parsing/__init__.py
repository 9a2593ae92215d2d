"""Training of parsers. `layers` and `loop` need torch."""
