"""The main job: a collection of images becomes a study."""

import hashlib
import json
import logging
import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

from stylescape.api.extract import new_job, report_skips
from stylescape.api.inputs.collection import open_collection
from stylescape.api.inputs.plan import Plan, make_plan
from stylescape.api.study import Study
from stylescape.core.arguments import Demo, Run, StudySettings
from stylescape.core.checks import recorded, takes
from stylescape.core.disk import MEMORY_CELLS
from stylescape.core.errors import InputError
from stylescape.core.files import as_path, stamp_of
from stylescape.core.memory import sparing_memory
from stylescape.core.notes import Notes
from stylescape.core.outputs import MANIFEST_NAME, OUTPUTS
from stylescape.core.settings import FetchSettings, only
from stylescape.pipeline.ingest import Collection, ingest
from stylescape.report.figures import drawers
from stylescape.sources.source import Source
from stylescape.sources.web.cache import CACHE_NAME, Cache
from stylescape.store.database import STORE_NAME, open_store
from stylescape.store.folder import OutputFolder, claim
from stylescape.store.formats import DamagedStore
from stylescape.store.repair import repair
from stylescape.store.results import stored_fingerprint
from stylescape.tables.text import TEXT, packed

log = logging.getLogger("stylescape")

NAMED_SKIPS = 10  # skipped.csv has them all
SEAL_NAME = ".stylescape.seal"  # holds the stamp of the store, as the last run left it


@takes(Run)
def run(settings: Run) -> Study:
    """Measure images, map and cluster them, trace their styles and write the page.

    A second run into the same folder measures only what has changed.

    Parameters
    ----------
    images : a folder, a catalogue of links (a file or a DataFrame), or a IIIF address or file
    out : the folder to write
    executor : any ``concurrent.futures.Executor``, in place of local worker processes

    Examples
    --------
    >>> study = stylescape.run("paintings", "study", metadata="paintings/works.csv")
    >>> study.moves[["from", "to", "innovation"]]
    """
    images, out = settings.images, as_path(settings.out)
    if isinstance(images, str | os.PathLike) and os.path.isdir(as_path(images)):  # noqa: PTH112
        _check_apart(as_path(images).resolve(), out.resolve())
    job = new_job(settings, settings.picture_size)
    fetched = Cache(out.absolute() / CACHE_NAME, only(FetchSettings, settings))
    source = open_collection(settings, fetched)
    if not source.paths:
        report_skips(source.skipped, 0, NAMED_SKIPS)
    plan = make_plan(settings, job, source)
    with claim(out, "run", OUTPUTS["run"]) as folder:
        fetched.drop_drafts()
        try:
            _update(folder, source, plan)
        except DamagedStore:
            log.warning("%s is damaged. What it lost will be measured again.", out / STORE_NAME)
            repair(out / STORE_NAME)
            _update(folder, source, plan)
    return Study(out)


def _update(folder: OutputFolder, source: Source, plan: Plan) -> None:
    """Bring the store up to date, and then the outputs."""
    plan = replace(plan, notes=Notes(plan.notes))  # the analysis adds to them
    paths = plan.items["path"].tolist()
    # Reading a store through takes long, so one that is as the last run left it is trusted.
    seal, stored = folder.path / SEAL_NAME, folder.path / STORE_NAME
    sealed = seal.read_bytes() if seal.exists() else None
    untouched = stored.exists() and sealed == stamp_of(stored.stat()).encode()
    with open_store(folder.path, create=True) as store:
        found = ingest(store, source, paths, plan.job, plan.settings)
        report_skips(found.skipped, len(found.paths), NAMED_SKIPS)
        log.info("Opened %d of %d files; the store had the rest.", found.decoded, len(paths))
        fingerprint = _fingerprint(plan, found)
        if not (stored_fingerprint(store) == fingerprint and folder.is_current(fingerprint)):
            with folder.replacing(fingerprint, store.commit) as new, _ready_for(plan, found):
                from stylescape.api.steps.analysis import analyse

                analyse(store, plan, found, new, fingerprint)
        elif not untouched:
            store.verify()
    if sealed != (stamp := stamp_of(stored.stat()).encode()):
        seal.write_bytes(stamp)


def _ready_for(plan: Plan, found: Collection) -> AbstractContextManager[None]:
    """Spare memory for a very large study. For any other, have the figures' drawers start."""
    if len(found.paths) * len(plan.columns) > MEMORY_CELLS:
        return sparing_memory()
    drawers.prepare()
    return nullcontext()


@takes(Demo)
def run_demo(settings: Demo) -> Study:
    """Paint a small dated collection of invented styles into ``out/paintings``, and run on it.

    Examples
    --------
    >>> stylescape.run_demo("demo-study").clusters
    """
    from stylescape.demo.collection import paint_collection

    out = as_path(settings.out)
    paintings = out / "paintings"
    theirs = [] if (paintings / MANIFEST_NAME).exists() else ["paintings"]
    with claim(out, "run", [*OUTPUTS["run"], *theirs]), claim(paintings, "demo", ()) as folder:
        if not folder.is_current(_code_digest()):
            log.info("Painting the collection.")
            with folder.replacing(_code_digest()) as new:
                paint_collection(new, career=48)
    settings.metadata = settings.metadata or paintings / "works.csv"
    settings.title = settings.title or "Invented styles"
    return run(paintings, out, **vars(only(StudySettings, settings)))


def _check_apart(images: Path, out: Path) -> None:
    """Refuse an output folder that would mix with the user's images."""
    if out == images or any(images.is_relative_to(out / entry) for entry in OUTPUTS["run"]):
        raise InputError(f"{out}: the results would land among the images. Choose another -o.")
    ours = (out / MANIFEST_NAME).exists() or (out / STORE_NAME).exists()
    if out.is_relative_to(images) and out.is_dir() and not ours and any(out.glob("[!.]*")):
        raise InputError(f"{out}: a folder of the collection. Name a new or empty one with -o.")


def _fingerprint(plan: Plan, found: Collection) -> str:
    """Sum up everything that the outputs depend on."""
    digest = hashlib.sha256(_code_digest().encode())
    facts = recorded(plan.settings), plan.job.wanted(), plan.title, plan.notes
    digest.update(repr(plan.writings.checksums).encode())
    digest.update(json.dumps([facts, found.paths, found.skipped], default=str).encode())
    digest.update(found.images.tobytes())
    for table in (plan.items, plan.metadata, plan.unmatched):
        digest.update(repr([*table.columns, len(table)]).encode())
        for _, column in table.items():
            digest.update(_content(column))
    if plan.settings.init is not None:
        digest.update(np.asarray(plan.som().init).tobytes())
    return digest.hexdigest()


def _content(column: pd.Series) -> bytes:
    """Give bytes that differ when a column's cells do, with no Python object for each."""
    if column.dtype.kind in "biuf":
        return pd.util.hash_pandas_object(column, index=False).to_numpy().tobytes()
    text = column.astype(TEXT)
    return text.str.len().to_numpy(float, na_value=-1).tobytes() + packed(text.fillna(""))[1]


@cache
def _code_digest() -> str:
    """Sum up the program itself: between releases it changes under one version number."""
    sources = sorted(
        (parent, name)
        for parent, _, names in os.walk(str(files("stylescape")))
        for name in names
        if name.endswith((".py", ".js", ".css", ".html"))
    )
    return hashlib.sha256(b"".join(Path(*source).read_bytes() for source in sources)).hexdigest()
