"""What must hold after any step of `Mischief`. A feature joins with a method marked `@check`."""

import csv
import io
import re
from collections import Counter

import sqlalchemy as sa

from bot.matchmaking.policy import BIRDS
from bot.publishing.posts import TABLE, dm
from bot.storage.schema import metadata
from bot.tables import clock
from bot.tables.parts import TIMINGS
from bot.tables.store import opened_at
from bot.times import DAY
from bot.tournaments.standings import champions
from tests.harness.club import controls, text
from tests.harness.ladder import assert_ratings_follow_from_results
from tests.harness.mischief import GAMES
from tests.harness.tables import run_clock

CHECKS = []


def check(method):
    CHECKS.append(method)
    return method


def _names(table, seat, words):
    """A message that Discord has refused may give a number in place of a name."""
    return table.seats[seat].name in words or f"Player {seat + 1}" in words


class Invariants:
    def __init__(self, mischief):
        self.mischief, self.club = mischief, mischief.club
        self.met = Counter()  # This counts what was really there to check.
        self._ending, self._results, self._requests = set(), [], 0

    async def hold(self):
        for each in CHECKS:
            await each(self)

    async def _tables(self, where):
        found = await self.club.rows(f"SELECT id FROM tables WHERE {where}")
        return [await self.club.deps.publisher.current(table_id) for (table_id,) in found]

    def _message(self, post):
        return self.club.env.backend.messages.get(post.channel_id, {}).get(post.message_id)

    @check
    async def every_press_is_answered(self):
        assert all(record.responded for record in self.club.env.backend.interactions.values())

    @check
    async def no_forgotten_name_is_sent_or_stored(self):
        requests, database = self.club.env.http_requests, self.club.services.database
        rows = [await database.read(sa.select(each)) for each in metadata.tables.values()]
        stored = str([tuple(row) for found in rows for row in found])
        for name, since in self.mischief.forgotten.items():
            later = requests[max(since, self._requests) :]
            assert [r for r in later if name in str(r.json)] == []
            assert name not in stored
            self.met["requests after forgetting"] += len(later)
        self._requests = len(requests)

    @check
    async def every_open_table_can_end(self):
        """Even if nobody ever comes back, the timer is due to look at it, and will close it."""
        due = dict(await self.club.rows("SELECT id, due_at FROM tables WHERE closed_at IS NULL"))
        for table in await self.mischief.open_tables():
            assert due[table.id] is not None
            assert clock.due_at(table) > self.club.services.now() - 1, "the timer has missed it"
            if (key := (table.id, table.version)) not in self._ending:
                assert not run_clock(table, self.club.services.now() + 1000 * DAY).is_open
                self._ending.add(key)
                self.met[f"{table.policy.kind} in {table.venue.kind}"] += 1

    @check
    async def results_follow_from_tables(self):
        results = await self.club.rows("SELECT * FROM results ORDER BY seat")
        for table, _ in await self._tables("status = 'finished'"):
            rows = [row for row in results if row.table_id == table.id]
            # Outside servers, a forgotten person's row is deleted.
            whole = table.venue.ladder or len(table.user_ids) == len(table.people)
            assert not whole or [row.seat for row in rows] == list(range(len(table.seats)))
            for row in rows:
                assert (row.place == 0) == (row.seat in table.result.winners)
                assert row.gone == (table.seats[row.seat].presence != "here")
                assert (row.season is not None) == table.rated
                assert row.voided == (table.result.voided_by is not None)
        await assert_ratings_follow_from_results(self.club, may_be_none=True)

    @check
    async def boards_and_hands_show_the_result(self):
        """A message may be behind only while its table is marked so, or after a restore."""
        at_rest = f"publish_at IS NULL AND closed_at > {self.mischief.restored_at}"
        for table, posts in await self._tables(f"status = 'finished' AND {at_rest}"):
            editable = table.venue.bot_can_post or posts[TABLE].live_token(self.club.services.now())
            editable = editable and table.venue.has_channel and not posts[TABLE].failures
            if (board := self._message(posts[TABLE])) and editable:
                (verdict, *_) = re.findall(r".* (?:won|shared the win)\b.*", text(board))
                assert all(_names(table, seat, verdict) for seat in table.result.winners)
                assert ("voided" in text(board)) == (table.result.voided_by is not None)
                self.met["final boards"] += 1
            for index, seat in enumerate(table.seats):
                if seat.user_id and (hand := self._message(posts[dm(seat.user_id)])):
                    standing = hand.content.partition(" · ")[0]  # The rest may name its reader.
                    shared = "shared" in standing and _names(table, index, standing)
                    won = "You won" in standing or shared
                    assert won == (index in table.result.winners), hand.content
                    self.met["final hands"] += 1

    @check
    async def leaderboards_statistics_and_the_export_agree(self):
        results = await self.club.rows("SELECT * FROM results WHERE guild_id > 0 ORDER BY id")
        if results == self._results or not results:
            return
        self._results, admin, office = results, self.mischief.admin, self.mischief.office
        standing = [row for row in results if not row.voided]
        barred = await self.club.rows("SELECT user_id FROM members WHERE barred")
        boards = {game: text(await admin.slash("leaderboard", office, game=game)) for game in GAMES}
        for person in self.mischief.players:
            stats = text(await admin.slash("stats", office, member=person.member))
            for game in GAMES:
                own = [row for row in standing if (row.user_id, row.game) == (person.id, game)]
                wins, rated = sum(row.place == 0 for row in own), [r for r in own if r.season]
                assert not own or re.search(rf"\b{len(own)} games?, {wins} win", stats)
                if rated and (person.id,) not in barred and "Page 1 of 1." in boards[game]:
                    line = f"{person.name} · **{rated[-1].rating}** · {len(rated)} game"
                    assert line in boards[game]
                    self.met["ratings"] += 1
        (file,) = (await self.mischief.exporter.slash("moderate export", office)).attachments
        content = self.club.env.backend.cdn.get(file["url"]).decode("utf-8-sig")
        exported = [(r["table"], r["place"] == "1") for r in csv.DictReader(io.StringIO(content))]
        assert sorted(exported) == sorted((f"'{row.table_id}", row.place == 0) for row in results)

    @check
    async def tournament_points_and_titles_follow_from_results(self):
        results = await self.club.rows("SELECT * FROM results ORDER BY seat")
        titles = await self.club.rows("SELECT tournament_id, user_id FROM titles")
        for (found,) in await self.club.rows("SELECT id FROM tournaments"):
            tournament = await self.club.services.tournaments.load(found)
            for pairing in (each for _, each in tournament.games() if each.table_id):
                table = await self.club.services.store.load(pairing.table_id)
                if pairing.points or tournament.is_open:  # Otherwise it ended without that game.
                    assert pairing.voided == (table.result.voided_by is not None)
                if table.is_open:
                    assert pairing.points is None
                elif table.status == "finished" and (pairing.points or tournament.is_open):
                    places = [row.place for row in results if row.table_id == table.id]
                    won = (sum((own < p) + (own <= p) for p in places) - 1 for own in places)
                    assert pairing.points == tuple(won), (tournament, table.result)
                    self.met["tournament results"] += 1
            winners = {tournament.entrants[each].seat.user_id for each in champions(tournament)}
            assert {user_id for where, user_id in titles if where == found} == winners - {None}

    @check
    async def every_request_is_seated_once_or_will_end(self):
        services, rows = self.club.services, await self.club.rows("SELECT id FROM requests")
        requests = [await services.requests.load(row.id) for row in rows]
        jobs = {row.subject for row in await self.club.rows("SELECT subject FROM jobs")}
        barred = await self.club.rows("SELECT guild_id, user_id FROM members WHERE barred")
        for each in (each for each in requests if each.is_open):
            assert (each.pairing.match_id if each.pairing else each.id) in jobs
            assert (each.guild_id, each.user_id) not in barred
        seated = Counter((each.table_id, each.user_id) for each in requests if each.table_id)
        assert set(seated.values()) <= {1}
        self.met["seated requests"] += len(seated)

    @check
    async def matches_keep_blocks_and_strangers_have_no_names(self):
        blocks = await self.club.rows("SELECT * FROM blocks")
        for table, _ in await self._tables("""details LIKE '%"kind":"matched"%'"""):
            digests = [*map(self.club.services.blocks.digest, table.user_ids)]
            own = [seat.user_id for seat in table.seats if not seat.others_moves]
            holding = [each for each in blocks if table.policy.anywhere or not each.of_stranger]
            for block in holding if table.policy.match_id else ():
                together = block.user_id in own and block.digest in digests
                assert not together or block.blocked_at > opened_at(table.id) - 1
            if table.policy.anywhere:
                assert {seat.name + seat.handle for seat in table.seats} <= {"", *BIRDS}
                assert (table.rated, table.guild_id, table.pace in TIMINGS) == (False, None, True)
                self.met["games between strangers"] += 1

    async def open_tables_are_shown_as_they_stand(self):
        """This holds once every fault has ended."""
        for table, posts in await self._tables("closed_at IS NULL"):
            if table.venue.kind == "server" and table.venue.has_channel:
                board = self._message(posts[TABLE])
                wanted = self.club.deps.planner.draft(table, posts, TABLE).draft
                assert wanted.embeds[0].title in text(board)
                assert [e["description"] for e in board.embeds] in ([wanted.embeds[0].text], [])
                ids = [part["custom_id"] for row in wanted.rows for part in row]
                assert [part["custom_id"] for part in controls(board)] == ids
                assert not table.obstacles
            reach = self.club.deps.planner.reach_of(table.venue)
            for seat in table.active if table.match else ():
                slot = dm(table.seats[seat].user_id)
                if reach.takes_dms(table, posts, seat) and not posts[slot].refused_at:
                    hand = self._message(posts[slot])
                    wanted = self.club.deps.planner.draft(table, posts, slot).draft
                    in_words = wanted.without_pictures() if wanted.without_pictures else wanted
                    shown, *forms = (d.content.partition("\n")[0] for d in (hand, wanted, in_words))
                    assert shown in forms, (hand.content, wanted.content)
                    ids = [part["custom_id"].split(":") for part in controls(hand)]
                    steps = {each[3] for each in ids if each[1] in ("move", "pick", "menu")}
                    assert steps == ({str(table.step)} if seat == table.waiting_for else set())
        for channel in self.mischief.channels:
            if not await self.club.services.store.open_in(channel.id):
                pings = [p for p in self.club.pings(channel) if p.id not in self.mischief.orphans]
                assert [ping for ping in pings if "your turn" in ping.content] == []
