"""How the shipped parser is made."""
