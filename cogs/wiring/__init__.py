"""Making each cog, and handing it what it needs."""
