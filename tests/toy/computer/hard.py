def choose(view, events, seed, effort):
    return f"peck {view.left % 3 or 1}"


def rest_of_turn(view, events, move, seed, effort):
    return ()
