<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Lettre (pastiche)</title><author>Anonyme</author></titleStmt>
<publicationStmt><p>A pastiche written by a language model.</p></publicationStmt>
<sourceDesc><bibl><date when="1660"/></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><pb n="1"/><head>A mon frere</head>
<p>Ie vous escris de la <w xml:id="v">ville</w>, où le gouver-<fw>neur</fw><pb n="2"/>neur<note>Il est
mort depuis.</note> nous retient. Les kerbres du jardin sont en fleur, &amp; le zorglub chante
<foreign>tota nocte</foreign>. Ie suis <w lemma="LAS">las</w> de ceste vie.</p>
</body></text></TEI>
