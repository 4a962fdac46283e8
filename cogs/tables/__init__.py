"""A table's messages: what each one shows, who gets it, and how it is delivered."""
