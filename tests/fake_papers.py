"""A paper of `FakeServices`, as each service describes it."""

import re
from email.utils import format_datetime


def title_words(text):
    return re.findall(r"\w+", text.lower())


def datacite_attributes(paper):
    return {
        "doi": f"10.48550/arxiv.{paper['id']}",
        "titles": [{"title": paper["title"]}],
        "creators": [{"name": name} for name in paper["authors"]],
        "publisher": "arXiv",
    }


def atom_entry(paper, version):
    dates = paper["dates"][:version]
    titles = dict(enumerate(paper["earlier_titles"], 1))
    authors = "".join(f"<author><name>{name}</name></author>" for name in paper["authors"])
    return (
        f"<entry><id>http://arxiv.org/abs/{paper['id']}v{len(dates)}</id>"
        f"<title>{titles.get(len(dates), paper['title'])}</title>{authors}"
        f"<arxiv:doi>{paper['doi']}</arxiv:doi>"
        f"<published>{dates[0].isoformat()}</published><updated>{dates[-1].isoformat()}</updated>"
        f'<arxiv:primary_category term="{paper["category"]}"/>'
        f'<category term="{paper["category"]}"/>'
        f"<arxiv:comment>{paper['comments']}</arxiv:comment></entry>"
    )


def oai_header(paper):
    return (
        f"<header><identifier>oai:arXiv.org:{paper['id']}</identifier>"
        f"<datestamp>{paper['changed']}</datestamp></header>"
    )


def oai_record(paper):
    versions = ""
    for number, date in enumerate(paper["dates"], 1):
        gone = paper["withdrawn"] and number == len(paper["dates"])
        files = "<size>0kb</size><source_type>I</source_type>" if gone else "<size>90kb</size>"
        versions += (
            f'<version version="v{number}"><date>{format_datetime(date)}</date>{files}</version>'
        )
    return (
        f"<record>{oai_header(paper)}"
        '<metadata><arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/">'
        f"<id>{paper['id']}</id>{versions}<title>{paper['title']}</title>"
        f"<authors>{', '.join(paper['authors'])}</authors><doi>{paper['doi']}</doi>"
        f"<categories>{paper['category']}</categories><comments>{paper['comments']}</comments>"
        "</arXivRaw></metadata></record>"
    )
