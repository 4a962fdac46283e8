def choose(view, events, seed, effort):
    return f"peck {view.left % 3 or 1}"
