"""One private attempt a day, through the real cogs."""

import logging

import pytest

from bot.daily.policy import closes_at
from bot.tables import play as moves
from bot.times import DAY, HOUR, MINUTE
from games.daily import score
from games.records import write_record
from games.registry import GAMES
from tests.harness import simulator
from tests.harness.club import controls, text
from tests.harness.daily import (
    BAD,
    GOOD,
    attempt_of,
    button,
    finish,
    latest,
    morning,
    play,
    played_by,
    press,
    store_deal,
    today,
    until_closed,
)
from tests.harness.guests import guest_chat

GAME = "astrobirdz"


@pytest.mark.parametrize("game", GAMES)
async def test_a_game_goes_as_it_was_played_out_even_over_a_restart(club, game, caplog):
    caplog.set_level(logging.INFO)
    secret, ann = await morning(club, game), club.ann
    await play(club, ann, await ann.slash("daily", game=game), moves=3)
    await club.restart(HOUR)
    table, panel = await play(club, ann, await ann.slash("daily", game=game))
    assert write_record(table.match) == write_record(played_by(GOOD, game, secret))
    assert text(panel).count(table.rules.daily.in_words(*score(table.match))) == 2  # and the par
    assert (panel.is_ephemeral, club.messages(), ann.dms) == (True, [], [])
    assert [c["custom_id"].split(":")[1] for c in controls(panel)] == [
        "daily-share",
        "daily-results",
    ]
    assert secret.key not in caplog.text + repr(table) + repr(club.env.http_requests)
    assert await club.rows("SELECT * FROM ratings") == []


async def test_it_takes_no_channel_and_follows_its_player_about(club):
    await morning(club)
    await club.start()
    posted = len(club.messages())
    first = await club.cat.slash("daily", game=GAME)
    await club.bob.slash("daily", game=GAME)
    table, _ = await play(club, club.cat, first, moves=1)
    assert table.match.start == (await attempt_of(club, club.bob)).match.start
    assert "`/daily` Daily Astrobirdz" in text(await club.cat.slash("games"))
    elsewhere = club.guild.create_text_channel("elsewhere")
    await club.move_by_command(table, table.match.legal[0], elsewhere)
    assert (await attempt_of(club, club.cat)).turns > table.turns
    ended, panel = await play(club, club.cat, await club.cat.dm_slash("daily", game=GAME))
    assert (ended.id, ended.status, panel.is_ephemeral) == (table.id, "finished", True)
    assert (len(club.messages()), club.cat.dms, club.messages(elsewhere)) == (posted, [], [])


@pytest.mark.parametrize("where", ["group DM", "server"])
async def test_in_a_guest_chat(club, where):
    await morning(club)
    with guest_chat(club, where):
        _, panel = await finish(club, club.ann)
        assert "join its board" in text(await press(club.ann, panel, "daily-results"))
        assert not (await press(club.ann, panel, "daily-share")).is_ephemeral
    assert await club.rows("SELECT * FROM members") == []


async def test_two_commands_at_once_open_one_attempt(club, either_database):
    await morning(club)
    _, panel = await finish(club, club.ann)
    shared = await press(club.ann, panel, "daily-share")
    presses = [club.bob.event(shared, button(shared, "daily")) for _ in range(3)]
    await simulator.deliver(club.env, *presses)
    assert len(await club.rows("SELECT * FROM tables")) == 2
    assert (await attempt_of(club, club.bob)).turns == 0
    assert club.messages() == [shared]


async def test_there_is_no_help_and_no_vote(club):
    await morning(club, "cubirds")
    panel = await club.ann.slash("daily", game="cubirds")
    table = await attempt_of(club, club.ann)
    while not table.rules.undoable_moves(table.match.state):
        table, panel = await play(club, club.ann, panel, moves=1)
    assert (button(panel, "undo"), button(panel, "hint")) == (None, None)
    before, named = await club.versions(), {"table": str(table.id)}
    for action in ("undo", "hint"):
        refusal = await club.ann.press(panel, f"bt:{action}:{table.id}:{table.step}")
        assert "no hints or take-backs" in text(refusal)
    assert "no hints" in await club.ann.refused("hint", allow=True, **named)
    for command in ("pause", "stop"):
        assert "Give up" in text(await club.ann.dm_slash(command))
    assert await club.versions() == before


