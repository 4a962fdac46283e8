"""A tournament in the club's channel, and quick ways through its games."""

from tests.harness.club import controls, text
from tests.harness.ladder import press
from tests.harness.positions import about_to_win


class Cup:
    def __init__(self, club, channel=None):
        self.club, self.channel = club, channel or club.channel
        self.organiser = club.person("Olga", manage_events=True)

    async def create(self, entrants=3, game="cubirds", **options):
        """`entrants` is a list of people, or how many."""
        club = self.club
        if isinstance(entrants, int):
            more = [club.person(f"Player {number}") for number in range(4, entrants + 1)]
            entrants = [club.ann, club.bob, club.cat, *more][:entrants]
        self.entrants = entrants
        await self.organiser.slash("tournament create", self.channel, game=game, **options)
        for person in entrants:
            await self.press(person, "enter")
        return self

    async def begin(self):
        with self.club.dealing(about_to_win()):
            return await self.press(self.organiser, "begin")

    @property
    def posts(self):
        """Without Discord's own notices of new threads."""
        return [message for message in self.club.messages(self.channel) if message.embeds]

    @property
    def message(self):
        return self.posts[0]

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
        latest = await self.club.services.tournaments.latest_in_channels(self.club.guild.id)
        return next((each for each in latest if each.channel_id == self.channel.id), None)

    async def tables(self):
        """The latest round's."""
        pairings = (await self.stored()).pairings
        return [await self.club.services.store.load(p.table_id) for p in pairings if p.table_id]

    async def win(self, table):
        """For the first seat, who is the earlier entrant."""
        with self.club.dealing(about_to_win()):
            await self.club.win_at_once(self.club.at(table, 0))

    async def play_round(self):
        for table in await self.tables():
            if table.is_open:
                await self.win(table)

    async def play_out(self):
        for _ in range((await self.stored()).length):
            await self.play_round()
        return await self.stored()
