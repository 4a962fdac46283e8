"""Twin games differ only in Ann's cards and the deck, so nobody else may tell them apart."""

from unittest.mock import patch

import pytest

from games import computers
from tests.conftest import seeded_luck
from tests.harness import simulator
from tests.harness.club import Club, control, controls, text
from tests.harness.finding import matched, strangers
from tests.harness.guests import guest_chat, panel
from tests.harness.positions import HANDS, astrobirdz, cubirds

BOBS = HANDS[1]
LAY_AND_DRAW = ("1 robin", "Row 2 left", "Draw")
# For each twin: the deal, and Ann's taps. In CuBirds only the first could flock, and is asked.
TWINS = {
    "cubirds": [
        (
            lambda: cubirds(("robin 3 owl", "2 duck parrot"), top="toucan magpie"),
            [
                "3 owls",
                "Back",
                "Hint",
                "1 robin",
                "Row 2 left",
                "Take back",
                *LAY_AND_DRAW,
                "Don't flock",
            ],
        ),
        (
            lambda: cubirds(("robin warbler duck parrot", "2 duck parrot"), top="magpie warbler"),
            ["Hint", *LAY_AND_DRAW],
        ),
    ],
    "astrobirdz": [
        (astrobirdz, ["Hint", ("Or exchange", ["1"]), "Back", "Go first"]),
        (
            lambda: astrobirdz(("blue 2, blue 3, green 5, pink 1, yellow 9", BOBS)),
            ["Hint", "Go first"],
        ),
    ],
}


class Watcher:
    """Every call that is not Ann's alone to see, and every picture that the others then have."""

    def __init__(self, club):
        self._club, self._sent = club, len(club.env.http_requests)
        self._before = set(club.env.backend.interactions)

    def _audience(self, path):
        club = self._club
        names = {club.ann.id: "Ann", club.bob.id: "Bob", club.cat.id: "Cat"}
        for key, record in club.env.backend.interactions.items():
            if record.token in path and key not in self._before:
                return names[record.user_id]
        places = {club.ann.dm.id: "Ann", club.bob.dm.id: "Bob", club.channel.id: "all"}
        return next((name for place, name in places.items() if str(place) in path), "all")

    def calls(self):
        requests = self._club.env.http_requests[self._sent :]
        self._sent += len(requests)
        calls = [(self._audience(r.path), r.method, repr(r.json)) for r in requests]
        return sorted(call for call in calls if call[0] != "Ann")

    def pictures(self):
        return [self._club.pictures(m) for m in (self._club.board(), self._club.bob.hand)]


async def read_details(club, person):
    await person.tap(club.board(), "Details", "Cards seen", "Log")


async def look_ahead(person):
    for part in controls(person.hand):
        if part["custom_id"].startswith("bt:look:"):
            await person.press(person.hand, part["custom_id"])


async def advise(user_id, match, seat, warn=None):
    """Quick and seeded, where the real one is neither."""
    return (computers.choose(match.game, match.view(seat), match.events_for(seat), "medium", 0),)


async def what_others_see(path, deal, taps, lead, bobs_taps):
    async with Club(path).open() as club:
        await club.start(deal(), hints=True)
        watcher, seen = Watcher(club), []
        with patch.object(club.services.workers, "advise", advise):
            for index, tap in enumerate(taps):
                label, values = tap if isinstance(tap, tuple) else (tap, None)
                if index == len(taps) - 1:  # in the depths of her turn
                    await read_details(club, club.ann)
                    assert watcher.calls() == [], "no call before the turn's end"
                    await read_details(club, club.bob)
                    await read_details(club, club.cat)
                    await club.bob.slash("hand")
                    await look_ahead(club.bob)
                    seen.append((watcher.calls(), watcher.pictures()))
                await club.ann.tap(club.ann.hand, label, values=values)
            seen.append((watcher.calls(), watcher.pictures()))
            if lead:
                await club.ann.tap(club.ann.hand, lead)
                seen.append((watcher.calls(), watcher.pictures()))
            assert club.bob.hand.content.startswith("**Your turn**")
            for label in bobs_taps:
                await club.bob.tap(club.bob.hand, label)
                await read_details(club, club.bob)
                seen.append((watcher.calls(), watcher.pictures()))
        return seen


@pytest.mark.parametrize(
    ("game", "lead", "bobs_taps"),
    [("cubirds", None, ["2 ducks", "Hint"]), ("astrobirdz", "green 5", ["Hint"])],
)
async def test_twins_make_the_same_calls_with_the_same_bytes(tmp_path, game, lead, bobs_taps):
    first, second = [
        await what_others_see(tmp_path / f"{number}.db", *twin, lead, bobs_taps)
        for number, twin in enumerate(TWINS[game])
    ]
    assert first == second
    assert all(calls and all(pictures) for calls, pictures in first)
    assert {audience for calls, _ in first for audience, _, _ in calls} == {"all", "Bob", "Cat"}


