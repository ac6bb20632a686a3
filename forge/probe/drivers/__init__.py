"""One module for each host program. They run in the worker, so use only the standard library."""
