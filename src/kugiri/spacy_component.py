"""The spaCy component `kugiri_senses`, which spaCy finds by the package's entry point.

    nlp.add_pipe("kugiri_senses", config={"model": "senses.npz"})

spaCy imports this file whenever it makes a pipeline, so the sense model is imported only once the component is added.
"""

from spacy.language import Language
from spacy.tokens import Doc, Token

EXTENSIONS = ("sense", "sense_name", "sense_probabilities")


@Language.factory("kugiri_senses", assigns=[f"token._.{name}" for name in EXTENSIONS])
class SenseLabeller:
    """Sets `token._.sense` as `SenseModel.label` would. A context stops at a sentence's ends, if the `Doc` has them."""

    def __init__(self, nlp: Language, name: str, model: str) -> None:
        from kugiri.senses import SenseModel

        self.model = SenseModel.load(model)

    def __call__(self, doc: Doc) -> Doc:
        for name in EXTENSIONS:  # here, so that a pipeline that was pickled to another process has them too
            if not Token.has_extension(name):
                Token.set_extension(name, default=None)
        sentences = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
        labelled = self.model.label_many([token.text for token in sentence] for sentence in sentences)
        for sentence, labels in zip(sentences, labelled, strict=True):
            for token, label in zip(sentence, labels, strict=True):
                if label.probabilities:
                    attributes = token._  # each use of it builds a new object
                    attributes.sense = label.sense
                    attributes.sense_name = label.name
                    attributes.sense_probabilities = label.probabilities
        return doc
