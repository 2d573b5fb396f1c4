import gzip
import io
import tarfile

from producer.extraction.formats import extract_references

KNUTH = "D. E. Knuth. Literate programming. The Computer Journal, 27(2):97–111, 1984."
SHANNON = (
    "C. E. Shannon. A mathematical theory of communication. Bell Syst. Tech. J., 27:379, 1948."
)
TURING = "A. M. Turing. Computing machinery and intelligence. Mind, 59(236):433–460, 1950."


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def references(content, name=""):
    return extract_references(as_bytes(content), name).references


def raws(content, name=""):
    return [reference.raw for reference in references(content, name)]


def tar(files, mtime=0):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(as_bytes(content)), mtime
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


def source(files):
    return gzip.compress(tar(files))


def bbl(**entries):
    items = "".join(f"\\bibitem{{{key}}}\n{text}\n\n" for key, text in entries.items())
    return f"\\begin{{thebibliography}}{{9}}\n{items}\\end{{thebibliography}}\n"


def document(body, preamble=""):
    return (
        f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )
