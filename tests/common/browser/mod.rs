//! Uses a page as a reader would. Chromium is costly to start, so the tests take turns in one, each in a new tab.

mod chromium;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use chromium::Chromium;
use serde_json::{Value, json};

pub const DESKTOP: u32 = 1280;
pub const PHONE: u32 = 390;

pub struct Browser(MutexGuard<'static, Chromium>);

impl Browser {
    /// Without Chromium the test is skipped, but not in CI.
    pub fn start() -> Option<Self> {
        static SHARED: OnceLock<Mutex<Chromium>> = OnceLock::new();
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let program = names.into_iter().find(|name| which::which(name).is_ok()).unwrap_or(names[0]);
        if !crate::common::has_tool(program) {
            return None;
        }
        let shared = SHARED.get_or_init(|| Mutex::new(Chromium::start(program)));
        let mut chromium = shared.lock().unwrap_or_else(PoisonError::into_inner);
        chromium.session = None;
        let tab = chromium.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = chromium.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        chromium.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log"] {
            chromium.call(&format!("{domain}.enable"), json!({}));
        }
        let mut browser = Self(chromium);
        browser.resize(DESKTOP);
        Some(browser)
    }

    pub fn resize(&mut self, width: u32) {
        let screen = json!({"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false});
        self.0.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn open(&mut self, page: &Path) {
        self.load("Page.navigate", json!({"url": format!("file://{}", page.display())}));
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    /// The browser's Back button, within the page.
    pub fn back(&mut self) {
        self.value("new Promise(done => { addEventListener('hashchange', () => done()); history.back() })");
    }

    /// The value of a JavaScript expression, once pending events have been handled.
    pub fn value(&mut self, expression: &str) -> Value {
        let expression =
            format!("new Promise(go => requestAnimationFrame(() => setTimeout(go))).then(() => {expression})");
        let options = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let reply = self.0.call("Runtime.evaluate", options);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].clone()
    }

    /// The text of each match that is displayed, with single spaces between its words and cells.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.value(&format!("{}.map({TEXT})", displayed(selector)))).unwrap()
    }

    /// Whether something matches, and all that matches is on the screen, whole and uncovered.
    pub fn can_see(&mut self, selector: &str) -> bool {
        let is_in_sight = "node => {
            const { left, right, top, bottom } = node.getClientRects()[0];
            const corners = [[left + 3, top + 3], [right - 3, bottom - 3]];
            return node.scrollWidth <= node.offsetWidth + 1
                && corners.every(([x, y]) => node.contains(document.elementFromPoint(x, y)));
        }";
        let nodes = displayed(selector);
        self.value(&format!("{nodes}.length > 0 && {nodes}.every({is_in_sight})")) == true
    }

    /// Moves the focus to the first displayed match with that text.
    pub fn focus(&mut self, selector: &str, text: &str) {
        self.value(&format!("{}.find(node => ({TEXT})(node) === {}).focus()", displayed(selector), json!(text)));
    }

    pub fn choose(&mut self, selector: &str, text: &str) {
        self.focus(selector, text);
        self.press("Enter");
    }

    pub fn press(&mut self, key: &str) {
        let text = if key == "Enter" { "\r" } else { "" };
        self.0.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "code": key, "text": text}));
        self.0.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key, "code": key}));
    }

    /// Types into what has the focus.
    pub fn write(&mut self, text: &str) {
        self.0.call("Input.insertText", json!({"text": text}));
    }

    fn load(&mut self, method: &str, params: Value) {
        self.0.send(method, params);
        self.0.wait_for(|message| message["method"] == "Page.loadEventFired");
    }
}

const TEXT: &str = r"node => node.innerText?.replace(/\s+/g, ' ').trim() ?? node.textContent";

fn displayed(selector: &str) -> String {
    format!("[...document.querySelectorAll({})].filter(node => node.checkVisibility())", json!(selector))
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.0.send("Page.close", json!({}));
    }
}
