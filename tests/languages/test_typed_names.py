"""Birds and cards, typed as the bot writes them or carelessly."""

import unicodedata

import pytest

from games.astrobirdz.deck import HOUSE_DECK
from games.astrobirdz.names import card_in_words, typed_card
from games.cubirds import names
from games.cubirds.species import BIRDS
from games.words import ENGLISH, in_language, languages


def careless(name):
    bare = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return name, name.upper(), bare


def spellings(bird):
    ways = (names.species_name, names.species_word, names.species_plural)
    return [way(bird) for way in ways] + [names.short_name(bird, 2)]


@pytest.mark.parametrize("language", languages())
def test_every_bird_is_known_in_english_and_in_the_players_language(language):
    for bird in BIRDS:
        with in_language(ENGLISH):
            english = spellings(bird)
        with in_language(language):
            typed = [each for name in english + spellings(bird) for each in careless(name)]
            assert {names.typed_species(each) for each in typed} == {bird}, typed


@pytest.mark.parametrize("language", languages())
def test_every_card_is_known_in_english_and_in_the_players_language(language):
    for card, _ in HOUSE_DECK:
        with in_language(language):
            typed = [str(card), *careless(card_in_words(card))]
            assert {typed_card(each) for each in typed} == {card}, typed


@pytest.mark.parametrize(
    ("language", "typed"),
    [
        ("pt-BR", "AZUIS 4"),
        ("fr", "4 bleue"),
        ("de", "blaue 4"),
        ("es", "4 azules"),
        ("de", "blues 4"),
    ],
)
def test_a_colour_is_known_in_any_gender_and_number(language, typed):
    with in_language(language):
        assert str(typed_card(typed)) == "blue 4"
