"""Names, places and marked moves in the pictures."""

import gettext
import itertools

import pytest

from cogs.pictures import lettering, names, pieces
from cogs.pictures.canvas import Canvas
from cogs.pictures.picture import Mark, Overlay
from games import words
from tests.harness.pixels import pixels
from tests.pictures.scenes import CROWDED, PICTURES, TABLES, assert_fits_discord, random_game

LONGEST = tuple(letter * 32 for letter in "WMЖШ@%")


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Zoë Müller", "Zoë Müller"),
        ("Дмитрий", "Дмитрий"),
        ("🌸 Ann 🌸", "Ann"),
        ("𝓩𝓸𝓮", "Zoe"),
        ("山田太郎", ""),
        ("Ann 山田", ""),
        ("שלום", ""),
    ],
)
def test_a_name_is_drawn_only_if_the_font_has_its_letters(name, drawn):
    assert names.drawable(name) == drawn


def test_a_long_name_is_cut_and_keeps_its_number():
    cut = names.shortened("Medium computer 2", 180)
    assert cut.startswith("Medi") and cut.endswith("…2")
    assert lettering.width(cut, names.SIZE) <= 180


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_every_seat_is_named_and_the_longest_names_fit(game, players):
    pictures, view = PICTURES[game], CROWDED[game](players)
    for draw in (pictures.board, lambda view, overlay: pictures.closing(view, (0,), overlay)):
        named = [draw(view, Overlay(("",) * n + ("Ann",) + ("",) * 5)) for n in range(players)]
        assert len({*named, draw(view, Overlay())}) == players + 1
        assert pixels(draw(view, Overlay(("山田",) * players))) == pixels(draw(view, Overlay()))
    assert_fits_discord(pictures.board(view, Overlay(LONGEST)))
    for count in range(1, players + 1):
        assert_fits_discord(pictures.closing(view, tuple(range(count)), Overlay(LONGEST)))


def a_view_of_each_phase(game):
    views = [m.view(m.state.to_act) for m in random_game(game, 4, moves=40) if len(m.legal) > 1]
    return {view.phase: view for view in views}.values()


@pytest.mark.parametrize("game", PICTURES)
def test_every_move_and_pair_of_moves_has_a_marked_board_of_its_own(game):
    for view in a_view_of_each_phase(game):
        pairs = itertools.permutations(view.legal[:: max(1, len(view.legal) // 4)], 2)
        marks = [(), *((Mark(move),) for move in view.legal)]
        marks += [(Mark(better), Mark(played, "played")) for better, played in pairs]
        boards = {PICTURES[game].board(view, Overlay(marks=each)) for each in marks}
        assert len(boards) == len(marks), view.phase


def test_each_place_shows_how_many_birds_it_takes(monkeypatch):
    label, drawn = pieces.label, []
    monkeypatch.setattr(
        pieces, "label", lambda text, *rest: drawn.append(text) or label(text, *rest)
    )
    view = CROWDED["cubirds"]()
    assert_fits_discord(PICTURES["cubirds"].board(view, Overlay(picked="lay duck 1 left")))
    assert [text for text in drawn if text[0] == "+"] == ["+12", "+38", "+3", "+4", "+5", "+25"]


class Wordy(gettext.NullTranslations):
    """Half as long again, which is more than German."""

    def gettext(self, message):
        return f"{message} {'m' * (len(message) // 3)}"

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)

    def pgettext(self, context, message):
        return self.gettext(message)


@pytest.mark.parametrize(("game", "options"), [("cubirds", {}), ("astrobirdz", {"hands": 2})])
def test_longer_words_are_neither_clipped_nor_drawn_over_each_other(game, options, monkeypatch):
    monkeypatch.setattr(words, "catalogue", lambda language: Wordy())
    label, paste, texts, boxes = pieces.label, Canvas.paste, [], {}

    def noting_label(*args):
        texts.append(label(*args))
        return texts[-1]

    def noting_paste(canvas, sprite, left, top):
        if any(sprite is text for text in texts):
            margin = sprite.height // 8  # a label's own, above and below its letters
            box = (left, top + margin, left + sprite.width, top + sprite.height - margin)
            boxes.setdefault(canvas, []).append(box)
        paste(canvas, sprite, left, top)

    monkeypatch.setattr(pieces, "label", noting_label)
    monkeypatch.setattr(Canvas, "paste", noting_paste)
    pictures, overlay = PICTURES[game], Overlay(LONGEST)
    matches = random_game(game, 4, moves=400, **options)
    views = [match.view(0) for match in (*matches[:44:3], matches[-1])]
    ending = [lambda view, overlay: pictures.closing(view, view.winners, overlay)]
    for draw, view in [
        *itertools.product((pictures.board, pictures.hand), views),
        (*ending, views[-1]),
    ]:
        texts.clear(), boxes.clear()
        draw(view, overlay)
        for band in boxes.values():
            for a, b in itertools.combinations(band, 2):
                assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