async def what_others_see_of_a_wait(path, looks, pace):
    """Ann, who could flock, waits through the others' turns."""
    hands = ("robin 3 owl toucan", "2 duck parrot", "2 warbler toucan")
    async with Club(path).open() as club:
        await club.start(cubirds(hands), pace=pace)
        await club.ann.tap(club.ann.hand, "1 robin", "Row 1 left", "Don't flock")
        watcher = Watcher(club)
        for _ in range(2):
            if looks:
                await look_ahead(club.ann)
                assert "If you laid" in text(club.ann.hand)
            assert watcher.calls() == []
            await club.play(1)
            yield watcher.calls(), watcher.pictures(), list((await club.versions()).values())


@pytest.mark.parametrize("pace", ["live", "slow"])
async def test_nobody_else_can_tell_that_a_player_looks_ahead(tmp_path, pace):
    first, second = [
        [seen async for seen in what_others_see_of_a_wait(tmp_path / f"{looks}.db", looks, pace)]
        for looks in (True, False)
    ]
    assert first == second
    assert all(calls for calls, _, _ in first)


async def test_a_secret_move_does_not_disturb_someone_who_is_looking_ahead(club):
    await club.start(TWINS["cubirds"][0][0]())
    hand, turn = club.bob.hand, await club.ann.tap(club.ann.hand, "1 robin")
    look, lay = control(hand, "2 ducks"), control(turn, "Row 2 left")
    await simulator.deliver(club.env, club.bob.event(hand, look), club.ann.event(turn, lay))
    await club.ann.tap(turn, "Draw")
    assert "If you laid 2 ducks" in text(hand)


async def what_a_stranger_sees(path, deal, taps, lead):
    with seeded_luck():  # The seats and the birds' names are drawn by lot.
        async with Club(path).open() as club:
            people = await strangers(club, "Xiomara", "Yevgeny")
            table = await matched(people, deal(), anywhere=True)
            club.ann, club.bob = (club.at(table, seat) for seat in (0, 1))
            watcher = Watcher(club)
            with patch.object(club.services.workers, "advise", advise):
                for tap in [*taps, *filter(None, [lead])]:
                    label, values = tap if isinstance(tap, tuple) else (tap, None)
                    await club.ann.tap(club.ann.hand, label, values=values)
            assert club.bob.hand.content.startswith("**Your turn**")
            await club.bob.tap(club.bob.hand, "Details", "Cards seen", "Log")
            return watcher.calls(), club.pictures(club.bob.hand)


@pytest.mark.parametrize(("game", "lead"), [("cubirds", None), ("astrobirdz", "green 5")])
async def test_twins_send_a_stranger_the_same_bytes(tmp_path, game, lead):
    first, second = [
        await what_a_stranger_sees(tmp_path / f"{number}.db", *twin, lead)
        for number, twin in enumerate(TWINS[game])
    ]
    assert first == second
    assert {audience for audience, _, _ in first[0]} == {"Bob"}


async def what_a_group_dm_sees(path, deal, taps, lead):
    async with Club(path).open() as club:
        with guest_chat(club), patch.object(club.services.workers, "advise", advise):
            await club.start(deal(), hints=True)
            await club.bob.tap(club.board(), "My hand")
            await club.wait(20 * 60)  # so that the table has to ride on Ann's taps
            await club.ann.tap(club.board(), "My hand")
            seen, edits = [], None
            for tap in [*taps, *filter(None, [lead])]:
                label, values = tap if isinstance(tap, tuple) else (tap, None)
                await club.ann.tap(panel(club, club.ann), label, values=values)
                # The simulator's times count every event, so only that one changed is compared.
                before, edits = edits, [(m.id, m.edited_timestamp) for m in club.messages()]
                if edits != before:
                    seen.append(
                        [(text(m), m.components, club.pictures(m)) for m in club.messages()]
                    )
            assert club.board().ping_user_ids == [club.bob.id]
            return seen


@pytest.mark.parametrize(("game", "lead"), [("cubirds", None), ("astrobirdz", "green 5")])
async def test_twins_show_a_group_dm_the_same_bytes(tmp_path, game, lead):
    first, second = [
        await what_a_group_dm_sees(tmp_path / f"{number}.db", *twin, lead)
        for number, twin in enumerate(TWINS[game])
    ]
    assert first == second
    assert len(first) > 1
