from tests.toy.computer.hard import choose

__all__ = ["choose"]
