"""The chance that a draft is a good paraphrase: a logistic regression on what is known of it.

The weights are fitted to `studies/paraphrase/drafts.csv`, which holds model-labelled drafts of development sentences.
"""

from collections.abc import Mapping

from scipy.special import expit

PRETRAINED = {
    "bias": 3.229,
    "surprise": -0.198,
    "added_loss": -0.197,
    "length": 0.448,
    "role_lost": -0.5,
    "pronoun_moved": -1.799,
    "time_moved": 0.704,
    "place_opens": -0.463,
    "has_pointer": -0.534,
    "name_relinked": 0.523,
    "active": 0.226,
    "apposed": 0.566,
    "deferred": -0.601,
    "equated": -0.185,
    "exchanged": -0.029,
    "fronted": -0.512,
    "moved": -1.816,
    "passive": 0.985,
    "possessive": -0.556,
    "recipient": 0.451,
    "reported": 1.037,
    "source": 1.02,
    "unpacked": -0.586,
}
TRAINED = {
    "bias": 2.762,
    "surprise": -0.114,
    "added_loss": 0.006,
    "length": -0.667,
    "role_lost": -0.508,
    "pronoun_moved": -0.151,
    "time_moved": 0.936,
    "place_opens": 1.288,
    "has_pointer": -1.57,
    "name_relinked": 0.0,
    "exchanged": 1.01,
    "fronted": -0.061,
    "moved": -0.145,
    "passive": 0.657,
    "unpacked": -1.461,
}


def confidence(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return float(expit(sum(weights.get(name, 0) * value for name, value in features.items())))
