"""Tables: what they hold, and the pure changes that can happen to them."""
