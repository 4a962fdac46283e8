"""How messages travel, and what happens when one is slow or refused."""

import re
from unittest.mock import patch

import pytest

from bot.times import HOUR, MINUTE
from bot.workers.pool import BusyError, Pool
from cogs.delivery.limits import Budget, UploadSpeed
from tests.harness import simulator
from tests.harness.club import controls, labels, text
from tests.harness.contract import counted, message_of
from tests.harness.positions import astrobirdz, cubirds


def follow_ups(requests):
    return [r for r in requests if r.method == "POST" and r.path.startswith("/webhooks/")]


def since(club):
    """A function that gives the requests made from now on."""
    start = len(club.env.http_requests)
    return lambda: club.env.http_requests[start:]


def turn_shown(message):
    return int(re.search(r"turn (\d+)", message.embeds[0]["title"])[1])


def has_moves(message):
    return any(c["custom_id"].startswith(("bt:move:", "bt:pick:")) for c in controls(message))


async def test_a_quiet_game_sends_no_follow_up_and_leaves_one_dm_each(club):
    await club.start("cubirds", club.people)
    requests = since(club)
    await club.wait(130)
    assert (await club.play(pause=20)).status == "finished"
    assert follow_ups(club.env.http_requests) == []
    assert [len(person.dms) for person in club.people] == [1, 1, 1]
    tidying = [r for r in requests() if r.method == "DELETE"]
    assert sum(map(counted, tidying)) <= 4, "through their own tokens, once each has tapped"
    assert len(tidying) > 20


async def test_short_of_calls_every_hand_is_still_a_new_message_that_notifies(club):
    await club.start("cubirds")
    table, told = await club.play(2), 0
    with patch.object(Budget, "has_queue", True):
        while told < 3:
            requests, mover = since(club), table.to_act
            table = await club.play(1)
            if table.to_act == mover:  # Whoever ends a round plays again, in the same message.
                continue
            told += 1
            person = club.at(table, table.to_act)
            (sent,) = [r for r in requests() if r.method == "POST" and counted(r)]
            assert sent.path == f"/channels/{person.dm.id}/messages"
            assert message_of(sent)["flags"] == 0 and has_moves(person.hand)
            assert follow_ups(requests()) == []


async def test_my_hand_is_one_call_unless_the_table_needs_a_token(club):
    table = await club.start(cubirds(), pace="slow")

    async def calls(person):
        requests = since(club)
        await person.press(club.board(), f"bt:hand:{table.id}")
        return len([request for request in requests() if request.method == "POST"])

    assert [await calls(club.bob), await calls(club.cat)] == [1, 1]
    await club.wait(20 * MINUTE)
    assert [await calls(club.cat), await calls(club.bob), await calls(club.bob)] == [1, 2, 1]


async def test_answers_defer_first_while_uploads_are_slow(club):
    await club.start(cubirds())
    with simulator.as_bot(club.env):
        club.deps.transport.uploads.took(2.5)
    requests = since(club)
    await club.play(1)
    lobby = await club.cat.slash("play", club.guild.create_text_channel("two"), game="cubirds")
    panel = await club.bob.slash("hand")
    callbacks = [r for r in requests() if r.path.endswith("/callback")]
    assert not any(message_of(request).get("attachments") for request in callbacks)
    assert [(m.is_ephemeral, bool(m.attachments)) for m in (lobby, panel)] == [
        (False, True),
        (True, True),
    ]
    await club.wait(150)
    await club.bob.slash("hand")
    assert message_of([r for r in requests() if r.path.endswith("/callback")][-1])["attachments"]


def test_one_slow_upload_among_a_crowds_quick_ones_is_soon_forgotten():
    uploads = UploadSpeed()
    uploads.took(2.5)
    for _ in range(30):
        assert uploads.lately_slow
        uploads.took(0.2)
    assert not uploads.lately_slow


@pytest.mark.parametrize("pace", ["live", "slow"])
@pytest.mark.parametrize("cause", ["discord", "our queue"])
@pytest.mark.long
async def test_a_late_hand_puts_the_deadline_back_and_pings_if_that_helps(club, cause, pace):
    await club.start(cubirds(), pace=pace)
    queueing = property(lambda _: cause == "our queue")
    with (
        simulator.slow_sends(club.env, lambda channel_id: 1337 * (channel_id == club.bob.dm.id)),
        patch.object(Budget, "has_queue", queueing),
    ):
        first = (await club.play(1)).clock.deadline
        await club.wait(9)
        assert (club.pings(), (await club.table()).clock.deadline) == ([], first)
        await club.wait(2)
        assert (await club.table()).clock.deadline >= first + 10
        assert len(club.pings()) == (cause == "discord")
        if (cause, pace) == ("discord", "live"):  # The ping has told them, so their clock runs.
            await club.wait(180)
            assert (await club.table()).seats[1].misses == 1
            await club.wait(1200)
            return
        await club.wait(1330)
    table = await club.table()
    assert (table.turns, has_moves(club.bob.hand), club.pings()) == (1, True, [])
    assert table.clock.deadline == pytest.approx(first + 1337, abs=1)
    await club.wait(table.clock.deadline - club.services.now())
    assert (await club.table()).seats[1].misses == 1


@pytest.mark.parametrize(
    ("code", "closed"), [(50007, True), (50278, True), (40003, False), (0, True)]
)
async def test_any_lasting_refusal_of_a_dm_brings_the_explanation(club, caplog, code, closed):
    club.env.inject_error(
        "POST", f"/channels/{club.ann.dm.id}/*", status=403, code=code, times=3 if closed else 2
    )
    await club.start(cubirds())
    await club.wait(10)
    (ping,) = club.pings()
    assert ("can't DM you" in ping.content, f"code {code}" in caplog.text) == (
        closed,
        code in (0, 40003),
    )
    await club.wait(20)
    assert bool(club.ann.dms) == (code == 40003), "a fault that passes is soon retried"


