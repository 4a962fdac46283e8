"""The people at one table, who know the bot only by its messages and its stored rows."""

import json

from tests.harness.club import Person, controls, is_page


def offers_move(custom_id):
    return custom_id.startswith(("bt:move:", "bt:pick:"))


class Party:
    def __init__(self, club, channel, people, table_id=None):
        self.club, self.channel, self.people, self.table_id = club, channel, people, table_id

    async def _stored(self, column):
        ((value,),) = await self.club.rows(f"SELECT {column} FROM tables WHERE id={self.table_id}")
        return value

    async def status(self):
        return await self._stored("status")

    async def moves(self):
        return json.loads(await self._stored("record"))["moves"]

    async def results(self, column):
        """One value for each person, in the order of their seats."""
        theirs = f"table_id={self.table_id} AND user_id != 0"
        query = f"SELECT {column} FROM results WHERE {theirs} ORDER BY seat"
        return [value for (value,) in await self.club.rows(query)]

    async def at_newest_table(self):
        """The same people, at the table that the first of them joined last."""
        query = f"SELECT max(table_id) FROM seats WHERE user_id={self.people[0].id}"
        ((table_id,),) = await self.club.rows(query)
        return Party(self.club, self.channel, self.people, table_id)

    async def _press_offer(self):
        """Press the first move on the hand of whoever has one, be it a DM or a private panel."""
        everywhere = self.club.env.backend.messages
        for person in self.people:
            private = (m for m in everywhere[self.channel.id].values() if m.is_ephemeral)
            hands = [*person.dms, *(m for m in private if m.visible_to(person.id))]
            hands = [m for m in hands if is_page(m) and f":{self.table_id}" in str(m.components)]
            newest = max(hands, key=lambda message: message.id, default=None)
            for part in controls(newest) if newest else ():
                if offers_move(part["custom_id"]):
                    await person.press(newest, part["custom_id"])
                    return part["custom_id"]
        raise AssertionError("nobody is offered a move")

    async def play(self, moves):
        """Tap the first move that is offered, that many times."""
        for _ in range(moves):
            before = await self.moves()
            if (await self._press_offer()).startswith("bt:pick:"):
                await self._press_offer()
            assert len(await self.moves()) > len(before)

    async def play_out(self):
        """For a game that any moves soon end."""
        while await self.status() == "playing":
            await self.play(1)
        assert await self.status() == "finished"
        assert len(await self.results("place")) >= len(self.people)


def gather(club, sizes):
    """A channel and people for each scene. The same sizes always give the same ids."""
    parties = {"guest": Party(club, club.channel, [club.ann, club.bob])}
    for scene, size in sizes.items():
        people = [Person(club, f"{scene} {number}") for number in range(1, size + 1)]
        parties[scene] = Party(club, club.guild.create_text_channel(scene), people)
    club.person("Olga", manage_events=True)
    return parties


def organiser(club):
    return next(person for person in club.people if person.name == "Olga")


def ids(parties):
    return {
        scene: [party.channel.id, *(person.id for person in party.people)]
        for scene, party in parties.items()
    }


def about_to_lay(party):
    """Those whose hand offers the first move of `about_to_win`."""
    return [p for p in party.people if p.dms and "2 robins" in str(p.hand.components)]
