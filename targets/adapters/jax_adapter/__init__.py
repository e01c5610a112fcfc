"""The adapter for JAX.

It turns a case into Python source and runs that. A stand-alone script is the same source with the
values and the checks written out, so each op and each kind of case is spelled once.
"""

import os

# JAX and XLA read these when they are imported.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
# Several adapters may share a GPU.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
