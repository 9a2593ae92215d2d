"""Where things are in a project. Every path starts from the project's folder."""

from pathlib import Path

CONFIG = Path("config.yaml")
RESULTS = Path("results")
TAGGED = RESULTS / "tagged"
EXPORTS = RESULTS / "exports"
TOKENS = RESULTS / "tokens"
INDEX = RESULTS / "index"
MODELS = RESULTS / "models"
MISSING = RESULTS / "lexicon" / "missing.tsv"
EVALUATION = RESULTS / "evaluation"
REPORT = RESULTS / "report" / "index.html"
LOGS = RESULTS / "logs"
STATE = RESULTS / ".state"  # what has been done, so that it is not done again
FETCHED = STATE / "fetched.done"


def batch_marker(batch: int | str) -> Path:
    return STATE / f"batch-{batch}.done"
