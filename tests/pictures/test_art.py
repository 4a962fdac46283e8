"""The drawings, the kit that turns them into sprites, and the pictures that never change."""

import io
import itertools
import zlib

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageColor

from cogs.games.astrobirdz import pictures as astrobirdz
from cogs.games.astrobirdz.pictures.cards import PALETTE as SPACE
from cogs.games.astrobirdz.suits import SUITS, suit_of
from cogs.games.cubirds import pictures as cubirds
from cogs.games.cubirds.pictures.cards import PALETTE as FOREST
from cogs.pictures import art, lettering, png
from cogs.pictures.markers import marker_drawing
from cogs.pictures.palette import SHARED
from cogs.pictures.sprites import BUDGET_BYTES, STORE, Sprite, cached
from cogs.pictures.theme import SEAT_MARKERS
from games.astrobirdz.deck import HOUSE_DECK, MAX_COLOURS
from games.astrobirdz.state import MAX_PLAYERS
from games.cubirds.species import IDS
from tests.pictures.scenes import ODD_COLOURS


def outline(name):
    return art.rasterise(name, 32).getchannel("A").convert("1", dither=Image.Dither.NONE)


def area(mask):
    return mask.histogram()[255]


@pytest.mark.parametrize(
    "names",
    [
        [f"birds/{species}" for species in IDS],
        [f"space/{suit.symbol}" for suit in SUITS],
        [marker_drawing(seat) for seat in range(MAX_PLAYERS)],
    ],
    ids=["birds", "suits", "markers"],
)
def test_drawings_of_a_kind_differ_in_outline(names):
    for first, second in itertools.combinations(map(outline, names), 2):
        shared = area(ImageChops.logical_and(first, second))
        assert shared < 0.9 * area(ImageChops.logical_or(first, second))


@pytest.mark.parametrize("palette", [SHARED, FOREST, SPACE], ids=["shared", "forest", "space"])
def test_flat_colours_survive_their_palette(palette):
    for colour in palette.flat_colours():
        drawn = tuple(palette.entries[3 * palette.index(colour) :][:3])
        assert drawn == ImageColor.getrgb(colour)


@pytest.mark.parametrize("name", art.names())
def test_every_colour_of_a_drawing_is_known_and_can_be_swapped(name):
    """One that is not written as `#rrggbb` would be missing from the palette."""
    drawn = art.rasterise(name, 64, dict.fromkeys(art.colours(name), "#ff00ff"))
    assert (drawn.mode, drawn.size) == ("RGBA", (64, 64))
    assert {colour[:3] for _, colour in drawn.getcolors(64 * 64) if colour[3] == 255} == {
        (255, 0, 255)
    }


def test_colours_are_swapped_all_at_once():
    swapped = art.rasterise("space/planet", 100, {"#ffffff": "#1c2033", "#1c2033": "#ffffff"})
    globe, shadow = swapped.getpixel((50, 30)), swapped.getpixel((55, 59))
    assert (globe, shadow) == ((0x1C, 0x20, 0x33, 255), (255, 255, 255, 255))


@pytest.mark.parametrize("cuts", [[], [1], [7, 100, 101, 299]])
def test_bands_join_into_one_valid_png(cuts):
    lines = np.random.default_rng(0).integers(0, 256, (300, 1 + 90), np.uint8)
    lines[:, 0] = 0
    joined = png.join([png.compress(part) for part in np.split(lines, cuts)], 90, bytes(768))
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(joined))), lines[:, 1:])
    # Unlike Pillow, zlib refuses a stream whose ending or checksum is wrong.
    assert zlib.decompress(joined.partition(b"IDAT")[2]) == lines.tobytes()


@pytest.mark.parametrize("text", ["AVATAR To, fi", "Дмитрий…2", "Deck 71 · discards 4"])
@pytest.mark.parametrize("size", [22, 33])
def test_a_text_is_as_wide_as_its_characters(text, size):
    assert lettering.width(text, size) == round(lettering._font(size).getlength(text)) + 2


def test_the_store_drops_the_oldest_sprites_to_keep_its_budget():
    sprite, made = Sprite(np.zeros((BUDGET_BYTES // 2500, 1000), np.uint8)), []

    @cached
    def make(name):
        made.append(name)
        return sprite

    for name in "aabcca":
        make(name)
    assert made == list("abca")
    assert STORE.currsize == 2 * sprite.weight


@pytest.mark.parametrize(
    ("pictures", "names"),
    [(cubirds, set(IDS)), (astrobirdz, {card.colour for card, _ in HOUSE_DECK})],
)
def test_emojis_are_128_pixels_with_clear_corners(pictures, names):
    emojis = pictures.emojis()
    assert set(emojis) == names
    for emoji in emojis.values():
        image = Image.open(io.BytesIO(emoji))
        assert image.size == (128, 128)
        assert (image.getpixel((0, 0))[3], image.getpixel((64, 64))[3]) == (0, 255)


@pytest.mark.parametrize(
    "draw", [cubirds.cover, cubirds.species_chart, astrobirdz.cover, astrobirdz.deck_chart]
)
def test_fixed_pictures_are_small_and_landscape(draw):
    width, height = Image.open(io.BytesIO(draw())).size
    assert height * 4 <= width * 3
    assert len(draw()) <= 100_000


def test_every_seat_and_colour_has_an_emoji_of_its_own():
    emojis = [*SEAT_MARKERS, *(suit_of(colour, ODD_COLOURS).emoji for colour in ODD_COLOURS)]
    assert len(set(emojis)) == MAX_PLAYERS + MAX_COLOURS


def test_a_colour_with_a_known_name_keeps_its_tint_in_any_deck():
    assert [suit_of(colour, ODD_COLOURS).tint for colour in ("blue", "red")] == ["blue", "red"]
