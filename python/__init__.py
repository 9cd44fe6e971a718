"""The Python executor: it calls a framework for sortfuzz, and never judges."""
