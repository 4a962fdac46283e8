"""The building blocks of messages: drafts, controls, names, positions and narration."""
