"""Dependency trees: the parser, its decoding, and what is made of a tree."""
