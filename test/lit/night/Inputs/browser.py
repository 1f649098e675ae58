"""Drives headless Chromium over a pipe, with real keys, history and media."""

import json
import os
import subprocess

KEY_CODES = {"Tab": 9, "Enter": 13}


class Browser:
    def __init__(self, profile):
        commands, answers = os.pipe(), os.pipe()
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--no-first-run"]
        flags += ["--disable-background-networking", "--disable-component-update"]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
        # Chromium reads descriptor 3 and writes descriptor 4.
        shell = 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        self.process = subprocess.Popen(
            ["sh", "-c", shell, "-", *flags, f"--user-data-dir={profile}"],
            stdin=commands[0],
            stdout=answers[1],
        )
        os.close(commands[0])
        os.close(answers[1])
        self.commands, self.answers = open(commands[1], "wb", 0), answers[0]
        self.buffer, self.events, self.count, self.session = b"", [], 0, {}
        tab = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Network"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.commands.close()
        self.process.wait()

    def receive(self):
        while b"\0" not in self.buffer:
            more = os.read(self.answers, 1 << 20)
            assert more, "Chromium has ended"
            self.buffer += more
        message, self.buffer = self.buffer.split(b"\0", 1)
        return json.loads(message)

    def send(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params}
        self.commands.write(json.dumps(message | self.session).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.count:
            self.events.append(answer)
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, event, since=0):
        return [e["params"] for e in self.events[since:] if e.get("method") == event]

    def navigate(self, action, event="Page.loadEventFired"):
        since = len(self.events)
        action()
        while not self.seen(event, since):
            self.events.append(self.receive())
        self.evaluate("new Promise(done => requestAnimationFrame(done))")

    def open(self, address):
        self.navigate(lambda: self.send("Page.navigate", url=address))

    def evaluate(self, code):
        answer = self.send(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def press(self, key):
        details = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        text = {"text": "\r"} if key == "Enter" else {}
        self.send("Input.dispatchKeyEvent", type="keyDown", **details, **text)
        self.send("Input.dispatchKeyEvent", type="keyUp", **details)

    def tab_to(self, selector):
        for _ in range(100):
            self.press("Tab")
            if self.evaluate(f"document.activeElement.matches({selector!r})"):
                return
        raise AssertionError(f"the keyboard does not reach {selector}")

    def emulate(self, width, scheme):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1}
        self.send("Emulation.setDeviceMetricsOverride", mobile=False, **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.send("Emulation.setEmulatedMedia", features=features)
