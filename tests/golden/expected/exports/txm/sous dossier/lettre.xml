<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Lettre (pastiche)</title></titleStmt><publicationStmt><p/></publicationStmt><sourceDesc><p/></sourceDesc></fileDesc></teiHeader>
<text><body>
<div title="Lettre (pastiche)" author="Anonyme" genre="" year="1660" century="17" lieu="" period="1651-1700"><p>
<s type="text">
<w token="presto-1" lemma="avoir" pos="Vuc" morph="MODE=ind|TEMPS=pst|PERS.=3|NOMB.=s" norm="A">A</w>
<w token="presto-2" lemma="mon" pos="Ds" morph="PERS.=1|NOMB.=s|GENRE=m" norm="mon">mon</w>
<w token="presto-3" lemma="frere" pos="Nc" morph="NOMB.=s|GENRE=f" norm="frere">frere</w>
</s>
<s type="text">
<w token="presto-4" lemma="je" pos="Pp" morph="PERS.=1|NOMB.=s|CAS=n" norm="Je">Ie</w>
<w token="presto-5" lemma="vous" pos="Vvc" morph="_" norm="vous">vous</w>
<w token="presto-6" lemma="escris" pos="Rg" morph="_" norm="escris">escris</w>
<w token="presto-7" lemma="de" pos="S" morph="_" norm="de">de</w>
<w token="presto-8" lemma="le" pos="Da" morph="NOMB.=s|GENRE=f" norm="la">la</w>
<w token="v" lemma="cité" pos="Nc" morph="NOMB.=s|GENRE=f" norm="ville">ville</w>
<w token="presto-10" lemma="," pos="Fw" morph="_" norm=",">,</w>
<w token="presto-11" lemma="où" pos="Cc" morph="_" norm="où">où</w>
<w token="presto-12" lemma="le" pos="Da" morph="NOMB.=s|GENRE=m" norm="le">le</w>
<w token="presto-13" lemma="Gouverneur" pos="Np" morph="_" norm="gouverneur">gouverneur</w>
<w token="presto-14" lemma="nous" pos="Pp" morph="PERS.=1|NOMB.=p" norm="nous">nous</w>
<w token="presto-15" lemma="retier" pos="Vvc" morph="MODE=ind|TEMPS=pst|PERS.=3|NOMB.=p" norm="retient">retient</w>
<w token="presto-16" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
<s type="note">
<w token="presto-17" lemma="il" pos="Pp" morph="PERS.=3|NOMB.=s|GENRE=m|CAS=n" norm="Il">Il</w>
<w token="presto-18" lemma="être" pos="Vuc" morph="MODE=ind|TEMPS=pst|PERS.=3|NOMB.=s" norm="est">est</w>
<w token="presto-19" lemma="morre" pos="Ge" morph="NOMB.=s|GENRE=m" norm="mort">mort</w>
<w token="presto-20" lemma="depuis" pos="Nc" morph="NOMB.=s|GENRE=m" norm="depuis">depuis</w>
<w token="presto-21" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
<s type="text">
<w token="presto-22" lemma="le" pos="Da" morph="NOMB.=p|GENRE=m" norm="Les">Les</w>
<w token="presto-23" lemma="arbre" pos="Ag" morph="NOMB.=p|GENRE=m" norm="arbres">kerbres</w>
<w token="presto-24" lemma="de_le" pos="S+Da" morph="NOMB.=s|GENRE=m" norm="du">du</w>
<w token="presto-25" lemma="courtil" pos="Nc" morph="NOMB.=s|GENRE=m" norm="jardin">jardin</w>
<w token="presto-26" lemma="se" pos="Pp" morph="PERS.=3" norm="s'">s</w>
<w token="presto-26-2" lemma="avoir" pos="Vuc" morph="MODE=ind|TEMPS=pst|PERS.=3|NOMB.=p" norm="ont">ont</w>
<w token="presto-27" lemma="en" pos="S" morph="_" norm="en">en</w>
<w token="presto-28" lemma="fleur" pos="Ag" morph="NOMB.=s|GENRE=m" norm="fleur">fleur</w>
<w token="presto-29" lemma="," pos="Fw" morph="_" norm=",">,</w>
<w token="presto-30" lemma="&amp;" pos="Cc" morph="_" norm="&amp;">&amp;</w>
<w token="presto-31" lemma="le" pos="Da" morph="NOMB.=s|GENRE=m" norm="le">le</w>
<w token="presto-32" lemma="zorglube" pos="Nc" morph="NOMB.=s" norm="zorglube">zorglub</w>
<w token="presto-33" lemma="chante" pos="Nc" morph="NOMB.=s|GENRE=f" norm="chante">chante</w>
<w token="presto-34" lemma="tota" pos="Xe" morph="_" norm="tota">tota</w>
<w token="presto-35" lemma="nocte" pos="Xe" morph="_" norm="nocte">nocte</w>
<w token="presto-36" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
<s type="text">
<w token="presto-37" lemma="je" pos="Pp" morph="PERS.=1|NOMB.=s|CAS=n" norm="Je">Ie</w>
<w token="presto-38" lemma="être" pos="Vuc" morph="MODE=ind|TEMPS=pst|PERS.=1|NOMB.=s" norm="suis">suis</w>
<w token="presto-39" lemma="LAS" pos="Nc" morph="_" norm="las">las</w>
<w token="presto-40" lemma="de" pos="S" morph="_" norm="de">de</w>
<w token="presto-41" lemma="cest" pos="Ag" morph="NOMB.=s|GENRE=f" norm="ceste">ceste</w>
<w token="presto-42" lemma="destinée" pos="Nc" morph="NOMB.=s|GENRE=f" norm="vie">vie</w>
<w token="presto-43" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
</p></div>
</body></text>
</TEI>
