"""Serves one of the adapters in this folder: `python serve.py jax_adapter`."""

import importlib
import sys

from plumbing.server import serve

if __name__ == "__main__":
    serve(lambda start: importlib.import_module(f"{sys.argv[1]}.adapter").load(start))
