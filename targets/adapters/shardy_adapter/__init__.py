"""The adapter for Shardy. JAX writes a case's module, and Shardy's passes run on its text."""
