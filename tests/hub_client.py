"""A Python process that runs the code it is sent.

The Hub libraries read their address when they are imported, which takes seconds, so many tests share one such process.
"""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import traceback
from types import SimpleNamespace

_COMMAND = """
from copiale_hf.cli.main import main
main({!r})
"""


class Client:
    """`without` names the packages that cannot be imported in it."""

    def __init__(self, environment, folder, without=()):
        self.process = subprocess.Popen(
            [sys.executable, "-P", __file__, *without],
            env=environment,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def _send(self, code):
        print(json.dumps(code), file=self.process.stdin, flush=True)
        return SimpleNamespace(**json.loads(self.process.stdout.readline()))

    def python(self, code):
        """What the code prints."""
        outcome = self._send(code)
        assert outcome.code == 0, outcome.err
        return outcome.out

    def usage(self, card):
        """What the card's example prints."""
        (code,) = re.findall(r"```python\n(.*?)```", card, re.DOTALL)
        return self.python(code)

    def copiale(self, command):
        outcome = self._send(_COMMAND.format(command.split()))
        assert "Traceback" not in outcome.err, outcome.err
        return outcome


def _keep_to_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        raise RuntimeError(f"a test asked for {arguments[0]}")


def _serve():
    sys.addaudithook(_keep_to_loopback)
    sys.modules.update(dict.fromkeys(sys.argv[1:]))
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for request in sys.stdin:
        out, err, code = io.StringIO(), io.StringIO(), 0
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                exec(json.loads(request), {})
            except SystemExit as stop:
                code = stop.code or 0
            except Exception:
                code = 1
                traceback.print_exc()
        print(json.dumps({"code": code, "out": out.getvalue(), "err": err.getvalue()}), file=answers, flush=True)


if __name__ == "__main__":
    _serve()
