# conda supplies what pip cannot: PyTorch without CUDA, and spaCy's English model.
# `make env` then installs the rest with pip. On Linux x86-64 it reads locks/conda-linux-64.txt in place of this file.
name: kugiri
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - numpy=2.5.4
  - pytorch=2.13.0=cpu*
  - spacy=3.8.16
  - spacy-model-en_core_web_sm=3.8.0
  - thinc=8.3.13
