<teiCorpus>
<TEI><text><body><p>wuwu tyogra loklok tyotyo lokgra tyotyo <choice><orig>elle</orig><reg>ele</reg></choice></p></body></text></TEI>
<TEI><text><body><p>grapik dzupik kaphé loklok dzupik phépik <choice><orig>elle</orig><reg>ele</reg></choice></p></body></text></TEI>
</teiCorpus>
