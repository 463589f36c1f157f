"""Other learners with the information that LAYLA has."""

from layla_ref.baselines.fictitious_play import FictitiousPlay
from layla_ref.baselines.m_qubed import MQubed
from layla_ref.baselines.q_learning import QLearning
from layla_ref.baselines.satisficing import Satisficing
from layla_ref.baselines.tit_for_tat import TitForTat
from layla_ref.baselines.wolf_phc import WolfPhc

__all__ = ["KINDS", "FictitiousPlay", "MQubed", "QLearning", "Satisficing", "TitForTat", "WolfPhc"]

KINDS: dict[str, type] = {
    "satisficing": Satisficing,
    "m-qubed": MQubed,
    "q-learning": QLearning,
    "wolf-phc": WolfPhc,
    "fictitious-play": FictitiousPlay,
    "tit-for-tat": TitForTat,
}
"""The kinds by their names in experiment files."""
