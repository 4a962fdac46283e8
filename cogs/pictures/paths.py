"""Flatten SVG path data into polylines."""

import math
import re
from collections.abc import Sequence

Point = tuple[float, float]

_CURVE_STEPS = 16
_ARC_STEP = math.pi / 32


def flatten(path: str) -> list[list[Point]]:
    """One polyline for each subpath. Only absolute M, L, H, V, Q, C, A and Z are understood."""
    lines: list[list[Point]] = []
    for command, arguments in re.findall(r"([A-Za-z])([^A-Za-z]*)", path):
        match command, [float(number) for number in arguments.split()]:
            case "M", [x, y]:
                lines.append([(x, y)])
            case "L", [x, y]:
                lines[-1].append((x, y))
            case "H", [x]:
                lines[-1].append((x, lines[-1][-1][1]))
            case "V", [y]:
                lines[-1].append((lines[-1][-1][0], y))
            case "Q", [x1, y1, x, y]:
                lines[-1] += _curve([lines[-1][-1], (x1, y1), (x, y)])
            case "C", [x1, y1, x2, y2, x, y]:
                lines[-1] += _curve([lines[-1][-1], (x1, y1), (x2, y2), (x, y)])
            case "A", [radius_x, radius_y, 0, large, clockwise, x, y]:
                lines[-1] += _arc(
                    lines[-1][-1], (x, y), (radius_x, radius_y), bool(large), bool(clockwise)
                )
            case "Z", []:
                lines[-1].append(lines[-1][0])
            case _:
                raise ValueError(f"Unsupported path command: {command}{arguments}")
    return lines


def _curve(controls: Sequence[Point]) -> list[Point]:
    degree = len(controls) - 1
    points = []
    for step in range(1, _CURVE_STEPS + 1):
        along = step / _CURVE_STEPS
        x = y = 0.0
        for index, (control_x, control_y) in enumerate(controls):
            weight = math.comb(degree, index) * along**index * (1 - along) ** (degree - index)
            x += weight * control_x
            y += weight * control_y
        points.append((x, y))
    return points


def _arc(start: Point, end: Point, radii: Point, large: bool, clockwise: bool) -> list[Point]:
    # Dividing by the radii turns the ellipse into a unit circle.
    first = complex(start[0] / radii[0], start[1] / radii[1])
    last = complex(end[0] / radii[0], end[1] / radii[1])
    half_chord = (last - first) / 2
    rise = math.sqrt(max(0.0, 1 / abs(half_chord) ** 2 - 1))
    centre = first + half_chord + half_chord * rise * (1j if large != clockwise else -1j)
    turn = (last - centre) / (first - centre)
    sweep = math.atan2(turn.imag, turn.real) % math.tau
    if not clockwise:
        sweep -= math.tau
    steps = math.ceil(abs(sweep) / _ARC_STEP)
    points = []
    for step in range(1, steps + 1):
        angle = sweep * step / steps
        point = centre + (first - centre) * complex(math.cos(angle), math.sin(angle))
        points.append((point.real * radii[0], point.imag * radii[1]))
    return points
