"""The categories and features that a network's inputs and outputs stand for, in their order."""

from typing import NamedTuple

from presto import tagset


class Inventory(NamedTuple):
    categories: tuple[str, ...]  # CATTEX tags
    features: tuple[str, ...]  # of morphology
    tells_bare: bool = False  # whether the network has learnt texts without accents, and names without capitals

    @property
    def offers(self) -> int:
        """The number of things that the lexicon can offer: tags, then features of verbs, then of other words.

        With `tells_bare`, a last one says that the text has no accents.
        """
        return len(self.categories) + 2 * len(self.features) + self.tells_bare


def _words(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


# For new networks. One that has been trained keeps its own, whatever becomes of lexicons/tagsets.tsv.
CURRENT = Inventory(tuple(tagset.CATTEX), tuple(tagset.MORPH_FEATURES), tells_bare=True)
# Models of format 1 do not store theirs.
FORMAT_1 = Inventory(
    _words(
        "NOMcom NOMpro VERcjg VERinf VERppa VERppe ADJqua ADJind ADJpos ADJcar ADJord PROper PROimp PROadv PROind "
        "PROdem PROpos PROint PROrel PROcar PROord DETdef DETcom DETndf DETdem DETind DETrel DETint DETpos DETcar "
        "ADVgen ADVneg ADVint ADVsub PRE PRE.DETdef PRE.DETcom PRE.DETrel PRE.PROrel PRE.PROdem CONcoo CONsub INJ "
        "ABR ETR PONfrt PONfbl PONpga PONpdr PONpxx"
    ),
    _words(
        "MODE=ind MODE=sub MODE=imp MODE=con TEMPS=pst TEMPS=ipf TEMPS=psp TEMPS=fut PERS.=1 PERS.=2 PERS.=3 "
        "NOMB.=s NOMB.=p GENRE=m GENRE=f GENRE=n CAS=n CAS=r CAS=i"
    ),
)
