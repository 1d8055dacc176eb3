"""The command line: starting the dashboard or a command, and turning a mistake into a message."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from subsplit.cli.serving import serve, server_flags
from subsplit.core.errors import DataError

CONNECT_SECONDS = 10


def main(arguments: Sequence[str] | None = None) -> int:
    options, others = server_flags().parse_known_args(arguments)
    if others:  # Only a command needs the libraries, which take seconds to load.
        from subsplit.cli import commands
        from subsplit.cli.options import make_parser

        options = make_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows would refuse "−" and "·".
    try:
        if not others or options.command is None:
            return serve(options)
        with threadpool_limits(1), cluster(getattr(options, "scheduler", None)):
            getattr(commands, f"run_{options.command}".replace("-", "_"))(options)
    except DataError as error:
        hint = " Use --label for a column, or --member for a table." if error.candidates else ""
        print(f"subsplit: {error}{hint}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return 0
    except OSError as error:
        print(f"subsplit: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise DataError('--scheduler needs Dask: pip install ".[dask]" in the checkout.') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise DataError(f"No Dask scheduler answers at {address}.") from error
    with client, joblib.parallel_config(backend="dask"):
        yield
