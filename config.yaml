# The settings of a presto project. Each is shown with its default, and may be left out.
# Paths start from this folder. After a change, `presto run` redoes only what depends on it.
version: 1

# The folder of your texts: TEI (.xml, .tei), plain text (.txt) or CoNLL-U. Subfolders are kept.
texts: examples

# A sheet (CSV, TSV or xlsx) of years, authors and columns of your own, which overrides the TEI headers.
# `presto info texts > metadata.tsv` gives a start.
metadata:

# `default` is the shipped model. Or name a model folder, or a TreeTagger .par file.
model: default

# presto, cattex or ud. Left empty: presto, or the model's own tags if it was trained on others.
tagset:

# true: give each word a head and a relation too.
parse: false

# What to write to results/exports/ besides the tagged TEI: any of tsv, conllu, vrt, txm, pyrrha, parquet, brackets.
exports: []

# `centuries`, a number of years such as 50, or your own periods with their first and last years:
#   periods:
#     Renaissance: [1500, 1609]
#     Classical: [1610, 1715]
periods: centuries

reading:
  skip: []       # TEI elements to leave untagged, besides the usual ones (teiHeader, fw, del...)
  keep: []       # usually skipped elements to read after all
  branches: []   # branches of choice and app to prefer, such as [reg, sic]; then come corr, expan, orig, lem
  notes: [note]  # elements that are notes: tagged apart from their sentence, and left out of the statistics

# Folders that are used if they exist.
rules: rules              # your spelling rules
patches: patches          # your additions to the lexicon, and removals from it
annotations: annotations  # people's work: returned sheets, and the corrections made in `presto serve`
gold: gold                # corrected samples, to measure accuracy and to train on

training:
  # none: tag with `model`. corpus: train one model on all of gold/. periods: train one for each period that
  # has gold, and use it for that period's texts. A model is used only where it beats `model`
  # by more than chance.
  adapt: none
  engine: presto       # or treetagger, which is always trained from scratch
  from_scratch: false  # true: do not start from `model`
  rules_only: false    # true: only learn correction rules on top of `model`
  curve: false         # true: add the parser's learning curve to the report, if gold/ has trees
  tune: 0              # the number of autotuning trials
  seed: 0              # of the 80/10/10 split and of the training

# `presto run sheets` prepares a round of annotation.
rounds:
  tokens: 2000         # in each round, shared evenly between periods and genres
  passage: 50          # the least number of tokens in a passage
  sampling: uncertain  # where the model is least sure, or random
  start: model         # what pre-annotates the first round: `model`, or a model of modern French (`modern`)
  retrain: true        # pre-annotate each later round with a model trained on those before it
  tags:                # your copy of lexicons/simplified_tags.tsv
  format: xlsx         # of the sheets: xlsx, tsv or pyrrha
  seed: 0

report:
  lemmas: [en, dans, dedans]  # plotted over time
  spellings: [être, roi]      # lemmas whose spellings are plotted over time
  years: 30                   # the width of a slice of time in those plots
  top: 12                     # how many specific nouns and verbs to list for each period

rebuild:
  seed: 1  # for `presto run model`; the shipped model was made with this one

# The number of jobs that share the tagging. One job uses every core of a machine, so raise it for a cluster.
batches: 1
