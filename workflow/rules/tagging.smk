# From the texts to the tagged files, the exports and the search index.


# The tagged files are not declared: Snakemake would delete them all before tagging one new text.
# The plan removes a batch's marker when one of its texts has changed; see presto/project/shards.py.
rule tag_texts:
    input:
        models=list(plan.models.values()),
        corrections=CORRECTIONS,
    output:
        touch(layout.batch_marker("{batch,[0-9]+}")),
    log:
        "results/logs/tag_texts-{batch}.log",
    conda:
        "../envs/presto.yaml"
    threads: ALL_CORES
    params:
        settings=plan.part(
            *"texts metadata model tagset parse exports periods reading".split(),
            *"rules patches annotations batches".split(),
        ),
        models=plan.models_json,
    shell:
        "presto step tag --batch {wildcards.batch} --jobs {threads}"
        " --settings {params.settings:q} --models {params.models:q} > {log}"


rule index_tokens:
    input:
        batches=BATCHES,
    output:
        directory("results/index"),
    log:
        "results/logs/index_tokens.log",
    conda:
        "../envs/presto.yaml"
    threads: 2  # more would wait for the one that gathers the types
    shell:
        "presto step index --jobs {threads} > {log}"
