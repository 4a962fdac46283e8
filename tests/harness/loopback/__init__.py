"""A lean Discord on 127.0.0.1, with people in it, for driving the real bot's process."""
