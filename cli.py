"""The `whycast` command."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

HOME = Path(__file__).resolve().parent


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError("a port is a whole number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    from core.version import VERSION

    cluster = argparse.ArgumentParser(add_help=False)
    cluster.add_argument(
        "--scheduler", metavar="ADDRESS", default=argparse.SUPPRESS, help="do heavy work on this Dask cluster"
    )
    parser = argparse.ArgumentParser("whycast", description="Open Whycast in a browser.", parents=[cluster])
    parser.add_argument("--version", action="version", version=f"Whycast {VERSION}")
    parser.add_argument("--port", type=_port, metavar="N", help="default: 8501, or the next that is free")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="H",
        help="default: this computer only; 0.0.0.0 serves the network",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    about = "Run a saved project without a browser."
    run = parser.add_subparsers(dest="command").add_parser(
        "run", help=about, description=about, parents=[cluster]
    )
    run.add_argument("project", type=Path, metavar="PROJECT.whycast")
    run.add_argument("--data", type=Path, metavar="FILE", help="a table to use in place of the saved one")
    run.add_argument("--out", type=Path, required=True, help="a report (.html) or a workbook (.xlsx)")
    return parser


def _serve(options: argparse.Namespace) -> None:
    print("Starting Whycast. Press Ctrl+C to stop it.", flush=True)
    from streamlit.web.cli import main as streamlit

    flags = [f"--server.address={options.host}", f"--server.headless={options.no_browser}"]
    flags += [f"--server.port={options.port}"] if options.port else []
    streamlit(["run", str(HOME / "app.py"), *flags], prog_name="streamlit")


def _run(options: argparse.Namespace) -> None:
    from core.export.batch import run_project
    from core.runtime.progress import Step

    shown = (-1, "")

    def tell(step: Step) -> None:
        nonlocal shown
        if (now := (int(step.fraction * 10), step.message)) != shown:
            shown = now
            print(f"{step.fraction:4.0%} {step.message}", file=sys.stderr, flush=True)

    # By default Python dies of this signal at once, without tidying up.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        run_project(options.project, options.out, data=options.data, progress=tell)
    finally:
        signal.signal(signal.SIGTERM, usual)
    print(f"Wrote {options.out}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> None:
    # The pages import `core` from this folder, installed or not, and so does this command.
    sys.path.insert(0, str(HOME))
    from core.errors import InputError

    options = _parser().parse_args(argv)
    try:
        if "scheduler" in options:
            from core.runtime.cluster import connect
            from core.runtime.parallel import SCHEDULER

            connect(options.scheduler).close()
            os.environ[SCHEDULER] = options.scheduler
        (_run if options.command == "run" else _serve)(options)
    except InputError as problem:
        sys.exit(f"whycast: {problem}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
