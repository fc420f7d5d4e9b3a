"""The templates and styles of labsite: a MkDocs theme that extends Material."""
