"""The benchmark's figures. Whatever never happened counts as infinitely late."""

from collections.abc import Iterator, Mapping
from math import ceil, inf

from benchmarks.load.run import Outcome, Trial
from benchmarks.load.traffic import Play, Tally, Turn, together
from tests.harness.loopback.kinds import MIXED

_LATE = 2.0


def _percentile(times: list[float], share: float) -> float:
    return sorted(times)[ceil(share * len(times)) - 1] if times else inf


def _spread(times: list[float], *only: str) -> str:
    shares = {"median": 0.5, "90%": 0.9, "99%": 0.99, "worst": 1.0}
    found = {name: _percentile(times, shares[name]) for name in only or shares}
    return ", ".join(
        f"{name} {'never' if wait == inf else f'{wait * 1000:,.0f} ms'}"
        for name, wait in found.items()
    )


def _megabytes(size: float) -> str:
    return f"{size / 1e6:.0f} MB"


def _acknowledgements(play: Play) -> list[float]:
    return [(tap.acknowledged_at or inf) - due for due, tap in play.taps] + [inf] * play.missed


def _hands(play: Play) -> list[float]:
    return [_lag(turn, turn.game.hand_times) for turn in play.turns] + [inf] * play.missed


def _tables(play: Play) -> list[float]:
    return [_lag(turn, turn.game.table_times) for turn in play.turns] + [inf] * play.missed


def _lag(turn: Turn, shown_at: Mapping[int, float]) -> float:
    """Until a message showed this turn as done. One that skips turns shows them all."""
    later = (moment for number, moment in shown_at.items() if number > turn.number)
    return min(later, default=inf) - turn.last_tap_due


def _last_late(tallies: list[Tally]) -> float:
    """Return when a hand or a public table last arrived late."""
    lags = (
        (turn.last_tap_due, _lag(turn, shown_at))
        for tally in tallies
        for turn in tally.whole.turns
        for shown_at in (turn.game.hand_times, turn.game.table_times)
    )
    return max((due + lag for due, lag in lags if lag > _LATE), default=0.0)


def _line(name: str, value: str) -> str:
    return f"  {name:<24}{value}"


def _phase(tally: Tally, empty_tap: float) -> Iterator[str]:
    seconds, whole, kinds = tally.phase.seconds, tally.whole, tally.by_kind.items()
    done, missed = len(whole.turns), sum(tap.acknowledged_at is None for _, tap in whole.taps)
    yield f"Birdtable, {tally.phase.name}: {seconds:g} s at {tally.phase.turn_seconds:g} s a turn"
    yield _line("turns", f"{done:,} done of {whole.offered:,} offered")
    yield _line("  missed by a game", f"{whole.missed:,}, which count as never below")
    refused = f"as lobbies were refused {whole.refused_lobbies:,} times"
    yield _line("  for want of a game", f"{whole.gameless:,}, left out below, {refused}")
    yield _line("turns a second", f"{done / seconds:.1f} of {whole.offered / seconds:.1f}")
    yield _line("missed deadlines", f"{missed:,} of {len(whole.taps):,} taps")
    yield _line("acknowledged", _spread(_acknowledgements(whole)))
    yield _line("next hand delivered", _spread(_hands(whole)))
    if len(kinds) > 1:  # at the others, the wait includes the computers' turns and their pauses
        people = together(play for kind, play in kinds if kind.among_people)
        yield _line("  among people alone", _spread(_hands(people)))
    public = together(play for kind, play in kinds if kind.venue != "daily")
    yield _line("table up to date", _spread(_tables(public)))
    yield from _sent(tally)
    yield from _used(tally, empty_tap)
    for kind in MIXED if len(kinds) > 1 else ():
        if play := tally.by_kind.get(kind):
            yield _line(
                f"{kind.name}, {kind.share}%",
                f"{len(play.turns):,} of {play.offered:,} turns; "
                f"acknowledged {_spread(_acknowledgements(play), '99%')}; "
                f"next hand {_spread(_hands(play), 'median', '99%')}",
            )


def _sent(tally: Tally) -> Iterator[str]:
    sent, done, boards = tally.sent, max(1, len(tally.whole.turns)), max(1, tally.sent.boards)
    rate = tally.counted_calls / tally.phase.seconds
    yield _line("counted calls a turn", f"{tally.counted_calls / done:.2f} ({rate:.1f}/s)")
    hands = f"{sent.hands_as_follow_ups:,} hands were sent as follow-ups"
    yield _line("follow-ups a turn", f"{sent.follow_ups / done:.2f}; {hands}")
    yield _line("pictures a turn", f"{sent.pictures / done:.2f} uploaded")
    yield _line(
        "without pictures",
        f"{sent.boards_in_words / boards:.1%} of {sent.boards:,} hands and tables; "
        f"another {sent.boards_with_old_pictures / boards:.1%} kept their old ones",
    )


