"""Typed birds and colours, in English and in the reader's language."""

import gettext
import json

import pytest

from games import words
from games.astrobirdz.cards import Card
from games.astrobirdz.deck import HOUSE_DECK, deck_json
from games.astrobirdz.names import card_in_words
from games.cubirds.names import birds_in_words, short_name, species_name
from games.cubirds.species import BIRDS, IDS
from games.errors import MalformedMoveError, RecordError
from games.records import read_record
from games.registry import GAMES
from tests.harness.positions import HANDS, astrobirdz, cubirds_record

CUBIRDS, ASTROBIRDZ = GAMES["cubirds"], GAMES["astrobirdz"]
SAMPLE = {
    "Robin": "Rouge-gorge",
    "robins": "rouges-gorges",
    "{count} robins": "{count} rouges-gorges",
    "Magpie": "Pêga",
    "pink": "rose",
    "pink {number}": "{number} rose",
    "green": "Grün",
    "pinks": "roses",
    "greens": "verts, verte",
    "There is no such species. Choose {species}.": "Espèce inconnue.",
}


class Sample(gettext.NullTranslations):
    def gettext(self, message):
        return SAMPLE.get(message, message)

    def pgettext(self, context, message):
        return self.gettext(message)

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


@pytest.fixture
def translated(monkeypatch):
    real = words.catalogue
    monkeypatch.setattr(words, "catalogue", lambda name: Sample() if name == "xx" else real(name))
    with words.in_language("xx"):
        yield


@pytest.mark.parametrize("language", words.languages())
def test_every_label_can_be_typed_back(language):
    with words.in_language(language):
        for bird in BIRDS:
            counted = (label(bird, n) for label in (birds_in_words, short_name) for n in (1, 2, 12))
            for typed in (IDS[bird], species_name(bird), *counted):
                assert CUBIRDS.parse(f"lay {typed} 1 left") == f"lay {IDS[bird]} 1 left"
        for card, _ in HOUSE_DECK:
            assert ASTROBIRDZ.parse(f"play {card_in_words(card)}") == f"play {card}"


@pytest.mark.parametrize(
    ("game", "typed", "move"),
    [
        (CUBIRDS, "flock 6 Rouges-Gorges", "flock robin"),
        (CUBIRDS, "flock rouge gorge", "flock robin"),
        (CUBIRDS, "flock ROBINS", "flock robin"),
        (CUBIRDS, "lay pegas 2 left", "lay magpie 2 left"),
        (CUBIRDS, "lay PÊGA 2 left", "lay magpie 2 left"),
        (ASTROBIRDZ, "play 7 rose", "play pink 7"),
        (ASTROBIRDZ, "play Roses 7", "play pink 7"),
        (ASTROBIRDZ, "play verte 2", "play green 2"),
        (ASTROBIRDZ, "exchange pink7, GRUN 2", "exchange green 2, pink 7"),
        (ASTROBIRDZ, "play teal 3", "play teal 3"),
        (ASTROBIRDZ, "play Téal 3.", "play teal 3"),
        (ASTROBIRDZ, "exchange blue 1,, pink 2,", "exchange blue 1, pink 2"),
    ],
)
def test_any_case_number_and_accent_in_either_language(translated, game, typed, move):
    assert game.parse(typed) == move


@pytest.mark.parametrize("typed", ["rose", "rose 100", "rose 1 2", "rose -1", "7", ""])
def test_a_card_needs_one_colour_and_one_number(translated, typed):
    with pytest.raises(MalformedMoveError):
        ASTROBIRDZ.parse(f"play {typed}")


def test_records_are_read_and_refused_in_english(translated):
    with pytest.raises(RecordError, match="There is no such species"):
        read_record(json.dumps(cubirds_record(moves=["lay rouge-gorge 1 left"])))


@pytest.mark.parametrize("colour", ["rose", "reds"])
def test_a_decks_own_colour_is_not_taken_for_another(translated, colour):
    deck = json.loads(json.dumps(deck_json(HOUSE_DECK)).replace("blue", colour))
    hands = [hand.replace("blue", colour) for hand in HANDS]
    match = astrobirdz(hands, moves=["go-first", f"play {colour} 1"], options={"deck": deck})
    assert match.parse(f"PLAY {colour} 4") == f"play {colour} 4"
    assert match.parse(f"play {colour.title()} 4.") == f"play {colour} 4"
    assert card_in_words(Card(colour, 4)) == f"{colour} 4"


def as_a_phone_might_type(word):
    wide = "".join(chr(ord(each) + 0xFEE0) if each != " " else "\u3000" for each in word)
    return [
        word.replace("i", "\u0131"),
        word.upper().replace("I", "\u0130"),
        word.replace("o", "ø").replace("i", "î").replace("k", "\u1d0b"),
        wide,
        f"{word[:2]}\u00ad{word[2:]}\u200b",
        f"\u200e\ufeff{word}\ufe0f\u3164",
        *(f"{word}{end}" for end in (".", ",", "!", "…", " 🐦")),
        f"“{word}”",
        f"«\u00a0{word}\u00a0»",
    ]


@pytest.mark.parametrize("typed", as_a_phone_might_type("robin"))
def test_what_a_phone_adds_to_a_bird_is_ignored(typed):
    assert CUBIRDS.parse(f"lay {typed} 1 left") == "lay robin 1 left"
    assert CUBIRDS.parse(f"flock {typed}") == "flock robin"


@pytest.mark.parametrize("typed", [*as_a_phone_might_type("pink 7"), "pink-7", "pink \u0667"])
def test_what_a_phone_adds_to_a_card_is_ignored(typed):
    assert ASTROBIRDZ.parse(f"play {typed}") == "play pink 7"


@pytest.mark.parametrize("typed", ["robn", "rob", "robin/owl", "r0bin", "r\u043ebin", "🐦", "?"])
def test_a_bird_is_never_guessed(typed):
    with pytest.raises(MalformedMoveError, match="no such species"):
        CUBIRDS.parse(f"flock {typed}")
