"""The Sphinx extension. `events.register` has the order in which things happen."""
