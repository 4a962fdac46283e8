import io

import pytest
from PIL import Image, ImageColor

from cogs.pictures import theme
from cogs.pictures.charts import chances_chart, rating_chart
from cogs.pictures.markers import marker_colour
from tests.harness.pixels import pixels


def extent(png, colour):
    """The box around every pixel of exactly this colour."""
    image = Image.open(io.BytesIO(png))
    entry = image.palette.colors[ImageColor.getrgb(colour)]
    indices = Image.frombytes("L", image.size, image.tobytes())
    return indices.point(lambda index: 255 * (index == entry)).getbbox()


def test_the_likelier_seat_is_drawn_higher():
    png = chances_chart([[0.1, 0.9]] * 5)
    assert extent(png, marker_colour(1))[3] < extent(png, marker_colour(0))[1]


@pytest.mark.parametrize("turns", [1, 501])
def test_six_level_seats_all_show(turns):
    png = chances_chart([[1 / 6] * 6] * turns)
    assert all(extent(png, marker_colour(seat)) for seat in range(6))


def test_only_turns_on_the_chart_are_marked():
    chances = [[0.5, 0.5]] * 4
    unmarked = pixels(chances_chart(chances))
    assert (
        pixels(chances_chart(chances, [2])) != unmarked == pixels(chances_chart(chances, [-1, 4]))
    )


def test_one_peak_among_thousands_of_ratings_is_kept():
    ratings = [1500.0] * 5000
    ratings[1234] = 1900
    _, top, _, bottom = extent(rating_chart(ratings), theme.GOLD)
    assert bottom - top > 200


@pytest.mark.parametrize("ratings", [[1500], [25.0] * 3, [-3.5, 0, 2.25]])
def test_short_and_flat_histories_end_in_a_dot(ratings):
    assert extent(rating_chart(ratings), theme.CREAM)[2] > 700


@pytest.mark.parametrize("chart", [chances_chart, rating_chart])
def test_a_chart_of_nothing_is_refused(chart):
    with pytest.raises(ValueError, match="at least one"):
        chart([])
