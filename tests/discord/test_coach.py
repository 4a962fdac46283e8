from tests.support.club import labels, text
from tests.support.positions import about_to_win, cubirds


async def test_a_hint_is_private_gives_a_reason_and_shows_on_the_table(club):
    await club.start(about_to_win())
    assert "not your turn" in await club.bob.refused("hint")
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left")
    for hint in (await club.ann.tap(club.ann.hand, "Hint"), await club.ann.slash("hint")):
        assert hint.is_ephemeral
        assert (
            "Flock your owls.** That completes your collection, and wins the game." in hint.content
        )
    assert "(2 hints)" in text(club.board())
    await club.ann.tap(club.ann.hand, "Flock")
    assert not await club.rows("SELECT * FROM ratings")


async def test_the_host_turns_hints_off(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await club.bob.tap(lobby, "Join")
    assert "Only the host" in text(await club.bob.tap(lobby, "Turn hints off"))
    with club.dealing(cubirds()):
        await club.ann.tap(lobby, "Turn hints off", "Start")
    assert "Hint" not in labels(club.ann.hand)
    assert "Hints are off" in await club.ann.refused("hint")
    await club.ann.slash("hint", allow=True)
    assert "Hint" in labels(club.ann.hand)


async def test_a_review_charts_the_game_and_names_a_costly_move(club):
    assert "no finished game" in await club.ann.refused("review")
    collections = ("3 duck 2 owl", "3 magpie 2 parrot")
    await club.start(cubirds(("2 robin 2 owl toucan", "4 parrot duck"), collections=collections))
    await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left", "Don't flock", "Pass up the win")
    await club.play()
    await club.restart()
    review = await club.ann.slash("review")
    assert review.is_ephemeral
    assert "Pass on the flock. It was better to **Flock your owls**" in text(review)
    assert "estimates" in text(review)
    assert [attachment["filename"] for attachment in review.attachments] == ["chances.png"]
