"""The real bot behind simcord's clickable page. Only this package needs the `demo` extra."""
