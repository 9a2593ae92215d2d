"""What TEI's elements mean for words."""


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


# TEI allows no `w` in these, and they hold no running text.
NEVER_TEXT = _names(
    "desc idno code ident att gi tag val egXML binaryObject interp span f string witness witDetail locus "
    "postCode postBox geo height width depth dim measureGrp xenoData oRef pRef series meeting"
)
# These end a sentence. An element that is neither here nor in INLINE ends a word only, as `l` does.
BLOCKS = _names(
    "text front body back group floatingText div div0 div1 div2 div3 div4 div5 div6 div7 p ab s u head sp "
    "speaker stage list item label table row cell figure trailer argument epigraph opener closer salute signed "
    "dateline byline postscript titlePage titlePart docTitle docAuthor docImprint docEdition imprimatur "
    "castList castGroup castItem set performance addrLine listBibl entry"
)
# A word may run through these, and one `w` may hold them.
INSIDE_WORDS = _names(
    "hi c g m seg rhyme supplied unclear damage add del subst surplus restore retrace mod choice orig reg sic "
    "corr abbr expan am ex app lem rdg rdgGrp anchor handShift addSpan delSpan damageSpan caesura "
    "lb pb cb gb milestone"
)
# A word may run through these too, but then it is tagged in parts.
INLINE = INSIDE_WORDS + _names(
    "emph foreign term title ref ptr rs name persName placeName orgName geogName forename surname addName "
    "roleName genName nameLink settlement country region num date distinct mentioned soCalled"
)
NO_WORD_INSIDE = _names("c g m am ex")
LINE_ENDS = _names("lb")
PAGE_TURNS = _names("pb cb gb milestone fw gap")
# Beside the source's own letters in a `choice`, these tell how its words are to be read.
EDITORS_SPELLINGS = _names("reg expan")
# The words of these are names, but for those of the second list, and for such words as le, de and roi.
NAMES = _names("name persName placeName geogName orgName forename surname settlement country region")
NOT_NAMES = _names("roleName genName nameLink geogFeat")
