"""The check of every request against Discord's OpenAPI description can fail."""

from types import SimpleNamespace

import pytest

from tests.harness.contract import OPENAPI, check_request


@pytest.mark.skipif(
    not OPENAPI.is_file(),
    reason="no request was checked against Discord's OpenAPI description, "
    f"as there is no {OPENAPI}: set DISCORD_OPENAPI to a copy",
)
def test_a_message_that_discord_would_refuse_fails_the_check():
    def send(title):
        body = {"embeds": [{"title": title}], "attachments": []}
        check_request(SimpleNamespace(method="POST", path="/channels/1/messages", json=body))

    send("x" * 256)
    with pytest.raises(AssertionError, match="POST /channels/1/messages"):
        send("x" * 257)
