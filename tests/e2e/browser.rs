//! Drives a headless Chromium over its debugging pipe, with real mouse and key events.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe --force-prefers-reduced-motion --window-size=1200,800";

/// The document in front: a frame's, if the page has frames.
const PAGE: &str = "(document.querySelector('iframe:not([inert])')?.contentDocument ?? document)";

/// Keys that can be held, as the protocol numbers them.
pub const ALT: u32 = 1;
pub const CTRL: u32 = 2;
pub const SHIFT: u32 = 8;

pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// What the page may ask for starts with this.
    start_url: String,
    /// The keys that are held during mouse and key events.
    pub held: u32,
    /// Errors in the page's code, and requests for anything but the page.
    pub mishaps: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Opens a page from disk, or says that the test is skipped for want of a browser.
    pub fn open(page: &Path) -> Option<Self> {
        Self::visit(&format!("file://{}", page.display()))
    }

    /// Opens a page, and waits for its map.
    pub fn visit(url: &str) -> Option<Self> {
        let mut browser = Self::load(url)?;
        browser.settle();
        Some(browser)
    }

    pub fn load(url: &str) -> Option<Self> {
        let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
        let mut places = ["chromium", "chromium-browser", "google-chrome"]
            .into_iter()
            .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
        let Some(program) = places.find(|place| place.is_file()) else {
            // Written past the test harness, which hides what a passing test prints.
            let note = format!("skipped {}: no chromium on PATH\n", std::thread::current().name()?);
            std::io::stderr().write_all(note.as_bytes()).unwrap();
            return None;
        };
        let profile = tempfile::tempdir().unwrap();
        // Chromium refuses to start its sandbox as root.
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut child = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(program)
            .args(FLAGS.split_whitespace().chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self {
            child,
            replies,
            session: None,
            calls: 0,
            start_url: url.to_owned(),
            held: 0,
            mishaps: Vec::new(),
            _profile: profile,
        };
        let target =
            browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"]
                .clone();
        browser.session =
            Some(
                browser
                    .call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))
                    ["sessionId"]
                    .clone(),
            );
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.navigate", json!({ "url": url }));
        browser.eval("new Promise(done => document.readyState == 'complete' ? done() : addEventListener('load', () => done()))");
        Some(browser)
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": parameters });
        self.session.iter().for_each(|session| message["sessionId"] = session.clone());
        self.child.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has quit");
            let reply: Value = serde_json::from_slice(&bytes).unwrap();
            let url = reply["params"]["request"]["url"].as_str().unwrap_or("data:");
            if reply["id"] == self.calls {
                assert!(reply["error"].is_null(), "{reply}");
                return reply["result"].clone();
            } else if reply["method"] == "Runtime.exceptionThrown"
                || !url.starts_with("data:")
                    && !url.starts_with(&self.start_url)
                    && reply["params"]["type"] != "Document"
            {
                self.mishaps.push(reply);
            }
        }
    }

    #[track_caller]
    pub fn eval(&mut self, code: &str) -> Value {
        let code = code.replace("$page", PAGE);
        let reply = self.call(
            "Runtime.evaluate",
            json!({ "expression": code, "awaitPromise": true, "returnByValue": true }),
        );
        assert!(reply["exceptionDetails"].is_null(), "{code}: {reply} {:?}", self.mishaps);
        reply["result"]["value"].clone()
    }

    /// Waits until an expression holds. In it, `$page` is the document in front.
    #[track_caller]
    pub fn wait(&mut self, condition: &str) {
        self.eval(&format!(
            "new Promise((done, fail) => {{ setTimeout(fail, 120000); const timer = setInterval(() => ({condition}) && done(clearInterval(timer)), 30); }})"
        ));
    }

    /// Waits until the map is drawn sharply.
    #[track_caller]
    pub fn settle(&mut self) {
        self.wait("$page.getElementById('map')?.ariaBusy == 'false'");
    }

    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!(
            "($page.querySelector({selector:?}) ?? document.querySelector({selector:?})).innerText"
        ))
        .as_str()
        .unwrap()
        .to_owned()
    }

    /// The middle of the first element that fits a selector and has this text in it.
    #[track_caller]
    pub fn find(&mut self, selector: &str, text: &str) -> [f64; 2] {
        let element = format!(
            "[$page, document].flatMap(root => [...root.querySelectorAll({selector:?})]).find(node => node.textContent.includes({text:?}))"
        );
        let middle = format!(
            "((node, box = node.getBoundingClientRect(), frame = node.ownerDocument.defaultView.frameElement) => \
             [box.x + box.width / 2, box.y + box.height / 2 + (frame?.getBoundingClientRect().y ?? 0)])({element})"
        );
        serde_json::from_value(self.eval(&middle)).unwrap()
    }

    pub fn mouse(&mut self, event: &str, [x, y]: [f64; 2], buttons: u32) {
        let button = if event == "mouseMoved" && buttons == 0 { "none" } else { "left" };
        self.call("Input.dispatchMouseEvent", json!({ "type": event, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1, "modifiers": self.held }));
    }

    pub fn right_click(&mut self, [x, y]: [f64; 2]) {
        for (event, buttons) in [("mousePressed", 2), ("mouseReleased", 0)] {
            self.call("Input.dispatchMouseEvent", json!({ "type": event, "x": x, "y": y, "button": "right", "buttons": buttons, "clickCount": 1, "modifiers": self.held }));
        }
        self.settle();
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        for (event, at, buttons) in [
            ("mouseMoved", from, 0),
            ("mousePressed", from, 1),
            ("mouseMoved", to, 1),
            ("mouseReleased", to, 0),
        ] {
            self.mouse(event, at, buttons);
        }
        self.settle();
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        let middle = self.find(selector, text);
        self.drag(middle, middle);
    }

    pub fn scroll(&mut self, [x, y]: [f64; 2], down: f64) {
        self.call(
            "Input.dispatchMouseEvent",
            json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": down }),
        );
        self.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
        self.settle();
    }

    /// Presses keys: named ones, or single letters, which are also typed.
    pub fn press(&mut self, keys: &[&str]) {
        for key in keys {
            let text = if key.chars().count() == 1 && self.held == 0 { key } else { "" };
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": "keyDown", "key": key, "text": text, "modifiers": self.held }),
            );
            self.call("Input.dispatchKeyEvent", json!({ "type": "keyUp", "key": key }));
        }
        self.settle();
    }
}

impl Drop for Browser {
    /// Chromium quits when its pipe closes, which waiting does.
    fn drop(&mut self) {
        drop(self.child.wait());
    }
}
