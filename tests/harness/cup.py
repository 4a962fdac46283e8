"""A tournament in the club's channel, and quick ways through its games."""

from datetime import datetime
from unittest.mock import patch
from zoneinfo import ZoneInfo

from bot.tournaments.schedule import announced_at
from games.match import Match
from tests.harness.club import controls, text
from tests.harness.ladder import press
from tests.harness.positions import about_to_win


class Cup:
    def __init__(self, club, channel=None):
        self.club, self.channel = club, channel or club.channel
        self.id = None
        self.organiser = club.person("Olga", manage_events=True)

    async def create(self, entrants=3, game="cubirds", **options):
        """`entrants` is a list of people, or how many."""
        club = self.club
        if isinstance(entrants, int):
            more = [club.person(f"Player {number}") for number in range(4, entrants + 1)]
            entrants = [club.ann, club.bob, club.cat, *more][:entrants]
        self.entrants = entrants
        create = self.organiser.slash("tournament create", self.channel, game=game, **options)
        self.reply, self.id = await create, None
        if found := await club.services.tournaments.open_in(self.channel.id):
            self.id = found[0].id
        for person in entrants:
            await self.press(person, "enter")
        return self

    def dealing(self):
        """While this is open, every deal is one that the first seat wins at once."""
        return patch.object(Match, "deal", lambda _, seats, *__: about_to_win(len(seats)))

    async def wait(self, seconds):
        with self.dealing():
            await self.club.wait(seconds)

    async def begin(self):
        with self.dealing():
            return await self.press(self.organiser, "begin")

    @property
    def posts(self):
        """Without Discord's own notices of new threads."""
        return [message for message in self.club.messages(self.channel) if message.embeds]

    @property
    def message(self):
        """Its own sign-up or standings, as its channel may have others."""
        own = (post for post in self.posts if f"cup-manage:{self.id}" in str(post.components))
        return next(own, self.posts[0])

    @property
    def text(self):
        return text(self.message)

    @property
    def actions(self):
        return [part["custom_id"].split(":")[1] for part in controls(self.message)]

    @property
    def threads(self):
        return self.channel.threads

    def thread_of(self, table):
        return next(each for each in self.threads if each.id == table.channel_id)

    async def press(self, person, action):
        return await press(person, self.message, f"cup-{action}")

    async def stored(self):
        return await self.club.services.tournaments.load(self.id)

    async def tables(self):
        """The latest round's."""
        pairings = [p for each in (await self.stored()).rounds[-1:] for p in each.pairings]
        return [await self.club.services.store.load(p.table_id) for p in pairings if p.table_id]

    async def win(self, table):
        """For the first seat, who at a table of two is the earlier entrant."""
        with self.dealing():
            await self.club.win_at_once(self.club.at(table, 0))

    async def play_round(self):
        for table in await self.tables():
            if table.is_open:
                await self.win(table)

    async def play_out(self):
        for _ in range((await self.stored()).length or 0):
            await self.play_round()
        return await self.stored()

    async def schedule(self, entrants, ahead, **options):
        """Create one that begins about that many seconds from now."""
        guilds, guild_id = self.club.services.guilds, self.club.guild.id
        await guilds.change(guild_id, time_zone="Europe/Paris")
        self.starts_at = (self.club.services.now() + ahead) // 60 * 60
        local = datetime.fromtimestamp(self.starts_at, ZoneInfo("Europe/Paris"))
        return await self.create(entrants, day=f"{local:%F}", time=f"{local:%H:%M}", **options)

    async def wait_until(self, when):
        await self.wait(max(0, when - self.club.services.now()))

    async def follow(self):
        """Turn to the next night of a weekly series, if there is one."""
        for found in await self.club.services.tournaments.open_in(self.channel.id):
            self.id, self.starts_at = found.id, announced_at(found.start)
            return found
        return None

    @property
    def news(self):
        """The short posts, which notify."""
        return [each for each in self.club.messages(self.channel) if "<@" in (each.content or "")]
