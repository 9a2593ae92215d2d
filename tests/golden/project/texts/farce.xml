<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Farce (pastiche)</title></titleStmt>
<publicationStmt><p>A pastiche written by a language model.</p></publicationStmt>
<sourceDesc><bibl><date when="1500"/></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><pb n="a1"/><sp><speaker>Le valet</speaker><stage>Il frappe.</stage>
<l n="1">Ouurez au <del>prince</del> roy, car il est de<lb break="no"/>hors,</l>
<l n="2">Et <choice><orig>veult</orig><reg>veut</reg></choice> du pain de <name>Pa</name>ris.</l></sp>
</body></text></TEI>
