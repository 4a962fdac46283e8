"""The network between the bot and a test's PostgreSQL, which can be made to fail."""

import asyncio
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

_COMMAND_COMPLETE = b"C\0\0\0"


@dataclass
class Link:
    to_bot: asyncio.StreamWriter
    to_server: asyncio.StreamWriter
    lingers: bool = False
    doomed: bool = False


class Relay:
    def __init__(self, port):
        self._port, self.links, self.url = port, [], ""
        self.flowing = asyncio.Event()
        self.flowing.set()
        self.lose_reply_to = None

    def reset_unknown_to_the_server(self):
        for link in self.links:
            link.lingers = True
            link.to_bot.transport.abort()

    async def serve(self, from_bot, to_bot):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        link = Link(to_bot, to_server)
        self.links.append(link)

        async def pump(source, sink):
            with suppress(ConnectionError):
                while data := await source.read(65536):
                    await self.flowing.wait()
                    if sink is to_server and self.lose_reply_to and self.lose_reply_to in data:
                        self.lose_reply_to, link.doomed = None, True
                    elif sink is to_bot and link.doomed and _COMMAND_COMPLETE in data:
                        break
                    sink.write(data)
            to_bot.close()
            if not link.lingers:
                to_server.close()

        await asyncio.gather(pump(from_bot, to_server), pump(from_server, to_bot))


@asynccontextmanager
async def relayed(url):
    target = urlsplit(url)
    assert target.hostname == "127.0.0.1"
    relay = Relay(target.port)
    server = await asyncio.start_server(relay.serve, "127.0.0.1", 0)
    relay.url = url.replace(f":{target.port}/", f":{server.sockets[0].getsockname()[1]}/")
    try:
        yield relay
    finally:
        relay.flowing.set()
        server.close()
        for link in relay.links:
            link.to_bot.close()
            link.to_server.close()
