"""Picks the proxy for an address from `http_proxy`, `https_proxy`, `all_proxy` and `no_proxy`.

httpx can read these too, but a single entry that it does not understand, such as "[::1]",
stops it from making any request.
"""

from ipaddress import ip_address, ip_network
from urllib.request import getproxies

import httpx

from producer.sources.http.failures import Blocked


def proxy_for(url: httpx.URL) -> str | None:
    """The proxy's address, or None for a direct connection."""
    proxies = getproxies()
    scheme = url.scheme if url.scheme in proxies else "all"
    exceptions = proxies.get("no", "").lower().replace(",", " ").split()
    if scheme not in proxies or any(_covers(entry, url) for entry in exceptions):
        return None
    address = proxies[scheme] if "://" in proxies[scheme] else f"http://{proxies[scheme]}"
    try:
        httpx.Proxy(address)
    except ValueError, httpx.InvalidURL:
        # The address is left out: it may hold a password.
        raise Blocked(f"{scheme}_proxy is not an http, https, socks5 or socks5h address") from None
    return address


def _covers(entry: str, url: httpx.URL) -> bool:
    """Whether a `no_proxy` entry names the host: "*", ".example.org", "[::1]:80", "10.0.0.0/8"."""
    port = url.port or (443 if url.scheme == "https" else 80)
    entry = entry.removeprefix(f"{url.scheme}://").removesuffix(f":{port}")
    if entry == "*":
        return True
    try:
        return ip_address(url.host) in ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        return f".{url.host}".endswith(f".{entry.lstrip('*.')}")
