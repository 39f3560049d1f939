"""The program, and the commands that write. Each imports late, so that --help is quick."""

import gc
import logging
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import stylescape
from stylescape.cli import questions
from stylescape.cli.options import with_settings
from stylescape.cli.printing import print_outcome, show_log
from stylescape.core.arguments import Cluster, Evolve, Extract, Inspect, Run, Survey
from stylescape.core.errors import InputError
from stylescape.core.settings import WorkerSettings
from stylescape.report.figures import drawers

log = logging.getLogger("stylescape")

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Images = Annotated[
    str, typer.Argument(metavar="SOURCE", help="A folder, a catalogue of links or a IIIF address.")
]
Table = Annotated[Path, typer.Argument(metavar="TABLE", help="CSV, TSV, xlsx, JSONL or Parquet.")]
Image = Annotated[Path, typer.Argument(metavar="IMAGE", help="An image file.")]
Out = Annotated[Path, typer.Option("-o", "--out", metavar="DIR", help="The folder to write.")]
OutFile = Annotated[Path, typer.Option("-o", "--out", metavar="FILE", help="The file to write.")]


def _version(asked: bool) -> None:
    if asked:
        print(f"stylescape {stylescape.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Map a collection of images, find its clusters and trace how its style moved."""


@app.command()
@with_settings(WorkerSettings, without=["scheduler", "timeout"])
def demo(out: Out = Path("demo-study"), **options: Any) -> None:
    """Paint a small collection of invented styles, then run on it."""
    from stylescape.pipeline.local import one_job

    with one_job(options, likely=False):
        stylescape.run_demo(out, **options)
    print_outcome(out)


@app.command()
@with_settings(Run)
def run(images: Images, out: Out, **options: Any) -> None:
    """Measure, map and cluster images, trace their styles and write the page."""
    from stylescape.pipeline.local import one_job

    with one_job(options, likely=not any(out.glob("*.sqlite"))):  # a rerun measures little
        stylescape.run(images, out, **options)
    print_outcome(out)


@app.command()
@with_settings(Extract)
def features(images: Images, out: OutFile, **options: Any) -> None:
    """Measure images into a .csv or .parquet file."""
    from stylescape.pipeline.local import one_job

    with one_job(options):
        from stylescape.api.files import write_features

        rows, columns = write_features(images, out, **options).shape
    print(f"Wrote {columns:,} features of {rows:,} images to {out}")


@app.command()
@with_settings(Cluster)
def cluster(table: Table, out: Out, **options: Any) -> None:
    """Map the rows of a table and find their clusters."""
    drawers.prepare()
    stylescape.cluster(table, out, **options)
    print_outcome(out)


@app.command()
@with_settings(Evolve)
def evolve(table: Table, out: Out, **options: Any) -> None:
    """Trace opposition, innovation and dialectics between the groups of a table."""
    drawers.prepare()
    stylescape.evolution(table, out=out, **options)
    print_outcome(out)


@app.command()
@with_settings(Survey)
def timeline(table: Table, out: Out, **options: Any) -> None:
    """Find the trends and periods of a table's dated rows, date them and score originality."""
    drawers.prepare()
    stylescape.timeline(table, out=out, **options)
    print_outcome(out)


@app.command()
@with_settings(
    Inspect, without=["features", "model", "precision", "subject_model", "subject_precision"]
)
def inspect(image: Image, out: OutFile, **options: Any) -> None:
    """Draw every stage of an image's measurement, or where one trait lies, into a .png file."""
    stylescape.inspect(image, out, **options)
    print(f"Wrote {out}")


for question in (questions.similar, questions.compare, questions.search, questions.place):
    app.command()(question)


def main() -> None:
    """Run a command. Exit with 0 when done, 2 on input that cannot be used, and 1 on a fault."""
    show_log()
    gc.set_threshold(100_000, 50, 100)  # imports make many objects, and little garbage
    # OpenBLAS's idle threads would spin for a tenth of a second, on cores that others need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    os.environ["PYTHONSAFEPATH"] = "1"  # other processes import nothing from the user's folder
    try:
        with drawers.allowed(__name__):
            app(windows_expand_args=False)  # '*.tif' is for --include, not for the shell
    except InputError as error:
        log.error("Error: %s", error.args[0])
        sys.exit(2)
    except OSError as error:
        log.error("Stopped: %s. Mend that and run the same command again.", error)
        sys.exit(1)
    finally:
        gc.freeze()  # spares the interpreter a last search of every module for garbage
