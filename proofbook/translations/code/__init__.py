"""The words in shown code and in what a proof prints. Builds and the audit both work from here."""
