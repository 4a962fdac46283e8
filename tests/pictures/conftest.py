import pytest

from cogs.pictures.canvas import Canvas


@pytest.fixture(autouse=True)
def nothing_is_drawn_off_the_canvas(monkeypatch):
    paste, fill = Canvas.paste, Canvas.fill

    def check(canvas, left, top, width, height):
        assert 0 <= left <= left + width <= canvas.pixels.shape[1]
        assert 0 <= top <= top + height <= canvas.pixels.shape[0]

    def checked_paste(canvas, sprite, left, top):
        check(canvas, left, top, sprite.width, sprite.height)
        paste(canvas, sprite, left, top)

    def checked_fill(canvas, box, colour):
        check(canvas, *box)
        fill(canvas, box, colour)

    monkeypatch.setattr(Canvas, "paste", checked_paste)
    monkeypatch.setattr(Canvas, "fill", checked_fill)
