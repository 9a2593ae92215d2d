# The rounds of annotation. `presto run sheets` prepares the next one; any run takes in those returned.
# People's files stand under annotations/ and are only read. Rules know them by their digests.

from presto.project.rounds import retrains, rounds
from presto.recipe.sources import Sources

ROUNDS = rounds(plan.settings)
MERGED = [f"results/gold/rounds/{name}/merged.tsv" for name in ROUNDS]
RETRAINED = [
    f"results/gold/rounds/{name}/model" for name in ROUNDS if retrains(plan.settings)
]
START = ["results/gold/modern-model"] if plan.settings.rounds.start == "modern" else []
# After annotations/ is removed, its corrections must still be taken out of the texts.
CORRECTIONS = (
    ["results/gold/corrections"]
    if plan.settings.annotations.exists() or Path("results/gold/corrections").exists()
    else []
)
GOLD_SETTINGS = plan.part(
    *"texts metadata model tagset periods reading rules patches annotations gold rounds".split()
)

if plan.settings.annotations.exists():
    REPORT_PARTS.append("results/.state/sections/rounds.json")


localrules:
    sheets,


rule sheets:
    input:
        "results/gold/next/sheets",
        "results/gold/next/report.html",


rule train_modern_model:
    input:
        data=layout.FETCHED,
    output:
        directory("results/gold/modern-model"),
    log:
        "results/logs/train_modern_model.log",
    conda:
        "../envs/presto.yaml"
    params:
        treebanks=lambda wildcards: [
            str(path) for path in Sources().files("ud/fr_gsd*", "ud/fr_sequoia*")
        ],
    shell:
        "presto train {params.treebanks:q} -o {output} > {log}"


rule sample_passages:
    input:
        merged=MERGED,
        corrections=CORRECTIONS,
        models=RETRAINED[-1:] + START,
    output:
        "results/gold/next/1-sample.tsv",
    log:
        "results/logs/sample_passages.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=GOLD_SETTINGS,
        sources=lambda wildcards: plan.digest_of(
            plan.settings.texts, plan.settings.annotations
        ),
        gold=lambda wildcards: plan.gold,
        tagger=lambda wildcards: plan.tagger,
    shell:
        "presto step sample {output} --settings {params.settings:q} > {log}"


rule project_lexicon:
    input:
        "results/gold/next/1-sample.tsv",
    output:
        "results/gold/next/2-projected.tsv",
    log:
        "results/logs/project_lexicon.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=GOLD_SETTINGS,
    shell:
        "presto step project {input} {output} --settings {params.settings:q} > {log}"


rule simplify_tags:
    input:
        "results/gold/next/2-projected.tsv",
    output:
        "results/gold/next/3-simplified.tsv",
    log:
        "results/logs/simplify_tags.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=GOLD_SETTINGS,
        table=plan.digest_of(*filter(None, [plan.settings.rounds.tags])),
    shell:
        "presto step simplify {input} {output} --settings {params.settings:q} > {log}"


rule disambiguate_sample:
    input:
        table="results/gold/next/3-simplified.tsv",
        models=RETRAINED[-1:] + START,
    output:
        table="results/gold/next/4-disambiguated.tsv",
        page="results/gold/next/report.html",
    log:
        "results/logs/disambiguate_sample.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=GOLD_SETTINGS,
    shell:
        "presto step disambiguate {input.table} {output.table} --settings {params.settings:q} > {log}"


rule write_sheets:
    input:
        "results/gold/next/4-disambiguated.tsv",
    output:
        directory("results/gold/next/sheets"),
    log:
        "results/logs/write_sheets.log",
    conda:
        "../envs/presto.yaml"
    params:
        format=plan.settings.rounds.format,
    shell:
        "presto gold sheets {input} -o {output} --format {params.format} > {log}"


# The conflict tables are not declared, so that a decision typed into them is read and not deleted.
rule merge_round:
    output:
        merged="results/gold/rounds/{name,[^/]+}/merged.tsv",
        gold="results/gold/rounds/{name,[^/]+}/gold.tsv",
        agreement="results/gold/rounds/{name,[^/]+}/agreement.tsv",
        differences="results/gold/rounds/{name,[^/]+}/differences.tsv",
        problems="results/gold/rounds/{name,[^/]+}/problems.tsv",
        page="results/gold/rounds/{name,[^/]+}/report.html",
    log:
        "results/logs/merge_round-{name}.log",
    conda:
        "../envs/presto.yaml"
    params:
        folder=lambda wildcards: str(ROUNDS[wildcards.name].absolute()),
        sheets=lambda wildcards: plan.digest_of(ROUNDS[wildcards.name]),
        options=lambda wildcards: plan.lexicon_options,
        tagger=lambda wildcards: plan.tagger,
    shell:
        "presto merge {params.folder:q} -o results/gold/rounds/{wildcards.name} {params.options:q} 2> {log}"


rule anchor_corrections:
    input:
        merged=MERGED,
    output:
        directory("results/gold/corrections"),
    log:
        "results/logs/anchor_corrections.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=plan.part(*"texts model reading rules patches annotations".split()),
        texts=lambda wildcards: plan.texts,
        work=lambda wildcards: plan.digest_of(plan.settings.annotations / "texts"),
    shell:
        "presto step anchor --settings {params.settings:q} > {log}"


rule train_round:
    input:
        start=START,
        gold=lambda wildcards: [
            f"results/gold/rounds/{name}/gold.tsv"
            for name in list(ROUNDS)[: list(ROUNDS).index(wildcards.name) + 1]
        ],
    output:
        directory("results/gold/rounds/{name,[^/]+}/model"),
    log:
        "results/logs/train_round-{name}.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=plan.part(*"model tagset rules patches annotations rounds".split()),
        tagger=lambda wildcards: plan.tagger,
    shell:
        "presto step train-round {output} --settings {params.settings:q} > {log}"


rule describe_rounds:
    input:
        merged=MERGED,
        corrections=CORRECTIONS,
        models=RETRAINED[:-1] + START if ROUNDS else [],
    output:
        "results/.state/sections/rounds.json",
    log:
        "results/logs/describe_rounds.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=GOLD_SETTINGS,
        work=lambda wildcards: plan.digest_of(plan.settings.annotations),
    shell:
        "presto step rounds {output} --settings {params.settings:q} > {log}"
