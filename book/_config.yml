# `kugiri book` and `kugiri run` copy this folder, add the chapters, and build it.
title: kugiri
author: The kugiri developers
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [extra]
execute:
  execute_notebooks: "off"
bibtex_bibfiles: [bib/senses.bib, bib/paraphrase.bib, bib/translation.bib]
parse:
  myst_enable_extensions: [colon_fence, dollarmath]
html:
  favicon: _static/icon.svg
  use_multitoc_numbering: false
launch_buttons:
  binderhub_url: ""
sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list has sphinx_thebe, whose script is in each page twice and raises an error.
    extensions:
      - jupyter_book
      - kugiri.book.extension
      - myst_nb
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_jupyterbook_latex
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
    html_context:
      default_mode: auto
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_render_markdown_format: myst
    nb_merge_streams: true
    bibtex_reference_style: kugiri
    bibtex_default_style: kugiri
    bibtex_tooltips: false
    add_module_names: false
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    autodoc_member_order: bysource
    default_role: code
    toc_object_entries: false
    html_extra_path: [extra]
    myst_heading_anchors: 3
    myst_ref_domains: [std]  # a link to "senses" is to the chapter, and not to the method of that name