def _used(tally: Tally, empty_tap: float) -> Iterator[str]:
    seconds, done, usages = tally.phase.seconds, max(1, len(tally.whole.turns)), tally.usages

    def a_turn(cpu: float) -> str:
        return f"{1000 * cpu / done:.1f} ms ({cpu / seconds:.0%} of a core)"

    yield _line("CPU a turn", a_turn(tally.bot_cpu))
    yield _line("  in the empty bot's taps", f" {tally.bot_cpu / done / empty_tap:.1f}")
    yield _line("  main", a_turn(sum(usage.main_cpu for usage in usages)))
    yield _line("  drawing", a_turn(sum(usage.drawing_cpu for usage in usages)))
    yield _line("thinking, besides", a_turn(sum(usage.thinking_cpu for usage in usages)))
    yield _line("memory, at most", _megabytes(tally.memory))
    for shard, usage in enumerate(usages if len(usages) > 1 else ()):
        cpu = f"main {a_turn(usage.main_cpu)}, drawing {a_turn(usage.drawing_cpu)}"
        yield _line(f"shard {shard}'s process", f"{cpu}, {_megabytes(usage.memory)}")
    if server := tally.postgres:
        cpu = "its processes cannot be seen" if server.cpu is None else a_turn(server.cpu)
        yield _line("PostgreSQL's CPU a turn", cpu)
        yield _line("transactions a turn", f"{server.transactions / done:.1f}")
    yield _line("generator's own CPU", f"{tally.own_cpu / seconds:.0%} of a core")


def _cpu_a_turn(tally: Tally) -> float:
    return 1000 * tally.bot_cpu / max(1, len(tally.whole.turns))


def _start(trial: Trial) -> str:
    memory = _megabytes(trial.memory_when_ready)
    return f"ready in {trial.ready_after:.2f} s, with {memory} in its main process"


def report(outcome: Outcome) -> Iterator[str]:
    (empty,) = outcome.empty.tallies
    yield f"\nAn empty discord.py bot: {_start(outcome.empty)}"
    yield _line("acknowledged", _spread(_acknowledgements(empty.whole)))
    empty_tap = empty.bot_cpu / len(empty.whole.taps)
    yield _line("CPU a tap", f"{1000 * empty_tap:.2f} ms")
    yield _line("memory, at most", _megabytes(empty.memory))
    yield f"Birdtable: {_start(outcome.real)}"
    for tally in outcome.real.tallies:
        if tally.phase.measured:
            yield from _phase(tally, empty_tap)
    first, *later = (tally for tally in outcome.real.tallies if tally.phase.measured)
    if later:
        level = _last_late([first, *later]) - first.ends_at
        yield f"Nothing was over {_LATE:g} s late from {max(0.0, level):.0f} s after the load fell."
    refused = (f"{n:,} of {status} (code {code})" for (status, code), n in outcome.refusals.items())
    yield f"Discord refused: {', '.join(refused) or 'nothing'}"
    yield f"429s for the global limit: {outcome.global_429s:,}"
    yield f"Embeds left without their picture: {outcome.lost_pictures:,}"
    yield f"Warnings in the bot's log: {len(outcome.complaints):,} lines"
    yield from (f"  {line}" for line in outcome.complaints[:5])
    if outcome.faults:
        yield f"FAILED against the database: {len(outcome.faults):,} faults"
        yield from (f"  {fault}" for fault in outcome.faults[:10])
    else:
        yield (
            "Against the database: no move lost, made up or made by the clock, "
            "one result for each finished game, and every message level with it "
            f"{outcome.settled_after:.0f} s after the last phase."
        )


def growth(small: Outcome, large: Outcome) -> Iterator[str]:
    def measures(outcome: Outcome) -> dict[str, float]:
        tally = outcome.real.tallies[-1]
        moves = [turn.done_at - turn.last_tap_due for turn in tally.whole.turns]
        return {
            "time to ready, s": outcome.real.ready_after,
            "  the empty bot's": outcome.empty.ready_after,
            "memory, MB": tally.memory / 1e6,
            "  the empty bot's ": outcome.empty.tallies[0].memory / 1e6,
            "median move, ms": 1000 * _percentile(moves, 0.5),
            "CPU a turn, ms": _cpu_a_turn(tally),
        }

    yield "\nWith ten times the stored games"
    for (name, before), after in zip(
        measures(small).items(), measures(large).values(), strict=True
    ):
        yield _line(name, f"{before:.2f} to {after:.2f} ({after / before - 1:+.0%})")
