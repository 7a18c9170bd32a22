"""Times a peer at extracting some files: extraction.py PEER FILE...

Prints the peer's name, its median seconds, and the files that it could read, each on a line.
A peer's library is imported only when it is asked for, so the others need not be installed.
"""

import io
import json
import statistics
import sys
import timeit
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def decoded(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


def tei(etree: Any, content: bytes) -> object:
    return "".join(etree.fromstring(content).itertext())


def gutenberg(textget: Any, content: bytes) -> object:
    return textget.strip_headers(content)


def alto(etree: Any, content: bytes) -> object:
    lines = etree.fromstring(content).iter("{*}TextLine")
    words = ([word.get("CONTENT") for word in line.iter("{*}String")] for line in lines)
    return "\n".join(map(" ".join, words))


def page(etree: Any, content: bytes) -> object:
    lines = etree.fromstring(content).iter("{*}TextLine")
    return "\n".join(line.findtext("{*}TextEquiv/{*}Unicode", "") for line in lines)


def hocr(html: Any, content: bytes) -> object:
    return " ".join(html.fromstring(content).text_content().split())


def conllu(library: Any, content: bytes) -> object:
    sentences = library.parse(decoded(content))
    return "\n".join(" ".join(token["form"] for token in tokens) for tokens in sentences)


def penn(tree: Any, content: bytes) -> object:
    return " ".join(tree.Tree.fromstring(f"(FILE {decoded(content)})").leaves())


def tagged(tag: Any, content: bytes) -> object:
    text = decoded(content)
    separator = max("/_", key=text[:1000].count)
    return " ".join(tag.str2tuple(token, separator)[0] for token in text.split())


def vertical(_: Any, content: bytes) -> object:
    """No library is usual for these, so this is the loop that people write."""
    lines = decoded(content).splitlines()
    return " ".join(line.split("\t")[0] for line in lines if not line.startswith("<"))


def docx(library: Any, content: bytes) -> object:
    paragraphs = library.Document(io.BytesIO(content)).paragraphs
    return "\n".join(paragraph.text for paragraph in paragraphs)


def odt(opendocument: Any, content: bytes) -> object:
    body = opendocument.load(io.BytesIO(content)).text
    return import_module("odf.teletype").extractText(body)


def markdown(mistune: Any, content: bytes) -> object:
    return mistune.html(decoded(content))


def jsonl(_: Any, content: bytes) -> object:
    if content.lstrip().startswith(b"["):
        return [record["text"] for record in json.loads(content)]
    return [json.loads(line)["text"] for line in decoded(content).split("\n") if line]


# By the name that is asked for: what to call it, the module that it needs, and how it reads.
PEERS: dict[str, tuple[str, str, Callable[[Any, bytes], object]]] = {
    "lxml": ("lxml", "lxml.etree", tei),
    "gutenbergpy": ("gutenbergpy", "gutenbergpy.textget", gutenberg),
    "alto": ("ALTO: lxml", "lxml.etree", alto),
    "page": ("PAGE: lxml", "lxml.etree", page),
    "hocr": ("hOCR: lxml", "lxml.html", hocr),
    "conllu": ("CoNLL-U: conllu", "conllu", conllu),
    "penn": ("Penn trees: NLTK", "nltk.tree", penn),
    "tagged": ("word/TAG: NLTK", "nltk.tag", tagged),
    "vertical": ("vertical: plain Python", "builtins", vertical),
    "docx": ("docx: python-docx", "docx", docx),
    "odt": ("odt: odfpy", "odf.opendocument", odt),
    "markdown": ("Markdown: mistune", "mistune", markdown),
    "jsonl": ("JSON Lines: json", "json", jsonl),
}


def main() -> None:
    title, module_name, read = PEERS[sys.argv[1]]
    module = import_module(module_name)
    # Some libraries print their warnings.
    results, sys.stdout = sys.stdout, sys.stderr
    files = {}
    for name in sys.argv[2:]:
        content = Path(name).read_bytes()
        try:
            read(module, content)
        except Exception as error:  # noqa: BLE001 (each library has errors of its own)
            print(f"{name}: {error}")
        else:
            files[name] = content

    def read_all() -> None:
        for content in files.values():
            read(module, content)

    seconds = statistics.median(timeit.repeat(read_all, number=1, repeat=5))
    print(title, seconds, *files, sep="\n", file=results)


if __name__ == "__main__":
    main()
