"""Discord: commands and buttons in; embeds, pictures and wording out."""
