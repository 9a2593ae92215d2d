# The named targets: `lexicon` writes the archaised lexicon, and `model` and `parser` rebuild those that ship.

from presto.files import BUNDLED
from presto.recipe.sources import MANIFEST

RECIPE = plan.digest_of(MANIFEST, BUNDLED / "lexicons", BUNDLED / "rules_archaism")
# With these, glibc keeps the memory that torch frees at each step, which saves a third of the time.
KEEP_MEMORY = "MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000"


localrules:
    lexicon,
    model,
    parser,
    fetch_data,


rule lexicon:
    input:
        "results/lexicon/archaised",


rule model:
    input:
        "results/model",


rule parser:
    input:
        "results/parser",


rule archaise_lexicon:
    output:
        directory("results/lexicon/archaised"),
    log:
        "results/logs/archaise_lexicon.log",
    conda:
        "../envs/presto.yaml"
    params:
        options=lambda wildcards: plan.lexicon_options,
        tagger=plan.tagger,
    shell:
        "presto lexicon archaise -o {output} {params.options:q} > {log}"


# The files are not declared, since the folder is a cache that may be shared and read-only.
rule fetch_data:
    output:
        touch(layout.FETCHED),
    log:
        "results/logs/fetch_data.log",
    conda:
        "../envs/presto.yaml"
    params:
        manifest=plan.digest_of(MANIFEST),
    shell:
        "presto step fetch > {log}"


rule build_lexicon:
    input:
        data=layout.FETCHED,
    output:
        "results/lexicon/modern.safetensors",
    log:
        "results/logs/build_lexicon.log",
    conda:
        "../envs/presto.yaml"
    params:
        recipe=RECIPE,
    shell:
        "presto lexicon build -o {output} > {log}"


# A stopped training resumes from its work folder, so that is no output: Snakemake would delete it.
rule rebuild_model:
    input:
        data=layout.FETCHED,
        lexicon="results/lexicon/modern.safetensors",
    output:
        directory("results/model"),
    log:
        "results/logs/rebuild_model.log",
    benchmark:
        "results/logs/rebuild_model.tsv"
    conda:
        "../envs/presto.yaml"
    threads: ALL_CORES
    params:
        seed=plan.settings.rebuild.seed,
        recipe=RECIPE,
        memory=KEEP_MEMORY,
    shell:
        "{params.memory} presto rebuild --lexicon {input.lexicon} -o {output}"
        " --work results/.state/rebuild-{params.recipe}-{params.seed}"
        " --seed {params.seed} --jobs {threads} > {log}"


# Each stage names its files in the work folder after what they depend on.
rule rebuild_parser:
    input:
        data=layout.FETCHED,
    output:
        directory("results/parser"),
    log:
        "results/logs/rebuild_parser.log",
    benchmark:
        "results/logs/rebuild_parser.tsv"
    conda:
        "../envs/presto.yaml"
    threads: ALL_CORES
    params:
        seed=plan.settings.rebuild.seed,
        recipe=RECIPE,
        memory=KEEP_MEMORY,
    shell:
        "{params.memory} presto rebuild-parser -o {output} --work results/.state/parser"
        " --seed {params.seed} --jobs {threads} > {log}"
