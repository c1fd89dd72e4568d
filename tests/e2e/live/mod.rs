//! The commands that keep running: `--watch`, `--serve` and `edit`.

mod drawn;
#[cfg(unix)]
mod editor;
mod in_place;
#[cfg(unix)]
mod map_editor;
mod pending;
#[cfg(unix)]
mod preview;
pub mod server;
mod sources;
#[cfg(unix)]
mod steps;
mod watch;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

/// A command that answers with a line of JSON now and then, and is stopped when this is dropped.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let mut child =
            command.arg("--json").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    #[track_caller]
    pub fn reply(&self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(Duration::from_secs(300)).unwrap()).unwrap()
    }

    /// The address in the next reply.
    #[track_caller]
    fn url(&self) -> String {
        let reply = self.reply();
        assert_eq!(reply["ok"], true, "{reply}");
        reply["url"].as_str().unwrap().to_owned()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

/// A mask drawing of 1024 by 512 in the game's form, with these outlines.
fn drawing(paths: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1024" height="512" fill="none"><path fill="white" d="{paths}"/></svg>"#
    )
}

/// A drawing of 1024 by 512 as Inkscape saves one, with a sea, a curved coast, a lake and notes.
const LAYERED: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- Drawn by Åsa -->
<svg width="1024" height="512" viewBox="0 0 1024 512" xmlns="http://www.w3.org/2000/svg"
   xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape">
  <g inkscape:groupmode="layer" inkscape:label="Sea"><rect width="1024" height="512" style="fill:#000000" /></g>
  <g inkscape:groupmode="layer" inkscape:label="Land" transform="translate(100,40)">
    <path id="coast" style="fill:#ffffff" d="m 100,100 h 200 c 80,0 80,200 0,200 h -200 z" />
    <rect x="500" y="100" width="120" height="80" style="fill:#ffffff"><title>Block</title></rect>
    <circle id="lake" cx="200" cy="200" r="40" style="fill:#000000" />
  </g>
  <g inkscape:label="Draft" style="display:none"><path style="fill:#ffffff" d="m 800,400 h 80 v 80 z" /></g>
  <path style="fill:none;stroke:#ff0000" d="m 600,300 100,100 100,-100" /><text x="9" y="20">Notes</text>
</svg>
"#;

/// Two square regions side by side, in a point-and-edge file with a comment and an unusual order.
const TWO_REGIONS: &str = "// by hand\nP 0.25 0.25\nP 0.5 0.25\nP 0.75 0.25\nP 0.75 0.75\nP 0.5 0.75\nP 0.25 0.75\n\
    FOR 0\n  E 5 0.5\n  E 1 0.25\nFOR 1\n  E 4 0.5\n  E 2 0.25\nFOR 2\n  E 3 0.5\nFOR 3\n  E 4 0.25\nFOR 4\n  E 5 0.25\n";

const ISLAND: &str = "M400 200L600 200L600 256L600 320L400 320Z";
