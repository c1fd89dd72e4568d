//! Finds and unpacks the real mods. The unit tests include this file too.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// One game's folder of real mods, under `ICBM_RUN_CORPUS` or `../shared/corpus`.
pub fn corpus(game: &str) -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let folder = std::env::var_os("ICBM_RUN_CORPUS").map_or_else(beside, PathBuf::from).join(game);
    if !folder.is_dir() {
        // Written past the test harness, which hides what a passing test prints.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let notice = format!("skipped {test}: no corpus of {game} mods (set ICBM_RUN_CORPUS)\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    folder.is_dir().then_some(folder)
}

/// Unpacks a mod's archive into a folder.
pub fn unpack(archive: &Path, folder: &Path) {
    let mut tar = Command::new("tar");
    tar.args(["--strip-components=1", "-xf"]).arg(archive).arg("-C").arg(folder);
    assert!(tar.status().unwrap().success());
}
