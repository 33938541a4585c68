"""What must never be saved of a model's arguments."""

import re
from urllib.parse import urlsplit

SECRET_NAME = re.compile("key|secret|password|auth|header|credential|(^|_)token$", re.IGNORECASE)


def without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()
