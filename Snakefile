# presto's workflow. `presto run` starts it in a project; `snakemake` here runs it on examples/.
# The rules only call the package. The targets are described in docs/workflow.md.

from snakemake.utils import available_cpu_count, min_version

from presto.project import layout
from presto.project.plan import after_jobs, before_jobs, make_plan, shell_prefix

min_version("9.27")

# Without --cores or --jobs, use every core.
if workflow.resource_settings.cores is workflow.resource_settings.nodes is None:
    workflow.resource_settings.cores = available_cpu_count()
    workflow.register_resource("_cores", available_cpu_count())

# In a rule, `presto` is this very installation, whatever is on the PATH.
shell.prefix(shell_prefix())

# config.yaml is read and checked here; `config` holds only what --config and --configfile override.
plan = make_plan(config, workflow.is_main_process)

BATCHES = [str(layout.batch_marker(batch)) for batch in range(plan.settings.batches)]
ALL_CORES = 32  # Snakemake lowers a job's threads to the cores that the run was given

# A rule file adds to these: the parts of the report in their order, written by presto.report.stored.save,
# and whatever else the default target makes.
REPORT_PARTS = ["results/.state/sections/corpus.json"]
TARGETS = []


include: "workflow/rules/gold.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/tagging.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/model.smk"


onstart:
    before_jobs(workflow.dag)


onsuccess:
    after_jobs(workflow.dag)


onerror:
    after_jobs(workflow.dag)


localrules:
    all,


rule all:
    default_target: True
    input:
        BATCHES,
        REPORT_PARTS,
        TARGETS,
        "results/index",
        "results/lexicon/missing.tsv",
        "results/report/index.html",
        "results/.state/checked.done",
