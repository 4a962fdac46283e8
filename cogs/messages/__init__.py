"""What each message says, as drafts that nothing has sent yet."""
