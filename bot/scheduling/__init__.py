"""Work that happens at a stored time: deadlines, computers' turns and jobs."""
