"""The real bot's process under load, against a loopback Discord.

scenarios:
  steady   CuBirds tables take their turns, after an unmeasured ramp-up
  double   twice as many tables, which then slow to the turns of --tables, or of --then
  overload the same, with one and a half times as many
  mixed    both games, slow and guest tables, daily deals and computers
  stored   turns at slow games, with a tenth of --stored in the database and then with all
"""

import argparse
import asyncio
import sys
from dataclasses import replace
from math import ceil

from benchmarks.load.plan import Phase, Plan
from benchmarks.load.report import growth, report
from benchmarks.load.run import run

_LIVE_TABLES_A_SERVER, _STORED_GAMES_A_SERVER = 4, 100
_OVERLOADS = {"double": (2, "twice"), "overload": (1.5, "one and a half times")}
_DEFAULTS = {
    "steady": {"tables": 1000, "turn": 15, "seconds": 300, "ramp": 30, "stored": 0},
    "double": {"tables": 1000, "turn": 15, "seconds": 60, "ramp": 30, "stored": 0},
    "overload": {"tables": 1000, "turn": 15, "seconds": 60, "ramp": 30, "stored": 0},
    "mixed": {"tables": 1000, "turn": 15, "seconds": 300, "ramp": 30, "stored": 0},
    # Each table moves about once, so the bot has to fetch each game from the database.
    "stored": {"tables": 300, "turn": 60, "seconds": 45, "ramp": 15, "stored": 100_000},
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.load", None, __doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("scenario", nargs="?", choices=_DEFAULTS, default="steady")
    add("--tables", type=int, help="in play")
    add("--then", type=int, help="after an overload, the turns of this many tables go on")
    add("--seconds", type=float, help="measured")
    add("--ramp", type=float, help="seconds of play before measuring")
    add("--turn", type=float, help="seconds a turn")
    add("--players", type=int, choices=range(2, 6), default=3)
    add("--expired", action="store_true", help="no public table has a live token")
    add("--stored", type=int, help="open slow games in the database, each in its own channel")
    add("--channels", type=int, default=0, help="fill Discord up to this many, game or no game")
    add("--database", metavar="URL", help="a PostgreSQL server on 127.0.0.1, in place of SQLite")
    add("--processes", type=int, choices=(1, 2), default=1, help="a shard each; 2 needs --database")
    add("--balancer", action="store_true", help="send presses by HTTP, through Caddy")
    parser.set_defaults(**_DEFAULTS[parser.parse_args().scenario])
    given = parser.parse_args()
    if min(given.tables, given.seconds, given.turn) <= 0 or given.ramp < 0:
        parser.error("--tables, --seconds and --turn must be above 0, and --ramp not below")
    if given.then is not None and (given.then <= 0 or given.scenario not in _OVERLOADS):
        parser.error("--then must be above 0, and goes with double or overload")
    if given.processes > 1 and not given.database:
        parser.error("two processes need a PostgreSQL to share: give --database")
    if given.scenario == "mixed" and (given.expired or given.stored or given.players != 3):
        parser.error("the mixed crowd takes no --expired, --stored or --players")
    return given


def _plans(given: argparse.Namespace) -> list[Plan]:
    tables, turn, seconds = given.tables, given.turn, given.seconds
    phases: tuple[Phase, ...] = (Phase("measured", seconds, turn),)
    if given.scenario in _OVERLOADS:
        times, in_words = _OVERLOADS[given.scenario]
        tables = round(tables * times)
        slowed = turn * tables / (given.then or given.tables)
        phases = (
            Phase(f"{in_words} the load", seconds, turn),
            Phase("recovering", seconds, slowed),
            Phase("afterwards", seconds, slowed),
        )
    phases = (Phase("ramp-up", given.ramp, turn, measured=False), *phases)
    servers = ceil(max(tables / _LIVE_TABLES_A_SERVER, given.stored / _STORED_GAMES_A_SERVER))
    plan = Plan(
        tables,
        given.players,
        phases,
        given.expired,
        given.stored,
        given.channels,
        servers,
        given.database,
        processes=given.processes,
        mixed=given.scenario == "mixed",
        balancer=given.balancer,
    )
    if given.scenario == "stored":
        return [replace(plan, stored=max(1, plan.stored // 10)), plan]
    return [plan]


def main() -> None:
    outcomes = []
    for plan in _plans(_arguments()):
        print(
            f"\n{plan.tables:,} tables of {'all kinds' if plan.mixed else plan.players} "
            f"in {plan.servers:,} servers; "
            f"{plan.stored:,} slow games stored; {'PostgreSQL' if plan.database else 'SQLite'}"
            f"{f'; {plan.processes} processes' if plan.processes > 1 else ''}"
            f"{'; through Caddy' if plan.balancer else ''}"
            f"{'; the tables have no live tokens' if plan.expired else ''}",
            flush=True,
        )
        outcomes.append(asyncio.run(run(plan)))
        print(*report(outcomes[-1]), sep="\n")
    if len(outcomes) == 2:
        print(*growth(*outcomes), sep="\n")
    sys.exit(any(outcome.faults for outcome in outcomes))


if __name__ == "__main__":
    main()
