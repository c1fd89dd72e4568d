//! Runs the real binary in a temporary folder, and finds the corpus of real mods.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

pub use crate::corpus::corpus;

/// A temporary working folder with its own cache and settings.
pub struct Project {
    home: tempfile::TempDir,
}

/// What one `--json` command did.
pub struct Run {
    pub code: i32,
    pub json: Value,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        let project = Self { home: tempfile::tempdir().unwrap() };
        std::fs::create_dir(project.path("")).unwrap();
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.home.path().join("project").join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces the first `old` in a file.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_icbm-run"));
        command.current_dir(self.path("")).args(arguments);
        command
            .env("ICBM_RUN_CACHE", self.path("../cache"))
            .env("GIT_ALLOW_PROTOCOL", "file")
            .env("GIT_CONFIG_GLOBAL", self.path("../gitconfig"))
            .env("ICBM_RUN_STEAM", self.path("../steam"))
            .env("ICBM_RUN_DOCUMENTS", self.path("../documents"))
            .env("ICBM_RUN_SETTINGS", self.path("../settings.json"));
        command
    }

    /// Runs the binary with `--json`.
    pub fn run(&self, arguments: &[&str]) -> Run {
        let output = self.command(arguments).arg("--json").output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        let json = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|error| panic!("no JSON ({error}):\n{stderr}"));
        Run { code: output.status.code().unwrap(), json, stderr }
    }

    /// Rewrites the mod in a folder with one operation or a list of them.
    pub fn rewrite(&self, folder: &str, operations: Value, flags: &[&str]) -> Run {
        self.write("request.json", request(operations).to_string());
        self.run(&[&["rewrite", folder, "request.json"], flags].concat())
    }

    /// The files under a folder, our own records aside.
    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let top = self.path(folder);
        let items = walkdir::WalkDir::new(&top)
            .into_iter()
            .filter_entry(|item| item.file_name() != ".icbm-run");
        let name =
            |path: &Path| path.strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/");
        items
            .flatten()
            .filter(|item| item.file_type().is_file())
            .map(|item| (name(item.path()), std::fs::read(item.path()).unwrap()))
            .collect()
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!((self.code, &self.json["ok"]), (0, &Value::Bool(true)), "{}", self.stderr);
        self
    }

    /// The diagnostics, each followed by the consequences that are counted under it.
    pub fn every_finding(&self) -> Vec<&Value> {
        let mut all = Vec::new();
        for finding in self.json["diagnostics"].as_array().unwrap() {
            all.push(finding);
            all.extend(finding["consequences"].as_array().into_iter().flatten());
        }
        all
    }

    /// The first diagnostic with this code, which may be counted under another.
    #[track_caller]
    pub fn finding(&self, code: &str) -> &Value {
        let found = self.every_finding().into_iter().find(|finding| finding["code"] == code);
        found.unwrap_or_else(|| panic!("no {code} in {:#}", self.json["diagnostics"]))
    }

    /// The codes of the errors and warnings, but for those of ICBM's binaries, which only the game makes.
    pub fn faults(&self) -> Vec<&str> {
        let all = self.json["diagnostics"].as_array().unwrap().iter();
        let codes = all
            .filter(|found| found["severity"] != "info")
            .map(|found| found["code"].as_str().unwrap());
        codes.filter(|code| !["ICBM_RUNS_LEFT", "ICBM_PENDING"].contains(code)).collect()
    }

    /// The names of the steps with this status, in the order of their declaration.
    pub fn steps(&self, status: &str) -> Vec<&str> {
        let steps = self.json["steps"].as_array().unwrap().iter();
        steps
            .filter(|step| step["status"] == status)
            .map(|step| step["name"].as_str().unwrap())
            .collect()
    }
}

pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// The numbers of a list. Lua writes an empty list as an object.
pub fn numbers(list: &Value) -> Vec<usize> {
    list.as_array().into_iter().flatten().map(number).collect()
}

/// The corpus mod whose archive's name starts so, unpacked once for all tests.
pub fn unpacked(game: &str, start: &str) -> Option<PathBuf> {
    let mut archives = corpus(game)?.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let archive = archives
        .find(|path| path.file_name().unwrap().to_str().unwrap().starts_with(start))
        .unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{game}-{start}"));
    if !folder.exists() {
        let staging = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        crate::corpus::unpack(&archive, staging.path());
        // Another test may have got there first.
        assert!(std::fs::rename(staging.path(), &folder).is_ok() || folder.exists());
    }
    Some(folder)
}

/// A request of these operations, each given an ID if it has none.
pub fn request(operations: Value) -> Value {
    let mut operations = if operations.is_array() { operations } else { json!([operations]) };
    for (number, operation) in operations.as_array_mut().unwrap().iter_mut().enumerate() {
        operation.as_object_mut().unwrap().entry("id").or_insert(number.to_string().into());
    }
    json!({ "operations": operations })
}
