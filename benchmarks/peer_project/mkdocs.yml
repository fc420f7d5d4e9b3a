# For MkDocs and for Zensical. Like Hugo, they leave math for the browser to set.
site_name: Notebook
theme:
  name: material
plugins:
  - search
markdown_extensions:
  - attr_list
  - tables
  - pymdownx.arithmatex:
      generic: true
  - pymdownx.highlight
  - pymdownx.superfences
