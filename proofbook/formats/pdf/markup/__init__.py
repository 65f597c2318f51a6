"""Raw HTML, which Sphinx's LaTeX writer would drop, as nodes that it prints."""
