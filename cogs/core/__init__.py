"""What every cog builds on: routing an interaction, finding its table, and answering it."""
