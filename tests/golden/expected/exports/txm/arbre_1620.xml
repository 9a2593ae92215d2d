<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>arbre_1620</title></titleStmt><publicationStmt><p/></publicationStmt><sourceDesc><p/></sourceDesc></fileDesc></teiHeader>
<text><body>
<div title="arbre_1620" author="" genre="" year="1620" century="17" lieu="" period="1601-1650"><p>
<s type="text">
<w token="presto-1" lemma="il" pos="Pp" morph="PERS.=3|NOMB.=s|GENRE=m|CAS=n" norm="Il" head="presto-2" relation="nsubj">Il</w>
<w token="presto-2" lemma="parler" pos="Vvc" morph="MODE=ind|TEMPS=pst|PERS.=1|NOMB.=s" norm="parle" head="" relation="root">parle</w>
<w token="presto-3" lemma="de_le" pos="S+Da" morph="NOMB.=s|GENRE=m" norm="du" head="presto-4" relation="case+det">du</w>
<w token="presto-4" lemma="roi" pos="Nc" morph="NOMB.=s|GENRE=m" norm="roi" head="presto-2" relation="obl">roy</w>
<w token="presto-5" lemma="." pos="Fs" morph="_" norm="." head="presto-2" relation="punct">.</w>
</s>
</p></div>
</body></text>
</TEI>
