import asyncio
from unittest.mock import patch

import pytest

from cogs.games.cubirds import pictures
from tests.harness import simulator
from tests.harness.club import control, controls, labels, text
from tests.harness.contract import message_of
from tests.harness.positions import about_to_win, astrobirdz, cubirds

LAY = {"row": 1, "side": "left"}


async def test_a_cubirds_turn_is_a_species_then_a_labelled_place(club):
    await club.start(cubirds())
    hand = club.ann.hand
    assert club.channel.mention in hand.content
    assert "Row 1:" in text(hand)
    assert labels(hand) == ["1 owl", "2 robins"]
    assert not labels(club.bob.hand)
    await club.ann.tap(hand, "2 robins")
    assert [len(row["components"]) for row in hand.components[:4]] == [2] * 4
    assert labels(hand)[:2] == ["Row 1 left +2", "Row 1 right"]
    await club.ann.tap(hand, "Back", "2 robins", "Row 1 left")
    assert not labels(hand)
    assert "2 owls" in text(hand)
    for message in (club.board(), club.bob.hand):
        assert "Ann laid 2 robins on the left of row 1 and took 1 owl and 1 duck." in text(message)


async def test_refused_moves_say_why_and_change_nothing(club):
    ann, bob = club.ann, club.bob
    assert "no game here" in await ann.refused("cubirds draw")
    assert "no table here" in await ann.refused("table")
    await club.start(cubirds(("2 robin 3 owl duck", "parrot")))
    assert "not your turn" in await bob.refused("cubirds lay", species="parrot", **LAY)
    assert "don't have a seat" in await club.cat.refused("cubirds draw")
    assert "don't have a seat" in text(await club.cat.tap(club.board(), "My hand"))
    assert "You hold no toucans" in await ann.refused("cubirds lay", species="toucan", **LAY)
    assert "no such species" in await ann.refused("cubirds lay", species="@everyone", **LAY)
    assert "Lay one species first" in await ann.refused("cubirds pass")
    assert "Use `/cubirds`" in await ann.refused("astrobirdz first")
    assert "no finished game" in await ann.refused("record")
    await ann.slash("cubirds lay", species="ROBINS", **LAY)
    assert "needs 4, and you hold 2" in await ann.refused("cubirds flock", species="duck")
    assert "no draw on offer" in await ann.refused("cubirds draw")


async def test_refused_astrobirdz_moves(club):
    ann, bob = club.ann, club.bob
    await club.start(astrobirdz())
    assert "Choose your power first" in await ann.refused("astrobirdz play", card="blue 1")
    assert "only one blue 1" in await ann.refused(
        "astrobirdz exchange", card="blue 1", second="Blue 1"
    )
    await ann.slash("astrobirdz first")
    assert "do not hold pink 9" in await ann.refused("astrobirdz play", card="pink 9")
    assert "like pink 7" in await ann.refused("astrobirdz play", card="ace")
    await ann.slash("astrobirdz play", card="GREEN 5")
    assert "must follow green" in await bob.refused("astrobirdz play", card="pink 9")
    enabled = [c["label"] for c in controls(bob.hand) if not c.get("disabled")]
    assert enabled == ["green 3", "green 8", "Details"]
    assert await bob.suggestions("astrobirdz play", "card") == ["green 3", "green 8"]


async def test_autocomplete_offers_what_the_caller_may_play_now(club):
    assert await club.ann.suggestions("cubirds lay", "species") == []
    await club.start(cubirds(("2 robin 3 owl duck", "parrot")))
    assert await club.ann.suggestions("cubirds lay", "species") == ["owl", "duck", "robin"]
    assert await club.ann.suggestions("cubirds lay", "species", "Ducks") == ["duck"]
    for other in (club.bob, club.cat):
        assert await other.suggestions("cubirds lay", "species") == []
    await club.ann.slash("cubirds lay", species="robin", **LAY)
    assert await club.ann.suggestions("cubirds flock", "species") == ["owl"]


