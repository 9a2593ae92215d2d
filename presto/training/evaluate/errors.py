"""Where a model goes wrong, from the table of tokens that `evaluate.score` makes."""

import numpy as np
import pandas as pd

CONTEXT = 6  # tokens on each side
EXAMPLES = 2
# Most tokens are all but certain, so the bins narrow towards 1.
BINS = [0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1]


def confusion(tokens: pd.DataFrame) -> pd.DataFrame:
    """How often each gold tag was given each tag, the commonest first."""
    pairs = tokens.loc[tokens["pos_right"].notna(), ["gold_pos", "pos"]]
    counts = pairs.groupby(["gold_pos", "pos"]).size().sort_values(ascending=False, kind="stable")
    return counts.rename_axis(["gold", "given"]).reset_index(name="count")


def commonest(tokens: pd.DataFrame, limit: int = 30) -> pd.DataFrame:
    """The commonest errors of tag and of lemma, with a row for each of their first examples in context."""
    rows = []
    for measure in ("pos", "lemma"):
        wrong = tokens[tokens[f"{measure}_right"] == 0]
        groups = wrong.groupby([wrong["form"].str.lower(), f"gold_{measure}", measure]).indices
        for (_, gold, given), places in sorted(groups.items(), key=lambda group: -len(group[1]))[:limit]:
            for at in wrong.index[places[:EXAMPLES]]:
                token, near = tokens.loc[at], tokens.loc[at - CONTEXT : at + CONTEXT]
                forms = near["form"][near["sentence"] == token["sentence"]]
                context = " ".join(forms.loc[: at - 1]), token["form"], " ".join(forms.loc[at + 1 :])
                place = token["century"], token["file"], token["line"]
                rows.append((measure, gold, given, len(places), *context, *place))
    names = ["measure", "gold", "given", "count", "left", "form", "right", "century", "file", "line"]
    return pd.DataFrame(rows, columns=names)


def calibration(tokens: pd.DataFrame) -> pd.DataFrame:
    """For each band of confidence: its tokens, their mean confidence and their accuracy, in percent."""
    scored = tokens[["confidence", "pos_right"]].dropna()
    bands = scored.groupby(np.digitize(scored["confidence"], BINS[1:-1]))
    rows = [(100 * BINS[band], 100 * BINS[band + 1], len(group), *(100 * group.mean())) for band, group in bands]
    return pd.DataFrame(rows, columns=["from", "to", "tokens", "confidence", "accuracy"])


def calibration_error(bands: pd.DataFrame) -> float:
    """The mean gap between confidence and accuracy, in points."""
    return float(np.average((bands["confidence"] - bands["accuracy"]).abs(), weights=bands["tokens"]))
