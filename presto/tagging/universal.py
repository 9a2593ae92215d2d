"""From a CATTEX analysis to its counterpart in Universal Dependencies."""

from presto import tagset
from presto.fields import Analysis


def as_universal(cattex: Analysis, upos: str = "", own: bool = False) -> Analysis:
    """Whether a token is a contraction, a sign or foreign is left to its CATTEX tag, so that the two tags agree.

    `own` says that `upos` is the only tag that the model gives.
    """
    lemma, pos, norm = cattex.lemma, cattex.pos, cattex.norm.lower()
    if own and upos in ("DET", "ADP+DET") and norm in ("du", "des"):
        # UD has a partitive article, which CATTEX counts as a contraction.
        article = "un" if norm == "des" else "du"
        lemma, pos = (article, "DETndf") if upos == "DET" else ("de_le", "PRE.DETdef")
    by_table = tagset.to_ud(pos, lemma)
    is_sign = not own and (pos.startswith("PON") or upos == "PUNCT")
    if not upos or pos == "ETR" or is_sign or ("+" in upos) != ("+" in by_table):
        upos = by_table
    if upos == "AUX" and lemma not in tagset.AUXILIARIES:
        upos = "VERB"
    return cattex._replace(lemma=lemma, pos=upos, morph=tagset.features(pos, cattex.morph, lemma, upos))