async def test_an_exchange_is_a_menu_and_a_confirmation(club):
    await club.start(astrobirdz())
    offered = await club.ann.suggestions("astrobirdz exchange", "second", "blue", card="blue 1")
    assert offered == ["blue 9"]
    hand = await club.ann.tap(club.ann.hand, "Or exchange", values=["3", "0"])
    assert "Trump: pink" in text(hand)
    assert "Exchange blue 1 and pink 2?" in text(hand)
    assert (await club.table()).step == 0
    await club.ann.tap(hand, "Exchange")
    assert "gave blue 1 and pink 2" in text(club.bob.hand)
    assert "exchanged 2 cards" in text(club.board())
    assert "blue 1" not in text(club.board())


async def test_a_button_that_would_end_the_round_says_so(club):
    await club.start(cubirds(("robin", "3 owl duck")))
    hand = await club.ann.tap(club.ann.hand, "1 robin", "Row 2 left")
    assert labels(hand)[:2] == ["Draw 2 cards", "Don't draw: ends the round"]
    await club.ann.tap(hand, "Draw")
    hand = await club.bob.tap(club.bob.hand, "1 duck", "Row 4 left", "Don't draw")
    assert labels(hand)[0] == "Flock 3 owls: keep 1, ends the round"


async def test_passing_up_a_winning_flock_asks_once_more(club):
    await club.start(about_to_win())
    hand = await club.ann.tap(club.ann.hand, "2 robins", "Row 1 left", "Don't flock")
    assert "You win at once" in text(hand)
    assert "`sure:True`" in await club.ann.refused("cubirds pass")
    await club.ann.tap(hand, "Pass up the win")
    assert (await club.table()).to_act == 1


async def test_a_lay_taken_back_leaves_no_trace_in_the_record(club):
    await club.start(about_to_win())
    hand = await club.ann.tap(club.ann.hand, "1 toucan")
    stale = control(hand, "Row 2 left")
    await club.ann.tap(hand, "Row 2 left")
    await club.restart()
    await club.ann.tap(hand, "Take back")
    assert "moved on" in text(await club.ann.press(hand, stale))
    await club.ann.slash("cubirds lay", species="toucan", row=4, side="left")
    await club.ann.slash("cubirds undo")
    await club.ann.tap(hand, "2 robins", "Row 1 left")
    assert "Take back" not in labels(hand), "the row was refilled"
    assert "turned up new cards" in text(await club.ann.tap(hand, "No take-back?"))
    assert "turned up new cards" in await club.ann.refused("cubirds undo")
    await club.ann.tap(hand, "Flock")
    assert (await club.table()).match.moves == ("lay robin 1 left", "flock owl")


async def test_the_same_button_twice_at_once_moves_once(club, either_database):
    await club.start(astrobirdz(moves=["go-first"]))
    hand = club.ann.hand
    presses = [club.ann.event(hand, control(hand, "blue 1")) for _ in range(2)]
    results = await simulator.deliver(club.env, *presses)
    assert sorted(result.ephemeral for result in results) == [False, True]
    assert (await club.table()).match.moves == ("go-first", "play blue 1")
    assert not labels(hand)


async def test_a_repeated_event_moves_once(club):
    await club.start(cubirds(("robin 3 owl", "parrot"), moves=["lay robin 2 left"]))
    record, payload = simulator.command_event(club.env, club.ann.id, club.channel.id, "cubirds")
    payload["data"]["options"] = [{"name": "pass", "type": 1, "options": []}]
    for _ in range(2):
        await simulator.deliver(club.env, (record, payload))
    assert (await club.table()).match.moves[1:] == ("no-draw",)


async def test_last_turns_button_does_nothing_and_offers_the_hand(club):
    await club.start(cubirds())
    old = await club.ann.tap(club.ann.hand, "2 robins")
    stale = control(old, "Row 2 left")
    await club.ann.tap(old, "Row 1 left")
    table = await club.play(1)
    reply = await club.ann.press(old, stale)
    assert (reply.is_ephemeral, await club.table()) == (True, table)
    assert "Your turn" in text(await club.ann.tap(reply, "My hand"))


