//! Uses a page as a reader would, in Chromium and in Firefox. A browser is costly to start, so the tests take turns in
//! one of each kind, each test in a new tab.

mod chromium;
mod firefox;
mod websocket;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use chromium::Chromium;
use firefox::Firefox;
use serde_json::{Value, json};

use crate::common::{Ran, Workdir, has_tool};

pub const DESKTOP: u32 = 1280;
pub const PHONE: u32 = 390;
const HEIGHT: u32 = 700;
const PATIENCE: Duration = Duration::from_secs(120);

/// What each browser does in its own protocol.
trait Driver: Send {
    /// Closes the tab of the previous test, and opens an empty one.
    fn replace_tab(&mut self);
    fn resize(&mut self, width: u32);
    fn open(&mut self, url: &str);
    fn reload(&mut self);
    /// `expression` gives a promise of a string.
    fn evaluate(&mut self, expression: &str) -> String;
    fn press(&mut self, key: &str);
    fn write(&mut self, text: &str);
    fn click(&mut self, x: i64, y: i64);
    /// Gives a PDF in Base64.
    fn print(&mut self) -> String;
}

struct Kind {
    /// The names that its program has on different systems.
    programs: &'static [&'static str],
    start: fn(&str) -> Box<dyn Driver>,
    running: Mutex<Option<Box<dyn Driver>>>,
}

static KINDS: [Kind; 2] = [
    Kind {
        programs: &["chromium", "chromium-browser", "google-chrome"],
        start: |program| Box::new(Chromium::start(program)),
        running: Mutex::new(None),
    },
    Kind {
        programs: &["firefox", "firefox-esr"],
        start: |program| Box::new(Firefox::start(program)),
        running: Mutex::new(None),
    },
];

pub struct Browser(MutexGuard<'static, Option<Box<dyn Driver>>>);

impl Browser {
    /// Chromium and then Firefox. One that is not installed is skipped, but not in CI.
    pub fn each() -> impl Iterator<Item = Self> {
        KINDS.iter().filter_map(|Kind { programs, start, running }| {
            let program = programs.iter().find(|name| which::which(name).is_ok()).unwrap_or(&programs[0]);
            has_tool(program).then(|| {
                println!("in {program}");
                let mut browser = Self(running.lock().unwrap_or_else(PoisonError::into_inner));
                browser.0.get_or_insert_with(|| start(program)).replace_tab();
                browser.resize(DESKTOP);
                browser
            })
        })
    }

    fn driver(&mut self) -> &mut dyn Driver {
        self.0.as_deref_mut().expect("it has been started")
    }

    pub fn resize(&mut self, width: u32) {
        self.driver().resize(width);
    }

    pub fn open(&mut self, page: &Path) {
        self.driver().open(&format!("file://{}", page.display()));
    }

    pub fn reload(&mut self) {
        self.value("null");
        self.driver().reload();
    }

    /// The browser's Back button, within the page.
    pub fn back(&mut self) {
        self.value("new Promise(done => { addEventListener('popstate', () => done()); history.back() })");
    }

    /// The value of a JavaScript expression, once pending events have been handled.
    pub fn value(&mut self, expression: &str) -> Value {
        // A browser draws no frames for a tab that it takes to be hidden, so the wait for one has an end.
        let settled = "new Promise(go => { requestAnimationFrame(() => setTimeout(go)); setTimeout(go, 5000) })";
        let script = format!("{settled}.then(() => {expression}).then(value => JSON.stringify(value ?? null))");
        serde_json::from_str(&self.driver().evaluate(&script)).unwrap()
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

    /// Scrolls to the first displayed match with that text if it is out of sight, and clicks it.
    pub fn click(&mut self, selector: &str, text: &str) {
        let node = format!("{}.find(node => ({TEXT})(node) === {})", displayed(selector), json!(text));
        self.value(&format!("{node}.scrollIntoView({{block: 'nearest'}})"));
        let corner = self.value(&format!("{node}.getClientRects()[0]"));
        let [x, y] = ["left", "top"].map(|side| corner[side].as_f64().unwrap() as i64 + 5);
        self.driver().click(x, y);
    }

    pub fn press(&mut self, key: &str) {
        self.driver().press(key);
    }

    /// Types into what has the focus.
    pub fn write(&mut self, text: &str) {
        self.driver().write(text);
    }

    /// The text that comes out on paper, with single spaces between its words. It needs `pdftotext`.
    pub fn printed(&mut self) -> String {
        let workdir = Workdir::new();
        workdir.write("page", self.driver().print());
        let script = "base64 -d <page >page.pdf && pdftotext -layout page.pdf -";
        let text = Ran::from(workdir.program("sh").args(["-c", script]).output().unwrap()).exits(0).stdout;
        Vec::from_iter(text.split_whitespace()).join(" ")
    }
}

const TEXT: &str = r"node => node.innerText?.replace(/\s+/g, ' ').trim() ?? node.textContent";

fn displayed(selector: &str) -> String {
    format!("[...document.querySelectorAll({})].filter(node => node.checkVisibility())", json!(selector))
}
