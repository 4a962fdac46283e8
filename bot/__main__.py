"""The entry point of `birdtable`, and of `python -m bot`, which by default runs the bot."""

import sys


def main() -> None:
    # Each worker process imports the entry point again, and must not pay for the command line.
    from bot.cli import app
    from bot.cli.exits import guarded_output

    with guarded_output():
        app(prog_name="birdtable")


if __name__ == "__main__":
    sys.argv[1:] = sys.argv[1:] or ["run"]
    main()
