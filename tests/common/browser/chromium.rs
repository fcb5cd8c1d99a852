//! Headless Chromium, spoken to in the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe";

/// It shuts down when its pipe closes, which is when the tests end.
pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    /// The tab that calls go to.
    pub session: Option<Value>,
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

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let reply = self.wait_for(|message| message["id"] == id);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].clone()
    }

    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        self.calls
    }

    /// Fails the test at a script error, a blocked request or a dialog.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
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
