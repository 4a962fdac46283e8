"""Whole games, and every button and command around them, in a language that is not English."""

from unittest.mock import patch

import pytest

from bot.times import MINUTE
from cogs.pictures import lettering, sprites
from games import coach, computers
from games.registry import GAMES
from tests.harness import pseudo
from tests.harness.club import Person
from tests.harness.faults import deny, reviews_by
from tests.harness.touring import every_command, press_everything, tap


async def whole_game(club, game):
    host, guest, admin = club.people
    lobby = await host.slash("play", game=game, hints=True)
    await tap(guest, lobby, "join")
    await host.press(await tap(host, lobby, "computer"), f"bt:level:{(await club.table()).id}:0")
    with club.dealing():
        await tap(host, lobby, "start")
    table = await club.play(3)
    actor = club.at(table, table.to_act)
    await actor.slash("hint")
    await every_command(club, admin, game, is_admin=True)
    guest.close_dms()
    await club.wait(4 * MINUTE)
    deny(club, "send_messages")
    await club.env.settle()
    deny(club, None)
    await club.env.settle()
    await press_everything(host, await host.slash("hand"), most=6)
    await host.slash("preferences", text_only=True)
    await club.play(by_taps=False)
    await every_command(club, host, game)
    await press_everything(host, club.board(), most=15)
    await host.slash("preferences", text_only=False)
    await press_everything(host, await host.slash("rules", game=game))
    await press_everything(host, await host.slash("learn", game=game), most=15)
    for person, command in ((host, "stop"), (guest, "leave"), (host, "leave")):
        await press_everything(person, await person.slash(command))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.long
async def test_no_english_reaches_a_player_in_words_or_pictures(club, game):
    manager = club.person("Ж", manage_guild=True)
    club.people = [Person(club, "Я"), Person(club, "Ю"), manager]
    sent, choose = len(club.env.http_requests), computers.choose
    mistake = coach.Mistake(1, "", "", 0.1, 0)

    def review(match, seat, *_, **__):
        steps = enumerate(match.positions())
        index, before = next((i, m) for i, m in steps if m.state.to_act == seat and m.legal[1:])
        better = next(move for move in before.legal if move != match.moves[index])
        chances = [(1 / match.players,) * match.players] * match.state.turns
        found = mistake._replace(
            turn=before.state.turns + 1, played=match.moves[index], better=better, move_index=index
        )
        return coach.Review((*chances, (1.0, *[0.0] * (match.players - 1))), (found,))

    with (
        pseudo.everyone_speaks_it(),
        patch.object(sprites, "STORE", {}),  # so that every word is drawn anew
        patch.object(lettering, "mask", wraps=lettering.mask) as drawn,
        reviews_by(review),  # the searches are slow, and have no words
        patch.object(computers, "choose", lambda *a: choose(*a[:3], "medium", 0)),
        patch.object(coach, "advise", lambda *a: (choose(*a[:3], "medium", 0),)),
    ):
        await whole_game(club, game)
    said = {
        text for request in club.env.http_requests[sent:] for text in pseudo.texts(request.json)
    }
    said |= {call.args[0] for call in drawn.call_args_list}
    assert len(said) > 300
    english = {word: text for text in said for word in pseudo.plain_words(text)}
    assert not english, list(english.items())
