"""Getting on to Discord: what is checked and done first, and what is said when that fails."""
