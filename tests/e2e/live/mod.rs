//! The commands that keep running: `--watch`, `--serve` and `edit`.

#[cfg(unix)]
mod editor;
#[cfg(unix)]
mod preview;
mod server;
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

/// A mask drawing of 1024 by 512 with these outlines.
fn drawing(paths: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1024" height="512"><path fill="white" d="{paths}"/></svg>"#
    )
}

const ISLAND: &str = "M400 200L600 200L600 256L600 320L400 320Z";
