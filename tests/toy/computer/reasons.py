def explain(view, events, move, instead_of):
    return f"That leaves {view.left - int(move[-1])} crumbs."


def dealt_cards(turn):
    return False
