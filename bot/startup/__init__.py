"""Starting the bot's process, connecting it to Discord, and stopping it."""
