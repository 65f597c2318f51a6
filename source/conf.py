# For `sphinx-build source out`, as Read the Docs runs it. Settings belong in ../conf.py.
from proofbook import use_conf_above

use_conf_above(globals())
