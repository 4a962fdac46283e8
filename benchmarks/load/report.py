"""The benchmark's figures. Whatever never happened counts as infinitely late."""

from collections.abc import Iterator, Mapping
from math import ceil, inf

from benchmarks.load.run import Outcome, Trial
from benchmarks.load.traffic import Tally, Turn


def _percentile(times: list[float], share: float) -> float:
    return sorted(times)[ceil(share * len(times)) - 1] if times else inf


def _spread(times: list[float]) -> str:
    shares = {"median": 0.5, "90%": 0.9, "99%": 0.99, "worst": 1.0}
    found = {name: _percentile(times, share) for name, share in shares.items()}
    return ", ".join(
        f"{name} {'never' if wait == inf else f'{wait * 1000:,.0f} ms'}"
        for name, wait in found.items()
    )


def _megabytes(size: float) -> str:
    return f"{size / 1e6:.0f} MB"


def _acknowledgements(tally: Tally) -> list[float]:
    return [(tap.acknowledged_at or inf) - due for due, tap in tally.taps]


def _lag(turn: Turn, shown_at: Mapping[int, float]) -> float:
    """Until a message showed this turn as done. One that skips turns shows them all."""
    later = (moment for number, moment in shown_at.items() if number > turn.number)
    return min(later, default=inf) - turn.last_tap_due


def _line(name: str, value: str) -> str:
    return f"  {name:<24}{value}"


def _phase(tally: Tally) -> Iterator[str]:
    seconds, done = tally.phase.seconds, len(tally.turns)
    never = [inf] * (tally.offered - done)
    hands = [_lag(turn, turn.game.hand_times) for turn in tally.turns]
    tables = [_lag(turn, turn.game.table_times) for turn in tally.turns]
    missed = sum(tap.acknowledged_at is None for _, tap in tally.taps)
    yield f"Birdtable, {tally.phase.name}: {seconds:g} s at {tally.phase.turn_seconds:g} s a turn"
    yield _line("turns", f"{done:,} done of {tally.offered:,} offered")
    yield _line("turns a second", f"{done / seconds:.1f} of {tally.offered / seconds:.1f}")
    yield _line("missed deadlines", f"{missed:,} of {len(tally.taps):,} taps")
    yield _line("acknowledged", _spread(_acknowledgements(tally) + never))
    yield _line("next hand delivered", _spread(hands + never))
    yield _line("table up to date", _spread(tables + never))
    calls = f"{tally.counted_calls / max(1, done):.2f} ({tally.counted_calls / seconds:.1f}/s)"
    yield _line("counted calls a turn", calls)
    yield _line(
        "CPU a turn", f"{_cpu_a_turn(tally):.1f} ms ({tally.bot_cpu / seconds:.0%} of a core)"
    )
    yield _line("memory, at most", _megabytes(tally.memory))
    yield _line("generator's own CPU", f"{tally.own_cpu / seconds:.0%} of a core")


def _cpu_a_turn(tally: Tally) -> float:
    return 1000 * tally.bot_cpu / max(1, len(tally.turns))


def _start(trial: Trial) -> str:
    memory = _megabytes(trial.memory_when_ready)
    return f"ready in {trial.ready_after:.2f} s, with {memory} in its main process"


def report(outcome: Outcome) -> Iterator[str]:
    (empty,) = outcome.empty.tallies
    yield f"\nAn empty discord.py bot: {_start(outcome.empty)}"
    yield _line("acknowledged", _spread(_acknowledgements(empty)))
    yield _line("CPU a tap", f"{1000 * empty.bot_cpu / len(empty.taps):.2f} ms")
    yield _line("memory, at most", _megabytes(empty.memory))
    yield f"Birdtable: {_start(outcome.real)}"
    for tally in outcome.real.tallies:
        if tally.phase.measured:
            yield from _phase(tally)
    refused = (f"{n:,} of {status} (code {code})" for (status, code), n in outcome.refusals.items())
    yield f"Discord refused: {', '.join(refused) or 'nothing'}"
    yield f"Embeds left without their picture: {outcome.lost_pictures:,}"
    yield f"Warnings in the bot's log: {len(outcome.complaints):,} lines"
    yield from (f"  {line}" for line in outcome.complaints[:5])
    if outcome.faults:
        yield f"FAILED against the database: {len(outcome.faults):,} faults"
        yield from (f"  {fault}" for fault in outcome.faults[:10])
    else:
        yield (
            "Against the database: no move lost or made up, and every message level with it "
            f"{outcome.settled_after:.0f} s after the last phase."
        )


def growth(small: Outcome, large: Outcome) -> Iterator[str]:
    def measures(outcome: Outcome) -> dict[str, float]:
        tally = outcome.real.tallies[-1]
        moves = [turn.done_at - turn.last_tap_due for turn in tally.turns]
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
