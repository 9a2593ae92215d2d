# The project's gold: scoring the starting model on it, and training models of the project's own.

if plan.has_gold:
    REPORT_PARTS.append("results/.state/sections/accuracy.json")
    TARGETS.append("results/evaluation")
if plan.models:
    REPORT_PARTS.append("results/.state/sections/models.json")


rule score_gold:
    output:
        part="results/.state/sections/accuracy.json",
        evaluation=directory("results/evaluation"),
    log:
        "results/logs/score_gold.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=plan.part(
            *"gold metadata model periods rules patches training".split()
        ),
        gold=plan.gold,
        tagger=plan.tagger,
    shell:
        "presto step accuracy {output.part} --settings {params.settings:q} > {log}"


rule train_model:
    input:
        rounds=MERGED,
    output:
        directory("results/models/{name,[^/]+}"),
    log:
        "results/logs/train_model-{name}.log",
    conda:
        "../envs/presto.yaml"
    threads: ALL_CORES
    params:
        settings=plan.part(
            "gold",
            "metadata",
            "model",
            "periods",
            "training",
            "texts",
            "annotations",
            "tagset",
            "reading",
        ),
        training_set=lambda wildcards: plan.training_digest(wildcards.name),
    shell:
        "presto step train {output} --settings {params.settings:q} > {log}"


rule describe_models:
    input:
        models=list(plan.models.values()),
    output:
        "results/.state/sections/models.json",
    log:
        "results/logs/describe_models.log",
    conda:
        "../envs/presto.yaml"
    params:
        models=plan.models_json,
    shell:
        "presto step models {output} --models {params.models:q} > {log}"
