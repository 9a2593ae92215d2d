version: 1
texts: texts
metadata: metadata.csv
model: default
tagset: presto
exports: [conllu, parquet, tsv]
periods:
  Early: [1500, 1609]
  Late: [1610, 1715]
reading: {skip: [stage], keep: [del], branches: [reg], notes: [note, gloss]}
rules: rules
patches: patches
annotations: annotations
gold: gold
training: {adapt: none, engine: presto, from_scratch: true, rules_only: false, tune: 2, seed: 3}
rounds: {tokens: 500, passage: 20, sampling: random, start: model, retrain: false, tags: , format: xlsx, seed: 4}
report: {lemmas: [de], spellings: [roi], years: 50, top: 5}
rebuild: {seed: 2}
batches: 2
