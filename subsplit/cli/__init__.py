"""The command line: starting the dashboard or a command, and turning a mistake into a message."""

import io
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import joblib
from threadpoolctl import threadpool_limits

from subsplit.cli import commands
from subsplit.cli.options import Options, make_parser
from subsplit.core.errors import DataError
from subsplit.locations import shipped

CONNECT_SECONDS = 10


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows would refuse "−" and "·".
    try:
        if options.command is None:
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


def serve(options: Options) -> int:
    if options.folder is not None:
        if not os.path.isdir(options.folder):
            raise DataError(f"--data needs a folder, and “{options.folder}” is not one.")
        os.environ["SUBSPLIT_DATA"] = os.path.abspath(options.folder)
    if options.host not in ("localhost", "127.0.0.1", "::1"):
        print(
            "Anyone who can reach this machine on its network can now open the dashboard and "
            "upload to it. There is no password, and the traffic is not encrypted.",
            flush=True,
        )
    command = [sys.executable, "-m", "streamlit", "run", str(shipped("dashboard") / "app.py")]
    command += [f"--server.address={options.host}"]
    command += [f"--server.port={options.port}"] if options.port else []
    command += ["--server.headless=true"] if options.no_browser else []
    if os.name == "posix":  # Become the server, so that stopping this process stops it.
        os.execv(sys.executable, command)
    return subprocess.call(command)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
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
