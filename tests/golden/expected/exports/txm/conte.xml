<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>conte</title></titleStmt><publicationStmt><p/></publicationStmt><sourceDesc><p/></sourceDesc></fileDesc></teiHeader>
<text><body>
<div title="conte" author="" genre="conte" year="1550" century="16" lieu="Lyon" period="1501-1550"><p>
<s type="text">
<w token="presto-1" lemma="le" pos="Da" morph="NOMB.=s|GENRE=m" norm="Le">Le</w>
<w token="presto-2" lemma="meunier" pos="Nc" morph="NOMB.=s|GENRE=m" norm="meunier">meusnier</w>
<w token="presto-3" lemma="être" pos="Vuc" morph="MODE=ind|TEMPS=ipf|PERS.=3|NOMB.=s" norm="était">estoit</w>
<w token="presto-4" lemma="asseoir" pos="Ge" morph="_" norm="assis">assis</w>
<w token="presto-5" lemma="devant" pos="S" morph="_" norm="devant">devant</w>
<w token="presto-6" lemma="son" pos="Ds" morph="PERS.=3|NOMB.=s|GENRE=f" norm="sa">sa</w>
<w token="presto-7" lemma="porte" pos="Nc" morph="NOMB.=s|GENRE=f" norm="porte">porte</w>
<w token="presto-8" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
<s type="text">
<w token="presto-9" lemma="il" pos="Pp" morph="PERS.=3|NOMB.=s|GENRE=m|CAS=n" norm="Il">Il</w>
<w token="presto-10" lemma="regarder" pos="Vvc" morph="MODE=ind|TEMPS=psp|PERS.=3|NOMB.=s" norm="regardait">regardoit</w>
<w token="presto-11" lemma="passer" pos="Vvn" morph="_" norm="passer">passer</w>
<w token="presto-12" lemma="le" pos="Da" morph="NOMB.=p|GENRE=m" norm="les">les</w>
<w token="presto-13" lemma="gens" pos="Nc" morph="NOMB.=p|GENRE=m" norm="gens">gens</w>
<w token="presto-14" lemma="de_le" pos="S+Da" morph="NOMB.=s|GENRE=m" norm="du">du</w>
<w token="presto-15" lemma="roi" pos="Nc" morph="NOMB.=s|GENRE=m" norm="roi">roy</w>
<w token="presto-16" lemma="," pos="Fw" morph="_" norm=",">,</w>
<w token="presto-17" lemma="qui" pos="Pr" morph="_" norm="qui">qui</w>
<w token="presto-18" lemma="aller" pos="Vvc" morph="MODE=ind|TEMPS=pst|PERS.=3|NOMB.=p" norm="allaient">alloient</w>
<w token="presto-19" lemma="à" pos="S" morph="_" norm="à">à</w>
<w token="presto-20" lemma="le" pos="Da" morph="NOMB.=s|GENRE=f" norm="la">la</w>
<w token="presto-21" lemma="vénerie" pos="Nc" morph="_" norm="chasse">chasse</w>
<w token="presto-22" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
<s type="text">
<w token="presto-23" lemma="son" pos="Ds" morph="PERS.=3|NOMB.=s|GENRE=f" norm="Sa">Sa</w>
<w token="presto-24" lemma="femme" pos="Nc" morph="NOMB.=s|GENRE=f" norm="femme">femme</w>
<w token="presto-25" lemma="il" pos="Pp" morph="PERS.=3|NOMB.=s|CAS=i" norm="lui">luy</w>
<w token="presto-26" lemma="apporter" pos="Vvc" morph="MODE=ind|TEMPS=psp|PERS.=3|NOMB.=s" norm="apporta">apporta</w>
<w token="presto-27" lemma="de_le" pos="S+Da" morph="NOMB.=s|GENRE=m" norm="du">du</w>
<w token="presto-28" lemma="miche" pos="Nc" morph="NOMB.=s|GENRE=m" norm="pain">pain</w>
<w token="presto-29" lemma="et" pos="Cc" morph="_" norm="et">et</w>
<w token="presto-30" lemma="de_le" pos="S+Da" morph="NOMB.=s|GENRE=m" norm="du">du</w>
<w token="presto-31" lemma="piquette" pos="Nc" morph="NOMB.=s|GENRE=m" norm="vin">vin</w>
<w token="presto-32" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
<s type="text">
<w token="presto-33" lemma="il" pos="Pp" morph="PERS.=3|NOMB.=p|GENRE=m|CAS=n" norm="Ils">Ils</w>
<w token="presto-34" lemma="dîner" pos="Vvc" morph="MODE=ind|TEMPS=pst|PERS.=3|NOMB.=p" norm="disnèrent">disnerent</w>
<w token="presto-35" lemma="ensemble" pos="Rg" morph="_" norm="ensemble">ensemble</w>
<w token="presto-36" lemma="sous" pos="S" morph="_" norm="sous">sous</w>
<w token="presto-37" lemma="le" pos="Da" morph="NOMB.=s|GENRE=m" norm="le">le</w>
<w token="presto-38" lemma="grand" pos="Ag" morph="_" norm="grand">grand</w>
<w token="presto-39" lemma="ormeau" pos="Nc" morph="_" norm="orme">orme</w>
<w token="presto-40" lemma="de_le" pos="S+Da" morph="NOMB.=s|GENRE=m" norm="du">du</w>
<w token="presto-41" lemma="village" pos="Nc" morph="NOMB.=s|GENRE=m" norm="village">village</w>
<w token="presto-42" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
<s type="text">
<w token="presto-43" lemma="quand" pos="Cs" morph="_" norm="Quand">Quand</w>
<w token="presto-44" lemma="le" pos="Da" morph="NOMB.=s|GENRE=f" norm="la">la</w>
<w token="presto-45" lemma="nuit" pos="Nc" morph="NOMB.=s|GENRE=f" norm="nuit">nuict</w>
<w token="presto-46" lemma="être" pos="Vuc" morph="MODE=ind|TEMPS=psp|PERS.=3|NOMB.=s" norm="fut">fut</w>
<w token="presto-47" lemma="venir" pos="Ge" morph="_" norm="venue">venue</w>
<w token="presto-48" lemma="," pos="Fw" morph="_" norm=",">,</w>
<w token="presto-49" lemma="le" pos="Da" morph="NOMB.=s|GENRE=m" norm="le">le</w>
<w token="presto-50" lemma="curé" pos="Nc" morph="NOMB.=s|GENRE=m" norm="curé">curé</w>
<w token="presto-51" lemma="venir" pos="Vvc" morph="_" norm="vint">vint</w>
<w token="presto-52" lemma="il" pos="Pp" morph="_" norm="leur">leur</w>
<w token="presto-53" lemma="demander" pos="Vvn" morph="_" norm="demander">demander</w>
<w token="presto-54" lemma="un" pos="Dn" morph="NOMB.=s|GENRE=m" norm="un">un</w>
<w token="presto-55" lemma="peu" pos="Pi" morph="_" norm="peu">peu</w>
<w token="presto-56" lemma="de" pos="S" morph="_" norm="de">de</w>
<w token="presto-57" lemma="farine" pos="Nc" morph="_" norm="farine">farine</w>
<w token="presto-58" lemma="pour" pos="S" morph="_" norm="pour">pour</w>
<w token="presto-59" lemma="le" pos="Da" morph="NOMB.=p|GENRE=m" norm="les">les</w>
<w token="presto-60" lemma="pauvre" pos="Nc" morph="NOMB.=p|GENRE=f" norm="pauvres">pauvres</w>
<w token="presto-61" lemma="de" pos="S" morph="_" norm="de">de</w>
<w token="presto-62" lemma="le" pos="Da" morph="NOMB.=s|GENRE=f" norm="la">la</w>
<w token="presto-63" lemma="paroisse" pos="Nc" morph="NOMB.=s|GENRE=f" norm="paroisse">paroisse</w>
<w token="presto-64" lemma="." pos="Fs" morph="_" norm=".">.</w>
</s>
</p></div>
</body></text>
</TEI>
