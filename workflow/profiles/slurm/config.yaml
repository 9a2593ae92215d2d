# `presto run --profile slurm`. To name a partition or an account, copy this folder and add
# slurm_partition and slurm_account under default-resources. See docs/cluster.md.
executor: slurm
jobs: 16
retries: 2
latency-wait: 60
rerun-incomplete: true

# Memory is in MB and time in minutes. A job that is tried again gets more of both.
default-resources:
  mem_mb: 2000 * attempt
  runtime: 20 * attempt

set-threads:
  tag_texts: 4
  train_model: 2
  rebuild_model: 2

set-resources:
  tag_texts:
    mem_mb: 1500 * threads * attempt
    runtime: 60 * attempt
  index_tokens:
    mem_mb: 4000 * attempt
    runtime: 30 * attempt
  describe_change:
    mem_mb: 4000 * attempt
  train_model:
    mem_mb: 6000 * attempt
    runtime: 120 * attempt
  train_round:
    mem_mb: 6000 * attempt
    runtime: 120 * attempt
  train_modern_model:
    mem_mb: 6000 * attempt
    runtime: 120 * attempt
  archaise_lexicon:
    mem_mb: 6000 * attempt
  build_lexicon:
    mem_mb: 4000 * attempt
  rebuild_model:
    mem_mb: 24000 * attempt
    runtime: 480 * attempt
