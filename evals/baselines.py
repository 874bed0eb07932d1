"""The resolvers that refgate is set beside, as scorers."""

from pathlib import Path

from agent_tools.evals.feature_baseline import FeatureResolver
from agent_tools.evals.scorers import Scorer


def feature_scorer(training: Path) -> Scorer:
    """Hand-made features, fitted on the `training` file or on a folder's `train` files."""
    settings = {"scorer": "features", "fit": training.resolve().name}
    return Scorer(FeatureResolver.fitted(training).resolve, settings, references_only=True)


def reranker_scorer() -> Scorer:
    """The untrained reranker. It needs the torch extra, and downloads its model."""
    from agent_tools.evals.reranker_baseline import RERANKER, RerankerResolver

    return Scorer(RerankerResolver().resolve, {"scorer": "reranker", "model": RERANKER}, references_only=True)