async def test_forged_and_foreign_buttons_do_nothing(club):
    elsewhere = club.guild.create_text_channel("elsewhere")
    lobby = await club.cat.slash("play", elsewhere, game="cubirds")
    table = await club.start(cubirds())
    before, board, hand = await club.versions(), text(club.board()), club.ann.hand
    forgeries = [
        (club.ann, club.board(), control(lobby, "Join")),
        (club.bob, club.bob.hand, control(lobby, "Join")),
        (club.bob, club.bob.hand, control(hand, "1 owl")),
        (club.cat, lobby, f"bt:hand:{table.id}"),
        (club.ann, hand, f"bt:move:{table.id}:0:999"),
        (club.ann, hand, f"bt:menu:{table.id}:0:0"),
        (club.ann, hand, f"bt:move:{table.id}"),
        (club.ann, hand, f"bt:win:{table.id}"),
        (club.ann, hand, f"bt:rematch:{table.id}"),
        (club.ann, hand, f"bt:replay:{table.id}"),
        (club.ann, hand, f"bt:level:{table.id}:7"),
        (club.ann, hand, "bt:hand:" + "9" * 19),
        (club.ann, hand, "bt:hand:12345"),
        (club.ann, hand, "'; DROP TABLE tables"),
        *(
            (club.ann, club.board(), f"bt:{forged}")
            for forged in (
                f"pick:{table.id}:0:0",
                f"move:{table.id}:0:0",
                "forget:1",
                "prefer-dm:0",
            )
        ),
    ]
    for person, message, custom_id in forgeries:
        reply = await person.press(message, custom_id)
        assert reply.is_ephemeral, custom_id
        assert not reply.embeds, custom_id
    assert (await club.versions(), text(club.board())) == (before, board)


async def test_presses_past_the_limit_are_turned_away(club):
    await club.start(cubirds())
    await club.restart(presses_per_second=2)
    replies = [text(await club.ann.slash("hand")) for _ in range(7)]
    assert ["2 presses a second" in reply for reply in replies] == [False] * 6 + [True]
    assert "Your hand" in text(await club.bob.slash("hand"))
    await club.wait(1)
    assert "Your hand" in text(await club.ann.slash("hand"))


async def test_one_person_plays_two_games_from_the_same_dm(club):
    ann, other = club.ann, club.guild.create_text_channel("other")
    first = await club.start(cubirds())
    second = await club.start(cubirds(), [ann, club.cat], other)
    hands = ann.dms
    assert [club.channel.mention in hand.content for hand in hands] == [True, False]
    assert "`table` option" in text(await ann.dm_slash("cubirds lay", species="robin", **LAY))
    choices = await ann.user.autocomplete("cubirds lay", "table", "cat")
    assert [choice["value"] for choice in choices] == [str(second.id)]
    await ann.dm_slash("cubirds lay", species="robin", table=str(second.id), **LAY)
    assert [bool(labels(hand)) for hand in hands] == [True, False]
    await ann.dm_slash("cubirds lay", species="owl", row=2, side="left")
    await ann.tap(hands[0], "Don't draw")
    moves = [(await club.services.store.load(t.id)).match.moves for t in (first, second)]
    assert moves == [("lay owl 2 left", "no-draw"), ("lay robin 1 left",)]
    assert "not your turn at any" in text(await ann.dm_slash("cubirds draw"))


async def test_table_brings_the_one_table_to_the_foot(club):
    await club.start(cubirds())
    await club.cat.member.send(club.channel, "hi")
    fresh = await club.cat.slash("table")
    assert [message.id for message in club.messages() if message.embeds] == [fresh.id]
    await club.play(1)
    assert "turn 2" in text(fresh)


async def test_only_the_public_board_is_shared_and_every_update_uploads_what_it_shows(club):
    with patch.object(pictures, "board", wraps=pictures.board, __name__="board") as board:
        await club.start(cubirds(("2 robin 3 owl", "parrot duck")))
        sent = len(club.env.http_requests)
        taps = ("2 robins", "Back", "2 robins", "Row 2 left", "Don't draw")
        await club.ann.tap(club.ann.hand, *taps)
        assert {len(message_of(r)["attachments"]) for r in club.env.http_requests[sent:]} == {2}
        await club.ann.tap(club.ann.hand, "Flock")
        await club.bob.slash("hand")
    # The public board is drawn once a turn, and Ann's own each time, even for the same preview.
    assert [call.args[0].seat for call in board.call_args_list] == [None, 0, 0, 0, 0, None]


