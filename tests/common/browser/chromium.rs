//! Headless Chromium, spoken to in the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Driver, HEIGHT, PATIENCE};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe";

/// It shuts down when its pipe closes, which is when the tests end.
pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    /// The tab that calls go to.
    session: Option<Value>,
    calls: u64,
}

impl Chromium {
    pub fn start(program: &str) -> Self {
        let profile = TempDir::new().unwrap().keep();
        // Chromium reads descriptor 3 and writes descriptor 4. The shell removes the profile afterwards.
        let mut process = Command::new("sh")
            .args(["-c", r#""$@" --user-data-dir="$0" 3<&0 4>&1 </dev/null >/dev/null; rm -rf "$0""#])
            .arg(profile)
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(|| {
            replies.map(|reply| serde_json::from_slice(&reply).unwrap()).try_for_each(move |reply| sender.send(reply))
        });
        Self { process, messages, session: None, calls: 0 }
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let reply = self.wait_for(|message| message["id"] == id);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].clone()
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        self.calls
    }

    fn load(&mut self, method: &str, params: Value) {
        self.send(method, params);
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
    }

    /// Fails the test at a script error, a blocked request or a dialog.
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("Chromium does not answer");
            if message.get("sessionId") != self.session.as_ref() {
                continue;
            }
            let is_alarm = message["method"] == "Runtime.exceptionThrown"
                || message["method"] == "Page.javascriptDialogOpening"
                || message["params"]["entry"]["level"] == "error";
            assert!(!is_alarm, "{message}");
            if is_wanted(&message) {
                return message;
            }
        }
    }
}

impl Driver for Chromium {
    fn replace_tab(&mut self) {
        if self.session.is_some() {
            self.send("Page.close", json!({}));
        }
        self.session = None;
        let tab = self.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = self.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        self.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
    }

    fn resize(&mut self, width: u32) {
        let screen = json!({"width": width, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    fn open(&mut self, url: &str) {
        self.load("Page.navigate", json!({"url": url}));
    }

    fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn evaluate(&mut self, expression: &str) -> String {
        let reply = self.call("Runtime.evaluate", json!({"expression": expression, "awaitPromise": true}));
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].as_str().unwrap().into()
    }

    fn press(&mut self, key: &str) {
        let text = if key == "Enter" { "\r" } else { "" };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "code": key, "text": text}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key, "code": key}));
    }

    fn write(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    fn click(&mut self, x: i64, y: i64) {
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    fn print(&mut self) -> String {
        self.call("Page.printToPDF", json!({}))["data"].as_str().unwrap().into()
    }
}
