#!/bin/sh
# Encodes the vertical files of this folder for the Corpus Workbench. Usage: sh cwb-encode.sh [corpus name]
set -eu
cd "$(dirname "$0")"
name=$(printf %s "${1:-presto}" | tr A-Z a-z)
case $name in [!a-z]*|*[!a-z0-9_-]*) echo "A corpus name is a letter, then letters, digits, _ or -." >&2; exit 2;; esac
mkdir -p "cwb/data/$name" cwb/registry
# cwb-makeall keeps any index that it finds, although that is of the texts as they were.
for kind in avs avx cnt corpus crc crx hcd huf idx lexicon rdx rev rng srt syn; do rm -f "cwb/data/$name"/*.$kind; done
cwb-encode -c utf8 -x -s -B -d "$PWD/cwb/data/$name" -R "$PWD/cwb/registry/$name" \
  -f ./arbre_1620.vrt \
  -f ./conte.vrt \
  -f ./farce.vrt \
  -f './sous dossier/lettre.vrt' \
  -P lemma -P pos -P morph -P norm -P id -P head -P relation -S s:0+type -S text:0+id+title+author+genre+year+century+lieu+period -0 g
cwb-makeall -r "$PWD/cwb/registry" -V "$(printf %s "$name" | tr a-z A-Z)"
