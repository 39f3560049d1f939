"""The page's scripts, read as the page reads them."""

import base64
import json
import re

import numpy as np

SCRIPT = re.compile(rb'receive\("[^"]*",(".*"),\(\)=>"(\|[^"]*)"\);')


def payload_of(script):
    """Give what a script's bytes hold, with its arrays and JPEG files; None for another file."""
    if not (found := SCRIPT.match(script)):
        return None
    parts = [base64.b64decode(part.rpartition(b",")[2]) for part in found[2].split(b"|")]

    def filled_in(value):
        if "$part" not in value:
            return value
        part = parts[value["$part"]]
        return np.frombuffer(part, value["array"]) if "array" in value else part

    return json.loads(json.loads(found[1]), object_hook=filled_in)