@pytest.mark.parametrize("dealt", [True, False], ids=["game", "lobby"])
async def test_a_table_that_keeps_being_deleted_is_posted_less_and_players_are_told(club, dealt):
    if dealt:
        await club.start(cubirds(), pace="slow")
    else:
        await club.ann.slash("play", game="cubirds")
    reposts = 0
    for _ in range(120):
        for message in club.messages():
            reposts += 1
            club.env.backend.delete_message(club.channel.id, message.id)
        await club.wait(1)
    assert reposts == 5
    assert "keeps deleting" in club.ann.dms[-1].content
    await club.wait(2 * MINUTE)
    assert club.board()


async def test_a_picture_that_fails_once_is_in_the_next_message(club):
    with patch.object(Pool, "run", side_effect=BusyError):
        await club.start(cubirds())
    assert not club.board().attachments
    assert (await club.cat.slash("table")).attachments
    assert (
        await club.ann.press(club.ann.hand, controls(club.ann.hand)[0]["custom_id"])
    ).attachments


async def test_a_waiting_hand_follows_a_live_game_and_is_never_reposted(club):
    table = await club.start("cubirds", club.people)
    for _ in range(9):
        before = [person.hand.id for person in club.people]
        table = await club.play(1, pause=30)
        for seat, person in enumerate(club.people):
            assert turn_shown(person.hand) == table.turns + 1
            if seat != table.to_act:
                assert person.hand.id == before[seat]
                assert table.seats[table.to_act].name in text(person.hand)


async def test_in_a_slow_game_it_says_which_turn_it_shows_and_costs_nothing(club):
    match = cubirds(("2 robin owl toucan", "2 duck parrot owl", "2 magpie warbler owl"))
    await club.start(match, pace="slow")
    await club.play(1)
    dated, shown = club.ann.hand, text(club.ann.hand)
    await club.wait(2 * HOUR)
    await club.play(1)
    assert (club.ann.dms, text(dated), turn_shown(dated)) == ([dated], shown, 2)
    assert "<t:" not in shown


async def test_a_typed_move_retires_the_panel_before_it(club):
    await club.start(cubirds())
    first = await club.ann.slash("cubirds lay", species="robin", row=2, side="left")
    second = await club.ann.slash("cubirds draw")
    kept = club.env.backend.messages[club.channel.id]
    assert (first.id in kept, second.id in kept) == (False, True)


@pytest.mark.parametrize("by_lobby", [True, False], ids=["joined", "dealt at once"])
async def test_next_game_appears_for_a_table_begun_since_their_last_turn(
    club, either_database, by_lobby
):
    await club.start("cubirds", [club.ann, club.bob])
    table = await club.play(2)
    mover = club.at(table, table.waiting_for)
    hand, other = mover.hand, club.guild.create_text_channel("other")
    if by_lobby:
        await club.start(cubirds(), [mover, club.cat], other)
    else:
        with club.dealing(cubirds()):
            await mover.slash("play", other, game="cubirds", level="easy")
    while (table := await club.table()).waits_for(mover.id):
        await club.move_by_taps(table, club.good_move(table), hand)
    assert "Next game" in labels(hand)


async def test_after_a_move_next_game_leads_to_the_table_that_waits(club):
    def next_game(message):
        return [c["custom_id"] for c in controls(message) if "next-game" in c["custom_id"]]

    other = club.guild.create_text_channel("other")
    await club.start(cubirds())
    hand = club.ann.hand
    await club.start(astrobirdz(), [club.ann, club.cat], other)
    await club.move_by_taps(await club.table(), "lay robin 1 left", hand)
    panel = await club.ann.press(hand, *next_game(hand))
    assert (other.mention in text(panel), has_moves(panel)) == (True, True)
    await club.move_by_taps(await club.table(other), "exchange blue 1", panel)
    assert next_game(panel) == []
    assert "No table is waiting" in text(await club.ann.press(hand, *next_game(hand)))


async def test_every_label_that_autocomplete_offers_is_accepted(club):
    async def offered(command, option):
        found = await club.ann.user.autocomplete(command, option, "")
        return [choice["name"] for choice in found]

    await club.start(cubirds())
    assert await offered("cubirds lay", "species") == ["1 owl", "2 robins"]
    twins = [club.guild.create_text_channel("x" * 90) for _ in range(2)]
    for channel in twins:
        await club.start(astrobirdz(), channel=channel)
    labels = await offered("hand", "table")
    await club.ann.dm_slash("cubirds lay", species="2 robins", row=1, side="left", table=labels[0])
    assert (await club.table()).match.moves == ("lay robin 1 left",)
    for label, channel in zip(labels, (club.channel, *twins), strict=True):
        assert channel.mention in text(await club.ann.dm_slash("hand", table=label))


async def test_an_emoji_that_another_process_uploads_first_stops_no_other(club):
    backend, emojis = club.env.backend, club.env.bot.get_cog("Emojis")
    wanted, theirs = set(emojis.uis.icons), next(iter(backend.application_emojis))
    for key in set(backend.application_emojis) - {theirs}:
        del backend.application_emojis[key]
    emojis.uis.icons.clear()
    club.env.inject_error("POST", "/applications/*/emojis", status=400, code=50035)
    await simulator.dispatch(club.env, "ready")
    assert (set(emojis.uis.icons), len(backend.application_emojis)) == (wanted, len(wanted))
