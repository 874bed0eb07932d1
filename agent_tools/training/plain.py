"""Fits the linear scorer that shares the pick among long descriptions, which the encoder learns by heart."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from agent_tools.training.batch import Reference


def write_plain(examples: Sequence[Reference], path: Path) -> None:
    """One weight for each feature, fitted so that the entity meant outscores each of its rivals."""
    leads = []
    for example in examples:
        if example.reading.is_wordy and len(example.answer) == 1:
            features = example.reading.features[example.reading.candidates]
            leads += list(features[example.answer] - np.delete(features, example.answer, 0))
    signs = (-1) ** np.arange(len(leads))
    fitted = LogisticRegression(C=0.1, fit_intercept=False, max_iter=500).fit(np.array(leads) * signs[:, None], signs)
    np.save(path, fitted.coef_[0].astype(np.float32))
