"""The other side of `startPython`: a request and a reply are each one line of JSON."""

import json
import os
import sys
import traceback


def serve(server: object) -> None:
    """Calls the server's methods as asked, until standard input ends."""
    # Whatever a library prints goes to standard error, and is not taken for a reply.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    print(json.dumps({"result": "ready"}), file=replies)
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = {"result": getattr(server, request["method"])(**request["given"])}
        except Exception as error:
            traceback.print_exc()
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(reply), file=replies)
