"""Starting the dashboard. This loads no library, since the server will have to load them itself."""

import argparse
import os
import subprocess
import sys

from subsplit.core.errors import DataError
from subsplit.locations import shipped


def port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 65535")
    return int(text)


def server_flags() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("subsplit", add_help=False, allow_abbrev=False)
    parser.add_argument("--host", default="localhost", help="0.0.0.0 serves the whole network")
    parser.add_argument("--port", type=port, help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    hint = "offer this folder's tables, saved studies and lessons to every visitor"
    parser.add_argument("--data", dest="folder", metavar="FOLDER", help=hint)
    return parser


def serve(options: argparse.Namespace) -> int:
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
