"""What outlasts a table: results, ratings, and the erasing of them."""
