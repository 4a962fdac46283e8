"""What the bot's processes use during a phase, and what they ask of Discord."""

import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import psutil

from benchmarks.load.postgres import Spent
from benchmarks.load.traffic import Tally, Usage, sleep_until
from tests.harness.loopback.process import BotProcess, cpu_seconds
from tests.harness.loopback.server import Discord


class _BotMeter:
    def __init__(self, bot: BotProcess) -> None:
        self._bot, self.usage = bot, Usage()
        self._counted = {each: cpu_seconds(each) for each in bot.all_but_thinkers()}
        self._counted |= {each: cpu_seconds(each) for each in bot.thinkers()}

    def read(self) -> None:
        bot, usage = self._bot, self.usage
        if not bot.running:
            raise RuntimeError(f"the bot died:\n{bot.log[-3000:]}")
        processes = bot.all_but_thinkers()
        usage.main_cpu += self._cpu_since(processes[:1])
        usage.drawing_cpu += self._cpu_since(processes[1:])
        usage.thinking_cpu += self._cpu_since(bot.thinkers())
        with suppress(psutil.NoSuchProcess):
            in_use = sum(each.memory_info().rss for each in (*processes, *bot.thinkers()))
            usage.memory = max(usage.memory, in_use)

    def _cpu_since(self, processes: Sequence[psutil.Process]) -> float:
        used = 0.0
        for process in processes:
            before = self._counted.get(process, 0.0)
            self._counted[process] = max(before, cpu_seconds(process))
            used += self._counted[process] - before
        return used


async def meter(
    discord: Discord,
    bots: Sequence[BotProcess],
    tally: Tally,
    postgres: Callable[[], Awaitable[Spent]] | None = None,
) -> None:
    """Fill in `tally`, returning as its phase ends."""
    meters, own_cpu = [_BotMeter(bot) for bot in bots], time.process_time()
    calls, sent = discord.counted_calls, replace(discord.routes.sent)
    spent = await postgres() if postgres else None
    while (now := time.monotonic()) < tally.ends_at:
        await sleep_until(min(now + 5, tally.ends_at))
        for each in meters:
            each.read()
    tally.usages = [each.usage for each in meters]
    tally.counted_calls, tally.sent = discord.counted_calls - calls, discord.routes.sent.since(sent)
    tally.own_cpu = time.process_time() - own_cpu
    if postgres and spent:
        tally.postgres = (await postgres()).since(spent)