async def test_giving_up_spends_it(club):
    await morning(club)
    panel = await club.ann.slash("daily", game=GAME)
    table, asked = await attempt_of(club, club.ann), await press(club.ann, panel, "daily-quit")
    await club.bob.press(asked, f"bt:daily-quit-sure:{table.id}:1")
    await club.ann.press(asked, f"bt:daily-quit-sure:{table.id}:0")
    assert await attempt_of(club, club.ann) == table
    await press(club.ann, panel, "daily-quit", "daily-quit-sure")
    assert "You gave up" in text(latest(club, panel))
    again = await club.ann.slash("daily", game=GAME)
    assert "Your result: **Gave up**" in text(again)
    assert (button(again, "daily-share"), len(await club.versions())) == (None, 1)
    await morning(club)
    assert button(await club.ann.slash("daily", game=GAME), "daily-quit")


async def test_leave_asks_before_it_spends_the_attempt(club):
    await morning(club)
    await club.ann.slash("daily", game=GAME)
    table, asked = await attempt_of(club, club.ann), await club.ann.dm_slash("leave")
    assert await attempt_of(club, club.ann) == table
    await press(club.ann, asked, "daily-quit-sure")
    assert not await club.services.store.seated(club.ann.id)


async def test_it_counts_until_one_the_next_morning(club):
    await morning(club)
    day = today(club)
    for person in (club.ann, club.bob):
        await person.slash("daily", game=GAME)
    late = await attempt_of(club, club.bob)
    await until_closed(club, day, early=5 * MINUTE)
    await store_deal(club)
    table, panel = await finish(club, club.ann)
    assert (table.policy.day, table.status) == (day, "finished")
    too_late = moves.move(late, club.bob.id, late.match.legal[0], None, closes_at(day))
    assert (too_late.result.ending, too_late.match) == ("expired", late.match)
    await until_closed(club, day)
    assert (await club.services.store.load(late.id)).result.ending == "expired"
    assert "1 player in" in text(await press(club.ann, panel, "daily-results"))
    await club.bob.slash("daily", game=GAME)
    assert ((await attempt_of(club, club.bob)).policy.day, club.bob.dms) == (day + 1, [])


async def test_nothing_looks_back_until_the_deal_closes(club):
    await morning(club)
    moderator = club.person("Mod", manage_guild=True)
    day, (table, panel) = today(club), await finish(club, moderator, BAD)
    await until_closed(club, day, early=MINUTE)
    forged = ("replay", "replay-ask", "review", "details", "rematch", "daily-record")
    for custom_id in (f"bt:replay-at:{table.id}:3:0", *(f"bt:{a}:{table.id}" for a in forged)):
        assert "others may still be playing" in text(await moderator.press(panel, custom_id))
    for command in ("record", "review"):
        for asking in (moderator.slash, moderator.dm_slash):
            assert "others may still be playing" in text(await asking(command))
    assert "no such result" in await moderator.refused("moderate record", result=str(table.id))
    assert button(await press(moderator, panel, "daily-results"), "replay") is None
    await morning(club)
    assert (await moderator.slash("record")).attachments
    _, panel = await finish(club, moderator)
    (record,) = (await moderator.slash("record")).attachments  # not today's, which is sealed
    assert str(table.id) in record["filename"]
    earlier = await press(moderator, panel, "daily-results", "daily-results")
    assert (await press(moderator, earlier, "daily-record")).attachments
    assert button(await press(moderator, earlier, "replay"), "replay-at")
    assert "another table" in text(await club.bob.press(earlier, button(earlier, "replay")))
    assert "no longer on offer" in text(await moderator.press(earlier, f"bt:rematch:{table.id}"))


async def test_being_forgotten_erases_all_and_gives_no_second_try(club, either_database):
    await morning(club)
    await finish(club, club.ann)
    await morning(club)
    await club.ann.slash("daily", game=GAME)
    await club.ann.press(await club.ann.slash("forget-me"), "bt:forget:1")
    for name in ("daily_attempts", "tables", "members", "results"):
        assert str(club.ann.id) not in repr(await club.rows(f"SELECT * FROM {name}"))
    assert "have had your attempt" in text(await club.ann.slash("daily", game=GAME))
    assert await club.versions() == {}
    await club.restart()  # which sets pruning by the simulated clock
    await club.wait(2 * DAY)
    assert await club.rows("SELECT * FROM daily_attempts") == []


async def test_pruning_spares_the_streak_and_then_takes_all(club, either_database):
    await club.restart(keep_games_days=1)
    for _ in range(4):
        await morning(club)
        _, panel = await finish(club, club.ann)
    assert "Streak: 4 days" in text(await press(club.ann, panel, "daily-results"))
    await club.wait(5 * DAY)
    for name in ("daily_attempts", "daily_deals", "tables"):
        assert await club.rows(f"SELECT * FROM {name}") == []
    assert "no longer kept" in text(await press(club.ann, panel, "daily-results"))
