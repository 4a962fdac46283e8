from games.facts import Reasons, fact


@fact
def leaves(crumbs):
    return f"That leaves {crumbs} crumbs."


def reasons(view, events, move, then, instead_of):
    return Reasons([leaves(view.left - int(move[-1]))], [])


def dealt_cards(turn):
    return False
