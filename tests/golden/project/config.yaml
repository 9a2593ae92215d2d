# Laid over tests/released/v1/project, which brings two texts, a round of sheets, journals, rules and patches.
model: tiny
metadata: metadata.csv
exports: [conllu, parquet, pyrrha, tsv, txm, vrt]
periods: 50
reading: {skip: [stage]}
rounds: {tokens: 40, passage: 10, sampling: random, retrain: false, format: tsv}
