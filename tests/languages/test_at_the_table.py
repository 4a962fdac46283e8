"""Who reads what in which language, through the real cogs."""

import re
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from bot.startup import commands
from games.registry import GAMES
from games.words import catalogue_source, in_language, language_for, tr
from tests.harness import pseudo, simulator
from tests.harness.club import Person, controls, labels, text
from tests.harness.positions import astrobirdz, cubirds
from tests.harness.touring import every_command, press_everything, tap

# Common in the bot's English, and words in none of the four.
ENGLISH_WORDS = re.compile(r"\b(the|your?|and|with|turn|row|cards?|of|took|won|is|to)\b", re.I)


@contextmanager
def clients(locales):
    by_id = {str(person.id): locale for person, locale in locales.items()}

    def set_locale(payload):
        user = payload.get("member", payload)["user"]
        payload["locale"] = by_id.get(user["id"], "en-US")

    with simulator.payloads_changed(set_locale):
        yield


def said(language, message):
    with in_language(language):
        return tr(message)


async def choose(person, message, action, value):
    assert f"bt:{action}" in [part["custom_id"] for part in controls(message)]
    return await person.press(message, f"bt:{action}", [value])


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.long
async def test_four_languages_and_the_longest_names_finish_a_game(club, game):
    """On leaving, the club checks every message against Discord's limits."""
    languages = {"fr": "fr", "de": "de", "es-419": "es", "pt-BR": "pt-BR"}
    club.people = [Person(club, f"{number}{'*_' * 15}W") for number in range(4)]
    host, *others = club.people
    with clients(dict(zip(club.people, languages, strict=True))):
        lobby, sent = await host.slash("play", game=game), len(club.env.http_requests)
        for person in others:
            await tap(person, lobby, "join")
        with club.dealing():
            await tap(host, lobby, "start")
        table = await club.play(4, by_taps=False)
        assert {seat.language for seat in table.seats} == set(languages.values())
        for person, language in zip(club.people, languages.values(), strict=True):
            assert said(language, "Details") in [c.get("label") for c in controls(person.hand)]
            await press_everything(person, await tap(person, person.hand, "details"), most=6)
        assert (await club.play(by_taps=False)).result.ending == "played"
        assert said("fr", "Rematch") in labels(club.board())
        for person in club.people:
            await press_everything(person, await person.slash("rules", game=game), most=12)
    for request in club.env.http_requests[sent:]:
        for each in pseudo.texts(request.json):
            assert not ENGLISH_WORDS.search(re.sub(r"`[^`]*`|https://\S+", "", each)), each


@pytest.mark.parametrize("locale", ["fr", "de", "es-ES", "pt-BR"])
async def test_every_command_fits_discords_limits(club, locale):
    manager = club.person("*" * 32, manage_guild=True)
    with clients({manager: locale}):
        await every_command(club, manager, "cubirds", is_admin=True)
        assert "Settings" not in text(await manager.slash("settings"))


async def test_any_other_language_gets_english(club):
    with clients({club.ann: "ja"}):
        assert "Welcome" in text(await club.ann.slash("help"))


async def test_a_clients_new_language_reaches_the_dms_of_every_table(club):
    await club.start(astrobirdz())
    with clients({club.bob: "de"}):
        await club.bob.slash("help")
    await club.ann.tap(club.ann.hand, "Go first", "green 5")
    assert said("de", "**Your turn**") in club.bob.hand.content
    assert "My hand" in labels(club.board())


async def test_a_preference_outranks_the_client_until_it_is_taken_back(club):
    with clients({club.ann: "de"}):
        await club.ann.slash("play", game="cubirds")
        panel = await club.ann.slash("preferences", language="es")
        assert said("es", "Your hands come **by DM**.") in text(panel)
        await club.restart()
        with in_language("es"):
            assert await club.ann.refused("moderate export") == tr(
                "That takes the Manage Server permission, in a server."
            )
        (offered,) = await club.ann.member.autocomplete(club.channel, "hand", "table", "")
        with in_language("es"):
            assert tr("{place} with nobody yet", place="") in offered["name"]
        panel = await choose(club.ann, panel, "prefer-language", "auto")
        assert said("de", "Your hands come **by DM**.") in text(panel)
        assert (await club.table()).seats[0].language == "de"
        assert not (await choose(club.ann, panel, "prefer-language", "../xx")).components


async def test_the_table_is_in_the_servers_language_or_else_the_hosts(club):
    manager, second = club.person("Max", manage_guild=True), club.guild.create_text_channel("two")
    with clients({club.ann: "fr"}):
        await club.ann.slash("play", game="cubirds")
        assert said("fr", "Join") in labels(club.board())
        panel = await choose(manager, await manager.slash("settings"), "set-language", "pt-BR")
        await club.ann.slash("play", second, game="cubirds")
        for board in (club.board(), club.board(second)):
            assert said("pt-BR", "Join") in labels(board)
        await choose(manager, panel, "set-language", "auto")
        assert said("fr", "Join") in labels(club.board(second))


@pytest.mark.parametrize("typed", ["ROUGES-GORGES", "rouge gorge", "robins"])
async def test_a_bird_is_typed_in_either_language_and_recorded_in_english(club, typed):
    await club.start(cubirds())
    with clients({club.ann: "fr"}):
        await club.ann.slash("cubirds lay", species=typed, row=2, side="left")
    assert (await club.table()).match.moves[0] == "lay robin 2 left"


async def test_a_cached_picture_is_never_served_in_another_language(club):
    pictures = []
    for locale in ("en-US", "de", "en-US"):
        with clients({club.ann: locale}):
            lobby = await club.ann.slash("play", game="cubirds")
            page = await club.ann.slash("rules", game="cubirds")
            while not page.attachments:
                page = await club.ann.tap(page, said(locale, "Next"))
            pictures.append(club.pictures(lobby) + club.pictures(page))
            await club.ann.slash("stop")
    assert pictures[0] == pictures[2] != pictures[1]


async def test_a_changed_translation_resyncs_commands_that_keep_their_names(club):
    def parts(payload):
        yield payload
        for part in (*payload.get("options", ()), *payload.get("choices", ())):
            yield from parts(part)

    def syncs():
        return [
            r.json for r in club.env.http_requests if r.method == "PUT" and "commands" in r.path
        ]

    club.translates_commands = True
    await club.restart()
    assert len(syncs()) == 1
    with patch.object(commands, "catalogue_source", lambda it: catalogue_source(it) + b"# mended"):
        await club.restart()
    _, payloads = syncs()
    locales = {"fr", "de", "es-ES", "es-419", "pt-BR"}
    proper = {game.name for game in GAMES.values()}
    for part in (part for payload in payloads for part in parts(payload)):
        if "value" not in part:
            assert not part.get("name_localizations")
            translations = part["description_localizations"]
        elif part["name"] in proper:
            continue
        else:
            translations = part["name_localizations"]
        assert translations.keys() == locales, part["name"]
        assert max(map(len, translations.values())) <= 100, translations
        if "value" not in part:
            assert part["description"] not in translations.values()


def test_a_regions_own_catalogue_comes_before_its_languages():
    with patch("games.words.languages", lambda: ("en", "es", "es-419")):
        assert [language_for(each) for each in ("es-419", "es-ES", "it")] == ["es-419", "es", "en"]
