"""The command line: runs a command, and turns each way of failing into a message and an exit status."""

import gc
import os
import sys

from agreeport.messages.errors import InputError


def main() -> None:
    # Starting BLAS's threads, and collecting garbage during imports, would each slow a small report by a tenth.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    from agreeport.cli import terminal

    terminal.accept_any_character()
    try:
        from agreeport.cli.commands import app

        with terminal.progress_bar():
            app(arguments, prog_name="agreeport")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 1
    except InputError as error:
        terminal.say_error(error)
        return 2
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        terminal.say("Error: there is not enough memory. Count the pairs of ratings in a database, and use --count.")
        return 1
    except OSError as error:
        terminal.say(f"Error: {error}")
        terminal.discard_output()
        return 1
    return 0
