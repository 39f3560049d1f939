"""Reads a collection down to its manifests, each once, however they nest, repeat or circle."""

import logging
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import islice
from typing import NamedTuple

from stylescape.core.background import in_background
from stylescape.core.errors import InputError
from stylescape.sources.iiif.canvases import resolved
from stylescape.sources.iiif.documents import Document, kept, key_of, load
from stylescape.sources.iiif.values import Node, credit_of, id_of, nodes, text_of, type_of
from stylescape.sources.source import Skipped
from stylescape.sources.web.addresses import digest, host_of, identity, public_name
from stylescape.sources.web.cache import Cache
from stylescape.sources.web.client import Client, FetchError

log = logging.getLogger("stylescape")

DEEPEST = 20
MOST_COLLECTIONS, MOST_MANIFESTS = 10_000, 200_000  # a page counts as a collection
AT_ONCE = 16
LOG_SECONDS = 10
_COLLECTIONS = ("collection", "collectionpage", "orderedcollection")


class Holder(NamedTuple):
    """What the collection that lists a manifest says."""

    label: str = ""
    credit: str = ""


class Member(NamedTuple):
    """A manifest or a collection, as its parent lists it."""

    node: Node
    link: str
    own: bool
    collection: Holder
    depth: int


def _is_embedded(node: Node) -> bool:
    """A collection may be written out in its parent. A manifest should not be, but some are."""
    return any(map(node.get, ("sequences", "items", "collections", "manifests", "members")))


class Walk:
    """One reading of a source."""

    def __init__(self, client: Client, cache: Cache, name: str) -> None:
        self._client, self._cache, self._name = client, cache, name
        self.skipped: Skipped = []
        self._seen: set[str] = set()
        self._hosts: Counter[str] = Counter()
        self._collections: list[Member] = []
        self._manifests: list[Member] = []
        self._listed = self._read = self._pages = 0
        self._logged = time.monotonic()

    def open(self, link: str) -> Document:
        """Read the address that the user named."""
        self._hosts[host_of(link)] += 1
        for _, document in self._documents([Member({}, link, True, Holder(), 0)]):
            return document
        raise InputError(
            f"{self._name}: {self.skipped[0][1]}. Give the address of a IIIF manifest or "
            "collection."
        )

    def manifests(
        self, top: Document, sample: int | None, seed: int
    ) -> Iterator[tuple[Document, Holder]]:
        """Give each manifest, or so many at random, with its collection."""
        self._seen |= {identity(top.link), identity(id_of(top.body))} - {""}
        if type_of(top.body) not in _COLLECTIONS:
            yield top, Holder()
            return
        self._list(top, Member(top.body, top.link, top.own, Holder(), 0))
        while self._collections or self._manifests:
            while self._collections:
                level, self._collections = self._collections, []
                for member, document in self._documents(level):
                    if type_of(document.body) in _COLLECTIONS:
                        self._list(document, member)
                    else:
                        self._manifests.append(member._replace(node=document.body))
            members, self._manifests = self._manifests, []
            if sample:
                members.sort(key=lambda member: digest(f"{seed} {identity(member.link)}"))
                del members[sample:]
            log.info("Reading %s manifests.", f"{len(members):,}")
            for member, document in self._documents(members):
                if type_of(document.body) in _COLLECTIONS:  # whatever its parent called it
                    self._list(document, member)
                else:
                    yield document, member.collection

    def pages(self, manifest: Document, ids: list[str]) -> dict[str, Document]:
        """Read the annotation pages that a manifest's canvases refer to."""
        self._pages += len(ids)
        if self._pages > MOST_MANIFESTS:
            self._refuse(f"refers to more than {MOST_MANIFESTS:,} annotation pages")
        members = [
            Member({"id": one}, resolved(manifest.link, one), manifest.own, Holder(), 0)
            for one in dict.fromkeys(ids)
        ]
        self._hosts.update(host_of(member.link) for member in members)
        return {id_of(member.node): page for member, page in self._documents(members)}

    def _list(self, document: Document, parent: Member) -> None:
        """Queue a collection's members and its next page."""
        body = document.body
        label, credit = parent.collection
        holder = Holder(text_of(body.get("label")) or label, credit_of(body) or credit)
        names = ("collections", "manifests", "members", "items", "first", "next")
        for name, node in [(key, one) for key in names for one in nodes(body.get(key))]:
            link, paged = resolved(document.link, id_of(node)), name in ("first", "next")
            if (identity(link) in self._seen) if id_of(node) else not _is_embedded(node):
                continue
            self._seen.add(identity(link))
            self._hosts[host_of(link)] += 1
            member = Member(node, link, document.own, holder, parent.depth + (not paged))
            if not (paged or name == "collections" or type_of(node) in _COLLECTIONS):
                self._manifests.append(member)
            elif member.depth > DEEPEST:
                self._refuse(f"nests collections more than {DEEPEST} deep")
            else:
                self._collections.append(member)
        self._listed += 1
        if self._listed + len(self._collections) > MOST_COLLECTIONS:
            self._refuse(f"has more than {MOST_COLLECTIONS:,} collections and pages")
        if len(self._seen) - self._listed - len(self._collections) > MOST_MANIFESTS:
            self._refuse(f"has more than {MOST_MANIFESTS:,} manifests")

    def _refuse(self, excess: str) -> None:
        raise InputError(f"{self._name} {excess}, which is past the limit. Name a part of it.")

    def _documents(self, members: list[Member]) -> Iterator[tuple[Member, Document]]:
        """Fetch several at once, and give them in order."""
        started = ((member, in_background(self._load, member)) for member in members)
        coming: deque[tuple[Member, Future[Document]]] = deque(islice(started, AT_ONCE))
        while coming:
            member, future = coming.popleft()
            try:
                document: Document | None = future.result()
            except FetchError as error:
                document = self._in_spite_of(error, member)
            coming += islice(started, 1)
            if document:
                yield member, document
            self._read += 1
            if time.monotonic() - self._logged > LOG_SECONDS:
                log.info("Read %s manifests and collections so far.", f"{self._read:,}")
                self._logged = time.monotonic()

    def _load(self, member: Member) -> Document:
        node = member.node
        if _is_embedded(node):
            return Document(node, member.link, member.own)
        if node:  # the user's own address is always worth another try
            self._cache.failed_before(key_of(member.link, member.own))
        return load(self._client, self._cache, member.link, member.own)

    def _in_spite_of(self, error: FetchError, member: Member) -> Document | None:
        cache, (_, link, own, *_) = self._cache, member
        copy = kept(cache, link, own)
        share = self._hosts[host_of(link)] / self._hosts.total()
        spared = copy and not cache.settings.refresh
        if reason := cache.reason_to_skip(key_of(link, own), error, 0 if spared else share):
            self.skipped.append((public_name(link), reason))
            return None
        return copy
