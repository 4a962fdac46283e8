"""Tables: what they hold, the pure changes that can happen to them, and their clocks."""
