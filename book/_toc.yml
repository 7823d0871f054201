format: jb-book
root: index
parts:
  - caption: The studies
    chapters:
      # The registry's studies go before these, and its benchmarks after.
      - file: together
  - caption: Manual
    chapters:
      - file: manual/install
      - file: manual/running
      - file: manual/editing
      - file: manual/own-data
      - file: manual/own-system
      - file: manual/sweeps
      - file: manual/library
        sections:
          - file: manual/senses
          - file: manual/paraphrase
          - file: manual/translation
          - file: manual/reference
      - file: manual/formats
      - file: manual/architecture
      - file: manual/publishing
  - caption: Sources
    chapters:
      - file: data
      - file: references
