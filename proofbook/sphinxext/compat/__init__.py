"""Every patch to Sphinx, MyST and docutils, and every use of their private parts."""

# ruff: noqa: F403
from proofbook.sphinxext.compat.builders import *
from proofbook.sphinxext.compat.environment import *
from proofbook.sphinxext.compat.files import *
from proofbook.sphinxext.compat.outlines import *
from proofbook.sphinxext.compat.parsing import *
from proofbook.sphinxext.compat.speed import *
from proofbook.sphinxext.compat.translating import *
from proofbook.sphinxext.compat.walks import *
from proofbook.sphinxext.compat.wrapping import *
from proofbook.sphinxext.compat.writer_speed import *
