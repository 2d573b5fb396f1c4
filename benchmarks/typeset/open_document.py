"""Write flat OpenDocument text, and have LibreOffice turn it into PDFs."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

TAB, BREAK = "<text:tab/>", "<text:line-break/>"
_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "office": "office", "style": "style", "text": "text", "fo": "xsl-fo-compatible",
    }.items()
)  # fmt: skip
PAGE_NUMBER = '<text:page-number text:select-page="current"/>'


class ParagraphStyle(NamedTuple):
    """Lengths are in points."""

    size: float
    bold: bool = False
    left: float = 0
    first_line: float = 0
    above: float = 0
    below: float = 0
    align: str = "start"
    new_page: bool = False
    # Where a label that is aligned on its right ends.
    right_tab: float = 0


class PageSetup(NamedTuple):
    font: str
    line_height: int
    columns: int
    header: list[str]
    footer: list[str]
    # Every so many lines have a number, this far from the text. 0 for none.
    number_every: int
    number_gap: float


def paragraph(style: str, markup: str) -> str:
    return f'<text:p text:style-name="{style}">{markup}</text:p>'


def raised(text: str) -> str:
    return f'<text:span text:style-name="raised">{escape(text)}</text:span>'


def footnote(text: str) -> str:
    body = f"<text:note-body>{paragraph('small', escape(text))}</text:note-body>"
    return f'<text:note text:note-class="footnote"><text:note-citation/>{body}</text:note>'


def _style(name: str, style: ParagraphStyle, page: PageSetup) -> str:
    is_furniture = name == "small"
    tab = f'<style:tab-stop style:position="{style.right_tab - style.left}pt" style:type="right"/>'
    tab += '<style:tab-stop style:position="0pt"/>'
    return (
        f'<style:style style:name="{name}" style:family="paragraph"><style:paragraph-properties '
        f'fo:margin-left="{style.left}pt" fo:text-indent="{style.first_line}pt" '
        f'fo:margin-top="{style.above}pt" fo:margin-bottom="{style.below}pt" '
        f'fo:line-height="{100 if is_furniture else page.line_height}%" '
        f'fo:text-align="{style.align}" fo:break-before="{"page" if style.new_page else "auto"}" '
        f'text:number-lines="{str(not is_furniture).lower()}">'
        f"<style:tab-stops>{tab if style.right_tab else ''}</style:tab-stops>"
        f'</style:paragraph-properties><style:text-properties fo:font-size="{style.size}pt" '
        f'fo:font-family="{page.font}" fo:font-weight="{"bold" if style.bold else "normal"}"/>'
        "</style:style>"
    )


def document(page: PageSetup, styles: dict[str, ParagraphStyle], paragraphs: list[str]) -> str:
    """The whole file. `styles` must have "small", for headers, footers and footnotes."""
    header, footer = (
        "".join(paragraph("small", row) for row in rows) for rows in (page.header, page.footer)
    )
    margin = '<style:header-footer-properties fo:margin-top="14pt" fo:margin-bottom="14pt"/>'
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {_NAMESPACES} '
        'office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">'
        f"<office:styles>{''.join(_style(name, style, page) for name, style in styles.items())}"
        '<style:style style:name="raised" style:family="text">'
        '<style:text-properties style:text-position="super 65%"/></style:style>'
        "<text:linenumbering-configuration "
        f'text:number-lines="{str(page.number_every > 0).lower()}"'
        f' text:increment="{page.number_every or 1}" text:offset="{page.number_gap}pt" '
        'style:num-format="1" text:number-position="left"/></office:styles>'
        '<office:automatic-styles><style:page-layout style:name="page">'
        '<style:page-layout-properties fo:page-width="595pt" fo:page-height="842pt" '
        'fo:margin-left="72pt" fo:margin-right="66pt" fo:margin-top="40pt" fo:margin-bottom="44pt">'
        f'<style:columns fo:column-count="{page.columns}" fo:column-gap="22pt"/>'
        f"</style:page-layout-properties><style:header-style>{margin}</style:header-style>"
        f"<style:footer-style>{margin}</style:footer-style></style:page-layout>"
        "</office:automatic-styles><office:master-styles>"
        '<style:master-page style:name="Standard" style:page-layout-name="page">'
        f"<style:header>{header}</style:header><style:footer>{footer}</style:footer>"
        "</style:master-page></office:master-styles>"
        f"<office:body><office:text>{''.join(paragraphs)}</office:text></office:body>"
        "</office:document>"
    )


def convert(documents: dict[Path, str]) -> None:
    """Write `paper.pdf` into each folder. One call converts all, as LibreOffice starts slowly."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sources = {folder: scratch / f"{folder.name}.fodt" for folder in documents}
        for folder, source in sources.items():
            source.write_text(documents[folder], encoding="utf-8")
        profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", name]
        subprocess.run([*command, *sources.values()], check=True, capture_output=True)
        for folder, source in sources.items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "paper.pdf").write_bytes(source.with_suffix(".pdf").read_bytes())
