"""What `/metrics` reports, beside prometheus-client's own figures for the process."""

from prometheus_client import Counter, Gauge, Histogram

TURNS = Counter("birdtable_turns", "Turns stored.")
ANSWER_SECONDS = Histogram(
    "birdtable_answer_seconds",
    "From receiving a command or press to having acknowledged it.",
    buckets=(0.05, 0.1, 0.3, 1, 2, 3),
)
COUNTED_CALLS = Counter("birdtable_counted_calls", "Calls that count against the global limit.")
FOLLOW_UPS = Counter("birdtable_follow_ups", "Hands and pings sent as follow-ups, to save a call.")
UNDER_PRESSURE = Gauge("birdtable_under_pressure", "1 while the global limit is nearly used up.")
SHEDDING = Gauge("birdtable_shedding", "How many kinds of work are shed for want of CPU, 0 to 4.")
DELIVERY_FAILURES = Counter("birdtable_delivery_failures", "Messages put off for a retry.")
STORAGE_FAILURES = Counter("birdtable_storage_failures", "Failed uses of the database.")
HARD_FALLBACKS = Counter("birdtable_hard_fallbacks", "Moves that a hard computer played as medium.")
PUBLISHING = Gauge("birdtable_tables_publishing", "Tables whose messages are catching up.")
WORKER_JOBS = Gauge("birdtable_worker_jobs", "Jobs queued or running in workers.", ["pool"])
