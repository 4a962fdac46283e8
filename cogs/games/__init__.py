"""Each game in Discord: its commands, prompts, text, pictures and lessons."""
