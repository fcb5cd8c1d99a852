//! Headless Firefox, spoken to in WebDriver BiDi over a WebSocket on the loopback interface.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::websocket::WebSocket;
use super::{Driver, HEIGHT, PATIENCE};

/// The shell ends Firefox when its own stdin closes, which is when the tests end. Then it removes the profile.
const SCRIPT: &str = r#"HOME=$0 "$1" --headless --no-remote --profile "$0" --remote-debugging-port 0 >/dev/null &
read -r _; kill $!; wait; rm -rf "$0""#;

/// These keep Firefox off the network, and spare it the start of a process for each tab.
const PREFERENCES: &str = r#"user_pref("network.dns.disabled", true);
user_pref("fission.autostart", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("dom.ipc.processCount", 1);"#;

pub struct Firefox {
    _shell: Child,
    socket: WebSocket,
    /// The tab that calls go to.
    tab: Value,
    calls: u64,
}

impl Firefox {
    pub fn start(program: &str) -> Self {
        let profile = TempDir::new().unwrap().keep();
        std::fs::write(profile.join("user.js"), PREFERENCES).unwrap();
        let mut shell = Command::new("sh")
            .args(["-c", SCRIPT])
            .arg(profile)
            .arg(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let log = BufReader::new(shell.stderr.take().unwrap()).split(b'\n').map_while(Result::ok);
        let (sender, addresses) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            for line in log {
                if let Some((_, address)) = String::from_utf8_lossy(&line).split_once("BiDi listening on ws://") {
                    sender.send(address.to_owned()).unwrap();
                }
            }
        });
        let socket = WebSocket::connect(&addresses.recv_timeout(PATIENCE).expect("Firefox does not start"), "/session");
        let mut firefox = Self { _shell: shell, socket, tab: Value::Null, calls: 0 };
        firefox.call("session.new", json!({"capabilities": {}}));
        firefox.call("session.subscribe", json!({"events": ["log.entryAdded", "browsingContext.userPromptOpened"]}));
        firefox
    }

    /// Fails the test at a script error or a dialog.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        self.socket.send(&json!({"id": self.calls, "method": method, "params": params}).to_string());
        loop {
            let mut message: Value = serde_json::from_slice(&self.socket.receive()).unwrap();
            let is_error = message["params"]["level"] == "error" && message["params"]["source"]["context"] == self.tab;
            assert!(!is_error && message["method"] != "browsingContext.userPromptOpened", "{message}");
            if message["id"] == self.calls {
                assert!(message["type"] == "success", "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    fn call_in_tab(&mut self, method: &str, mut params: Value) -> Value {
        params["context"] = self.tab.clone();
        self.call(method, params)
    }

    fn act(&mut self, device: &str, actions: Vec<Value>) {
        self.call_in_tab(
            "input.performActions",
            json!({"actions": [{"type": device, "id": device, "actions": actions}]}),
        );
    }
}

impl Driver for Firefox {
    fn replace_tab(&mut self) {
        let old = self.tab.take();
        self.tab = self.call("browsingContext.create", json!({"type": "tab"}))["context"].take();
        if !old.is_null() {
            self.call("browsingContext.close", json!({"context": old}));
        }
    }

    fn resize(&mut self, width: u32) {
        self.call_in_tab("browsingContext.setViewport", json!({"viewport": {"width": width, "height": HEIGHT}}));
    }

    fn open(&mut self, url: &str) {
        // A page that is being left may still change its history, which can be taken for the end of the navigation. A
        // script would then run in a document that is about to vanish, and never answer. An empty page does no such thing.
        for url in ["about:blank", url] {
            self.call_in_tab("browsingContext.navigate", json!({"url": url, "wait": "complete"}));
        }
    }

    fn reload(&mut self) {
        self.call_in_tab("browsingContext.reload", json!({"wait": "complete"}));
    }

    fn evaluate(&mut self, expression: &str) -> String {
        let script = json!({"expression": expression, "target": {"context": self.tab}, "awaitPromise": true});
        let reply = self.call("script.evaluate", script);
        reply["result"]["value"].as_str().unwrap_or_else(|| panic!("{expression}: {reply}")).into()
    }

    fn press(&mut self, key: &str) {
        // WebDriver names these keys by characters for private use.
        self.write(match key {
            "Tab" => "\u{e004}",
            "Enter" => "\u{e006}",
            "End" => "\u{e010}",
            "Home" => "\u{e011}",
            "ArrowLeft" => "\u{e012}",
            "ArrowUp" => "\u{e013}",
            "ArrowRight" => "\u{e014}",
            "ArrowDown" => "\u{e015}",
            _ => panic!("unknown key {key}"),
        });
    }

    fn write(&mut self, text: &str) {
        let stroke = |key: char| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        self.act("key", text.chars().flat_map(stroke).collect());
    }

    fn click(&mut self, x: i64, y: i64) {
        let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0}));
        self.act("pointer", vec![json!({"type": "pointerMove", "x": x, "y": y}), down, up]);
    }

    fn print(&mut self) -> String {
        self.call_in_tab("browsingContext.print", json!({"shrinkToFit": false}))["data"].as_str().unwrap().into()
    }
}
