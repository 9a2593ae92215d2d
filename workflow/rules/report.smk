# The report, in parts that are each made again only when their own inputs change.

REPORT_PARTS.append("results/.state/sections/change.json")


localrules:
    write_report,
    check_inputs,


rule describe_corpus:
    input:
        batches=BATCHES,
    output:
        part="results/.state/sections/corpus.json",
        missing=multiext("results/lexicon/missing", ".tsv", ".xlsx"),
    log:
        "results/logs/describe_corpus.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=plan.part(
            *"texts metadata gold periods exports rules patches annotations".split()
        ),
        sheet=plan.gold,
        unread=lambda wildcards: plan.unread,
    shell:
        "presto step corpus {output.part} --settings {params.settings:q} > {log}"


rule describe_change:
    input:
        corpus="results/index",
    output:
        "results/.state/sections/change.json",
    log:
        "results/logs/describe_change.log",
    conda:
        "../envs/presto.yaml"
    params:
        settings=plan.part("periods", "report"),
    shell:
        "presto step change {output} --settings {params.settings:q} > {log}"


rule write_report:
    input:
        parts=REPORT_PARTS,
    output:
        report("results/report/index.html"),
    log:
        "results/logs/write_report.log",
    conda:
        "../envs/presto.yaml"
    shell:
        "presto step report {input.parts} > {log}"


# A bad file fails the run here, once the other files and the report are done.
rule check_inputs:
    input:
        parts=REPORT_PARTS,
        page="results/report/index.html",
    output:
        touch("results/.state/checked.done"),
    log:
        "results/logs/check_inputs.log",
    retries: 0
    conda:
        "../envs/presto.yaml"
    shell:
        "presto step check {input.parts} > {log}"
