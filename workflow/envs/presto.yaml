# The rules call presto through the Python that runs Snakemake, so they need nothing from this environment.
# It is one in which to install presto, and what `snakemake --lint` asks each rule to name.
channels:
  - conda-forge
dependencies:
  - python >=3.15
  - pip
