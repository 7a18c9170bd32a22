"""Prints the median seconds that a peer takes to extract some files: extraction.py PEER FILE..."""

import statistics
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

from gutenbergpy.textget import strip_headers  # type: ignore
from lxml import etree  # type: ignore


def with_lxml(content: bytes) -> str:
    return "".join(etree.fromstring(content).itertext())


def main() -> None:
    peers: dict[str, Callable[[bytes], object]] = {"lxml": with_lxml, "gutenbergpy": strip_headers}
    peer = peers[sys.argv[1]]
    files = [Path(name).read_bytes() for name in sys.argv[2:]]
    print(statistics.median(timeit.repeat(lambda: [peer(file) for file in files], number=1, repeat=5)))


if __name__ == "__main__":
    main()
