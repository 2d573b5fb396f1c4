"""Faults for `FakeServices.inject`. Each turns the right reply into a faulty one.

A fault is called with that reply, as (status, body, headers), and with the bodies that the
service sent before it. JSON bodies are still dicts then.
"""

import copy
import json
import re

_XML_ITEM = re.compile(r"<record>.*?</record>|<entry>.*?</entry>|<header>.*?</header>", re.DOTALL)
_TOKEN = re.compile(r"<resumptionToken>.*?</resumptionToken>")
_OAI_LIST = re.compile(r"<(ListRecords|ListIdentifiers)>.*</\1>", re.DOTALL)


def status(code, retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    return lambda reply, earlier: (code, "Service Unavailable", headers)


def html_page(reply, earlier):
    return 200, "<!DOCTYPE html><html><body>Checking your browser</body></html>", {}


def cut_body(reply, earlier):
    """The connection ends halfway through the announced length."""
    code, body, headers = reply
    whole = as_bytes(body)
    return code, whole[: len(whole) // 2], headers | {"Content-Length": max(len(whole), 1)}


def cut_by_gateway(reply, earlier):
    """Half of the body, with a length to match."""
    code, body, headers = reply
    whole = as_bytes(body)
    return code, whole[: len(whole) // 2], headers


def empty_page(reply, earlier):
    return _with_items(reply, [])


def no_results(reply, earlier):
    """An empty page that also claims that there is nothing to list."""
    code, body, headers = reply
    if isinstance(body, str) and _OAI_LIST.search(body):
        return code, _OAI_LIST.sub('<error code="noRecordsMatch"/>', body), headers
    code, body, headers = empty_page(reply, earlier)
    if _is_crossref_list(body):
        body["message"]["total-results"] = 0
    return code, body, headers


def short_page(reply, earlier):
    return _with_items(reply, _items(reply[1])[:-1])


def short_at_front(reply, earlier):
    return _with_items(reply, _items(reply[1])[1:])


def reorder_page(reply, earlier):
    return _with_items(reply, _items(reply[1])[::-1])


def doubled_item(reply, earlier):
    """A page of the right length, with its first item in place of its last."""
    items = _items(reply[1])
    return _with_items(reply, items[:-1] + items[:1])


def repeat_page(reply, earlier):
    """The items of the previous page, with this page's cursor."""
    return _with_items(reply, _items(earlier[-1])) if earlier else reply


def stale_page(reply, earlier):
    """The reply before the previous one, cursor and all, so that two pages alternate."""
    return (reply[0], earlier[-2], reply[2]) if len(earlier) > 1 else reply


def lost_cursor(reply, earlier):
    code, body, headers = copy.deepcopy(reply)
    if _is_crossref_list(body):
        body["message"].pop("next-cursor", None)
    return code, _TOKEN.sub("", body) if isinstance(body, str) else body, headers


def as_bytes(body):
    body = json.dumps(body) if isinstance(body, dict) else body
    return body.encode() if isinstance(body, str) else body


def _is_crossref_list(body):
    return isinstance(body, dict) and body.get("message-type") == "work-list"


def _items(body):
    if _is_crossref_list(body):
        return body["message"]["items"]
    if isinstance(body, dict):
        listed = body.get("results") or body.get("data")
        return listed if isinstance(listed, list) else []
    if isinstance(body, bytes):
        return body.splitlines(keepends=True)[1:] if body.startswith(b"Record ID") else []
    return _XML_ITEM.findall(body)


def _with_items(reply, items):
    """The reply with these items. One that is no list, or no list of their kind, is unchanged."""
    code, body, headers = copy.deepcopy(reply)
    own = _items(body)
    if not own or (items and type(items[0]) is not type(own[0])):
        return code, body, headers
    if isinstance(body, dict):
        own[:] = items
    elif isinstance(body, bytes):
        body = b"".join([body.splitlines(keepends=True)[0], *items])
        headers = {"ETag": f'"faulty-{len(body)}"'}
    else:
        body = body.replace("".join(own), "".join(items))
    return code, body, headers
