"""The one harness. A `Task` gives items and metrics, a `System` gives outputs, and a `Trial` scores and compares them.

A `Design` is what a chapter fixes, and a `Study` is a design with its parameters and systems, which gives `Results`.
"""

from kugiri.evaluation.claims import Claim, Part, claim_rows
from kugiri.evaluation.design import Add, Design, Experiment, Run
from kugiri.evaluation.records import Row, Tables, labelled
from kugiri.evaluation.resampling import Estimate, interval, mean, over_seeds, weights
from kugiri.evaluation.results import Results
from kugiri.evaluation.settings import RunSettings
from kugiri.evaluation.study import Study
from kugiri.evaluation.task import Frames, ItemSet, Key, Score, Task, Training, with_parse
from kugiri.evaluation.trial import Entry, System, Trial, score_rows
