"""What happens around tables, as the gateway tells it."""