async def test_if_a_picture_fails_the_text_goes_out_anyway(club, expect_error):
    expect_error("a drawing worker failed")
    with patch.object(pictures, "board", side_effect=OSError, __name__="board"):
        await club.start(cubirds())
        await club.ann.tap(club.ann.hand, "2 robins")
        assert labels(club.ann.hand)[0] == "Row 1 left: take 1 owl, 1 duck"
        await club.ann.tap(club.ann.hand, "Row 2 left")
        assert "**Row 1:** owl, duck, robin" in text(club.ann.hand)
        assert "Row 1:" in text(club.board())
        assert not club.board().attachments
    await club.ann.tap(club.ann.hand, "Draw")
    assert club.board().attachments


async def test_text_only_hands(club):
    await club.start(cubirds())
    await club.ann.tap(await club.ann.slash("preferences"), "Text only")
    assert not club.ann.hand.attachments
    await club.restart()
    await club.play(2)
    assert [bool(m.attachments) for m in (club.ann.hand, club.bob.hand)] == [False, True]


@pytest.mark.parametrize("uploads_work", [True, False])
async def test_emojis_are_uploaded_once_or_unicode_serves(club, uploads_work):
    if not uploads_work:
        club.env.backend.application_emojis.clear()
        club.env.inject_error("POST", "/applications/*/emojis", status=400, times=None)
    await club.restart()
    await club.start(cubirds())
    assert len(club.env.backend.application_emojis) == (12 if uploads_work else 0)
    assert controls(club.ann.hand)[0]["emoji"]["name"] == ("cubirds_owl" if uploads_work else "🦉")


async def test_a_slow_answer_is_deferred_and_then_given(club):
    await club.start(cubirds())
    change = club.services.tables.change

    async def slowly(*args, **how):
        await asyncio.sleep(4)
        return await change(*args, **how)

    hand = await club.ann.tap(club.ann.hand, "2 robins")
    with patch.object(club.services.tables, "change", slowly):
        tap = club.ann.event(hand, control(hand, "Row 1 left"))
        (tapped,) = await simulator.deliver(club.env, tap)
        await club.wait(1)
        assert (tapped.deferred, bool(labels(hand))) == (True, True)
        await club.wait(4)
        assert not labels(hand)
        typed = await club.bob.member.slash(club.channel, "cubirds lay", species="duck", **LAY)
        await club.wait(5)
        assert (typed.response.ephemeral, "Your hand" in text(typed.response)) == (True, True)


@pytest.mark.long
async def test_every_kind_of_picture_can_be_drawn_in_the_worker_process(club):
    await club.restart(workers=1)
    shown = [await club.ann.slash(name, game="cubirds") for name in ("learn", "rules")]
    await club.start("astrobirdz")
    assert len(club.ann.hand.attachments) == 2
    await club.play()
    shown += [club.board(), await club.ann.tap(club.board(), "Replay")]
    shown += [await club.ann.slash(name) for name in ("stats", "review")]
    assert all(message.attachments for message in shown)


async def test_a_hand_drawn_after_a_lay_is_drawn_again_when_it_is_taken_back(club):
    drawn = club.pictures
    await club.start(cubirds())
    at_first = drawn(club.ann.hand)
    panel = await club.ann.slash("cubirds lay", species="robin", row=2, side="left")
    assert drawn(panel) != at_first
    assert drawn(await club.ann.tap(panel, "Take back")) == at_first


async def test_a_waiting_hand_in_a_slow_game_has_no_countdown_to_go_stale(club):
    await club.start(cubirds(), pace="slow")
    assert ["<t:" in text(person.hand) for person in (club.ann, club.bob)] == [True, False]
