import subprocess
import sys

# In a process of its own, as it takes over logging.
SCRIPT = """
import logging
from bot.logs import start_logging

start_logging("INFO", "bot-secret")
try:
    raise OSError("url='http://127.0.0.1/api/v10/webhooks/12/tap-secret/messages/@original'")
except OSError:
    logging.exception("%s /interactions/3/tap-secret/callback", "bot-secret")
"""


def test_tokens_are_struck_from_messages_and_tracebacks():
    log = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True).stderr
    assert "/webhooks/12/[token]/messages" in log
    assert "[token] /interactions/3/[token]/callback" in log
    assert "secret" not in log
