"""What `/metrics` reports, beside prometheus-client's own figures for the process."""

from prometheus_client import Counter, Gauge, Histogram

TURNS = Counter("birdtable_turns", "Turns stored.")
ANSWER_SECONDS = Histogram(
    "birdtable_answer_seconds",
    "From receiving a command or press to having acknowledged it.",
    buckets=(0.05, 0.1, 0.3, 1, 2, 3),
)
COUNTED_CALLS = Counter("birdtable_counted_calls", "Calls that count against the global limit.")
QUEUED_CALLS = Gauge("birdtable_queued_calls", "Calls waiting for room in the global limit.")
QUEUED_TAPS = Gauge("birdtable_queued_taps", "Commands and presses waiting for the CPU.")
REFUSED_LOBBIES = Counter("birdtable_refused_lobbies", "Tables not opened because of the load.")
DELIVERY_FAILURES = Counter("birdtable_delivery_failures", "Messages put off for a retry.")
STORAGE_FAILURES = Counter("birdtable_storage_failures", "Failed uses of the database.")
HARD_FALLBACKS = Counter("birdtable_hard_fallbacks", "Moves that a hard computer played as medium.")
PUBLISHING = Gauge("birdtable_tables_publishing", "Tables whose messages are catching up.")
WORKER_JOBS = Gauge("birdtable_worker_jobs", "Jobs queued or running in workers.", ["pool"])
LAST_BACKUP = Gauge("birdtable_last_backup_timestamp_seconds", "When the newest backup was made.")
