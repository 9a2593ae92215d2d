<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Farce (pastiche)</title></titleStmt><publicationStmt><p/></publicationStmt><sourceDesc><p/></sourceDesc></fileDesc></teiHeader>
<text><body>
<div title="Farce (pastiche)" author="" genre="" year="1500" century="16" lieu="" period="1501-1550"><p>
<s type="text">
<w token="presto-1" lemma="le" pos="Da" morph="NOMB.=s|GENRE=m" norm="Le">Le</w>
<w token="presto-2" lemma="valet" pos="Nc" morph="NOMB.=s|GENRE=m" norm="valet">valet</w>
</s>
<s type="text">
<w token="presto-3" lemma="ouvrer" pos="Vvc" morph="MODE=imp|PERS.=2|NOMB.=p" norm="Ouvrez">Ouurez</w>
<w token="presto-4" lemma="à_le" pos="S+Da" morph="NOMB.=s|GENRE=m" norm="au">au</w>
<w token="presto-5" lemma="roi" pos="Nc" morph="NOMB.=s|GENRE=m" norm="roi">roy</w>
<w token="presto-6" lemma="," pos="Fw" morph="_" norm=",">,</w>
<w token="presto-7" lemma="car" pos="Cc" morph="_" norm="car">car</w>
<w token="presto-8" lemma="il" pos="Pp" morph="PERS.=3|NOMB.=s|GENRE=m|CAS=n" norm="il">il</w>
<w token="presto-9" lemma="être" pos="Vuc" morph="MODE=ind|TEMPS=pst|PERS.=3|NOMB.=s" norm="est">est</w>
<w token="presto-10" lemma="dehorr" pos="Ge" morph="NOMB.=p|GENRE=m" norm="dehors">dehors</w>
<w token="presto-11" lemma="," pos="Fw" morph="_" norm=",">,</w>
<w token="presto-12" lemma="et" pos="Cc" morph="_" norm="Et">Et</w>
<w token="presto-13" lemma="veut" pos="Cc" morph="_" norm="veut">veult</w>
<w token="presto-14" lemma="de_le" pos="S+Da" morph="NOMB.=s|GENRE=m" norm="du">du</w>
<w token="presto-15" lemma="pain" pos="Nc" morph="NOMB.=s|GENRE=m" norm="pain">pain</w>
<w token="presto-16" lemma="de" pos="S" morph="_" norm="de">de</w>
<w token="presto-17" lemma="Paris" pos="Np" morph="NOMB.=s|GENRE=m" norm="Paris">Paris</w>
<w token="presto-18" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
</p></div>
</body></text>
</TEI>
