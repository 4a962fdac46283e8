"""Getting drafts to Discord."""
