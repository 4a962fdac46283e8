"""Tables, storage, settings, the Discord client and the command line."""

__version__ = "0.2.0"
