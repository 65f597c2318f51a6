"""Taking messages out of Sphinx's pages, and putting translations in."""
