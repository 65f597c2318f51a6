# Read the Docs builds one language a project. Add a project of this repository for each other
# language, and name it as a translation of the first.
version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.13"
  apt_packages:
    - fonts-noto-cjk # for the drawings and the cover

python:
  install:
    - requirements: requirements.txt

# Commit proofs/records/, or each project will run the proofs and show numbers of its own.
sphinx:
  configuration: source/conf.py

# For a PDF, add `pdf` here, and above the packages that `proofbook tools` lists.
formats:
  - epub
