//! Drives headless Chromium over the DevTools protocol, on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(60);
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    _profile: TempDir,
}

impl Browser {
    /// Without Chromium the test is skipped, but not in CI.
    pub fn start() -> Option<Self> {
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let program = names.into_iter().find(|name| which::which(name).is_ok()).unwrap_or(names[0]);
        if !crate::common::has_tool(program) {
            return None;
        }
        let profile = TempDir::new().unwrap();
        // Chromium reads descriptor 3 and writes descriptor 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(|| {
            replies.map(|reply| serde_json::from_slice(&reply).unwrap()).try_for_each(move |reply| sender.send(reply))
        });

        let mut browser = Self { process, messages, session: None, calls: 0, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let reply = self.wait_for(|message| message["id"] == id);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].clone()
    }

    pub fn open(&mut self, page: &Path) {
        self.send("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
    }

    /// The value of a JavaScript expression, once pending events have been handled.
    pub fn value(&mut self, expression: &str) -> Value {
        let expression =
            format!("new Promise(go => requestAnimationFrame(() => setTimeout(go))).then(() => {expression})");
        let reply = self
            .call("Runtime.evaluate", json!({"expression": expression, "awaitPromise": true, "returnByValue": true}));
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].clone()
    }

    /// The text of each match that is displayed.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.value(&format!("{}.map(node => node.textContent)", displayed(selector)))).unwrap()
    }

    /// Moves the focus to the first displayed match with that text, and presses Enter.
    pub fn choose(&mut self, selector: &str, text: &str) {
        self.value(&format!("{}.find(node => node.textContent === {}).focus()", displayed(selector), json!(text)));
        self.press("Enter");
    }

    pub fn press(&mut self, key: &str) {
        let text = if key == "Enter" { "\r" } else { "" };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "code": key, "text": text}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key, "code": key}));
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

    /// Fails the test at a script error, a blocked request or a dialog.
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("Chromium does not answer");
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

fn displayed(selector: &str) -> String {
    format!("[...document.querySelectorAll({})].filter(node => node.checkVisibility())", json!(selector))
}

impl Drop for Browser {
    /// Chromium shuts down when its pipe closes.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        if !matches!(self.process.wait_timeout(Duration::from_secs(10)), Ok(Some(_))) {
            let _ = self.process.kill().and_then(|()| self.process.wait());
        }
    }
}
