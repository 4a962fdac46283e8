"""Tables, storage, settings, the Discord client and the command line."""
