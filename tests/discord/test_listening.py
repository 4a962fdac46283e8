"""The bot hears of every message in its servers, and few of them are worth a query."""

from contextlib import contextmanager
from unittest.mock import Mock, patch

from tests.harness.club import text
from tests.harness.positions import cubirds


@contextmanager
def lookups(club):
    """Gives a function that counts the searches for a channel's table and for its tournament."""
    tables, tournaments = club.services.store, club.services.tournaments
    with (
        patch.object(tables, "readable_in", wraps=tables.readable_in) as table,
        patch.object(tournaments, "open_in", wraps=tournaments.open_in) as tournament,
    ):
        yield lambda: (table.call_count, tournament.call_count)


async def delete(club, message):
    club.env.backend.delete_message(club.channel.id, message.id)
    await club.env.settle()


async def test_pings_and_chatter_come_and_go_without_a_lookup(club):
    for person in (club.ann, club.bob):
        await person.slash("preferences", hands="channel")
    await club.start(cubirds())
    (first,) = club.pings()
    with lookups(club) as made:
        await club.play(1, by_taps=False)
        assert first.id not in [message.id for message in club.messages()]
        await delete(club, await club.cat.member.send(club.channel, "chatter"))
        assert made() == (0, 0)
        await delete(club, club.board())
        assert made() == (1, 1)
    assert "turn 2" in text(club.board())


async def test_a_table_from_before_a_restart_is_missed(club):
    await club.start(cubirds())
    await club.restart()
    await delete(club, club.board())
    assert "turn 1" in text(club.board())


async def test_a_table_that_began_as_a_blank_reply_is_missed(club):
    lobby = await club.ann.slash("play", game="cubirds")
    await club.restart()
    blank = Mock(id=lobby.id, author=club.env.bot.user, raw_mentions=[], embeds=[])
    await club.env.bot.get_cog("TableEvents").on_message(blank)
    await delete(club, lobby)
    assert club.board().id != lobby.id
