"""What all Python adapters share: the messages of docs/targets.md, and a fork server."""
