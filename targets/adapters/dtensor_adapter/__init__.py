"""The adapter for PyTorch's DTensor.

It turns a case into Python source. That runs in a simulator, on real processes, and in a finding's
stand-alone script, so each op is spelled once.
"""

import os

# Ranks talk over loopback alone. Threads would not survive a fork.
os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
os.environ.setdefault("OMP_NUM_THREADS", "1")
