"""The `presto` command. A command's module imports its heavy parts inside the function, to start fast."""

import gc
import os
import sys
from importlib import import_module

# Each module has a `COMMANDS` list of functions; this is their order in the help. It may also have
# `HIDDEN` ones, which only the workflow calls, and a `GROUP`: a name, its help and its commands.
MODULES = [
    "tag",
    "info",
    "project",
    "lexicon",
    "train",
    "evaluate",
    "index",
    "gold",
    "search",
    "counts",
    "serve",
]


def _summary(command: object) -> str:
    """The docstring's first line, which the list of commands would otherwise cut short."""
    return (command.__doc__ or "").split("\n")[0]


def _flush() -> None:
    """Now, and not at exit, where Python would tell of a full disk in its own words."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def main() -> None:
    # Work is shared out by file, so a second thread inside a matrix product only competes with a worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Tagging makes millions of tuples and no cycles: at its usual pace the collector takes a tenth of the time.
    gc.set_threshold(1_000_000)
    import typer

    from presto import notices
    from presto.errors import PrestoError

    app = typer.Typer(
        help="Tag and lemmatise historical French: TEI in, the same TEI out.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(import_module("presto.cli.options").root)
    for name in MODULES:
        module = import_module(f"presto.cli.{name}")
        for command in module.COMMANDS:
            settings = getattr(module, "CONTEXT", {}).get(command)
            app.command(context_settings=settings, short_help=_summary(command))(command)
        for command in getattr(module, "HIDDEN", ()):
            app.command(hidden=True)(command)
        if hasattr(module, "GROUP"):
            title, purpose, commands = module.GROUP
            group = typer.Typer(help=purpose, no_args_is_help=True, rich_markup_mode=None)
            for command in commands:
                group.command(short_help=_summary(command))(command)
            app.add_typer(group, name=title, short_help=purpose)
        if any(sys.argv[1:2] == [command.__name__] for command in module.COMMANDS):
            break  # the other commands are only needed for the help
    try:
        with notices.sent_to(lambda notice: print(f"presto: warning: {notice}", file=sys.stderr)):
            try:
                app(prog_name="presto")
            finally:
                _flush()
    except PrestoError as error:
        sys.exit(f"presto: {error}")
    except MemoryError:
        sys.exit("presto: there is not enough memory for this; give smaller files, or fewer at a time")
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        sys.exit(f"presto: {error.filename or 'the output cannot be written'}: {error.strerror or error}")
    finally:
        if "torch" not in sys.modules:  # its triton would print a page about the objects left
            gc.freeze()  # spares a last collection over everything, at exit
