//! Runs every example in the README and in docs/. docs/contributing/developing.md says how they are marked.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

use crate::live::Running;
use crate::support::Project;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// How many examples of the whole manual may be marked as unable to run.
const MOST_SKIPPED: usize = 8;

/// A fenced block, or the commands of a `<!-- setup: … -->`.
struct Example {
    /// `page:line`.
    place: String,
    /// The language, then the marks.
    info: Vec<String>,
    text: String,
}

impl Example {
    fn mark(&self, name: &str) -> Option<&str> {
        self.info.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    }
}

fn pages() -> Vec<PathBuf> {
    let docs = walkdir::WalkDir::new(Path::new(REPOSITORY).join("docs"));
    let docs = docs.into_iter().map(|item| item.unwrap().into_path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.chain([Path::new(REPOSITORY).join("README.md")]).collect()
}

fn examples(page: &Path) -> Vec<Example> {
    let (text, mut found) = (std::fs::read_to_string(page).unwrap(), Vec::new());
    let mut lines = (1..).zip(text.lines());
    while let Some((number, line)) = lines.next() {
        let place = format!("{}:{number}", page.strip_prefix(REPOSITORY).unwrap().display());
        let indent = line.len() - line.trim_start().len();
        if let Some(info) = line.trim_start().strip_prefix("```") {
            let body = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
            let text =
                body.map(|line| format!("{}\n", line.get(indent..).unwrap_or_default())).collect();
            found.push(Example {
                place,
                info: info.split_whitespace().map(str::to_owned).collect(),
                text,
            });
        } else if let Some(start) = line.strip_prefix("<!-- setup:") {
            let mut text = start.to_owned();
            while !text.contains("-->") {
                text += &format!("\n{}", lines.next().unwrap().1);
            }
            found.push(Example {
                place,
                info: vec!["sh".into()],
                text: text.replace("-->", "").replace(';', "\n"),
            });
        }
    }
    found
}

/// A command's words, less its comment. Quotes keep spaces.
fn words(line: &str) -> Vec<String> {
    let pieces = line.split('"').enumerate().flat_map(|(at, piece)| match at % 2 {
        0 => piece.split_whitespace().collect(),
        _ => vec![piece],
    });
    pieces
        .take_while(|word| !word.starts_with('#'))
        .map(|word| word.replace("$REPO", REPOSITORY))
        .collect()
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    for item in walkdir::WalkDir::new(from) {
        let item = item?;
        let place = to.iter().chain(item.path().strip_prefix(from).unwrap()).collect::<PathBuf>();
        if item.file_type().is_file() {
            std::fs::create_dir_all(place.parent().unwrap())?;
            std::fs::copy(item.path(), place)?;
        }
    }
    Ok(())
}

/// Someone who follows one page, in a folder that starts empty.
struct Reader<'a> {
    project: Project,
    folder: PathBuf,
    roots: serde_json::Map<String, serde_json::Value>,
    /// Shared by all pages, so that each starter is built once.
    cache: &'a Path,
}

impl Reader<'_> {
    fn icbm_run(&self, arguments: &[&str], status: i32) -> Result<(), String> {
        let mut command = self.project.command(arguments);
        command.current_dir(&self.folder);
        if arguments.first() != Some(&"cache") {
            command.env("ICBM_RUN_CACHE", self.cache);
        }
        if arguments.first() == Some(&"edit")
            || arguments.iter().any(|flag| ["--watch", "--serve"].contains(flag))
        {
            let reply = Running::start(command).reply();
            return if reply["ok"] == true {
                Ok(())
            } else {
                Err(reply["diagnostics"].to_string())
            };
        }
        let output = command.output().unwrap();
        match output.status.code() == Some(status) {
            true => Ok(()),
            false => Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr))),
        }
    }

    fn command(&mut self, line: &str, status: i32) -> Result<(), String> {
        let documents = self.project.path("../documents");
        let words = words(&line.replace("$DOCUMENTS", &format!("\"{}\"", documents.display())));
        let done = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            ["icbm-run", ref arguments @ ..] => return self.icbm_run(arguments, status),
            ["cd", folder] => {
                self.folder.join(folder).canonicalize().map(|folder| self.folder = folder)
            }
            ["mkdir", .., folder] => std::fs::create_dir_all(self.folder.join(folder)),
            ["rm", "-r", folder] => std::fs::remove_dir_all(self.folder.join(folder)),
            ["cp", .., from, to] => copy(&self.folder.join(from), &self.folder.join(to)),
            ["root", name, folder] => {
                self.roots.insert(name.into(), json!(self.folder.join(folder)));
                std::fs::write(
                    self.project.path("../settings.json"),
                    json!({ "roots": self.roots }).to_string(),
                )
            }
            ["git", ref arguments @ ..] => {
                let mut git = std::process::Command::new("git");
                git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
                let output = git.args(arguments).current_dir(&self.folder).output().unwrap();
                let said = String::from_utf8_lossy(&output.stderr).into_owned();
                return if output.status.success() { Ok(()) } else { Err(said) };
            }
            _ => return Err("an example cannot use this command".into()),
        };
        done.map_err(|error| error.to_string())
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::create_dir_all(self.folder.join(path).parent().unwrap()).unwrap();
        std::fs::write(self.folder.join(path), text).unwrap();
    }

    fn follow(&mut self, example: &Example) -> Result<(), String> {
        let (text, status) =
            (&example.text, i32::from(example.info.iter().any(|word| word == "fails")));
        if let Some(path) = example.mark("from") {
            let squeezed = |text: &str| text.split_whitespace().collect::<String>();
            let whole =
                std::fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap_or_default();
            if !squeezed(&whole).contains(&squeezed(text)) {
                return Err(format!("this is no excerpt of {path}"));
            }
        }
        example.mark("file").inspect(|path| self.write(path, text));
        match example.info.first().map_or("", String::as_str) {
            _ if ["file", "from", "skip"].iter().any(|name| example.mark(name).is_some()) => Ok(()),
            "text" => Ok(()),
            "toml" => text.parse::<toml::Table>().map(drop).map_err(|error| error.to_string()),
            "json" => serde_json::from_str::<serde_json::Value>(text)
                .map(drop)
                .map_err(|error| error.to_string()),
            "lua" => {
                self.write("example.lua", text);
                self.icbm_run(&["example.lua"], status)
            }
            "sh" => (text.lines()).try_for_each(|line| {
                self.command(line, status).map_err(|error| format!("{line}\n{error}"))
            }),
            other => {
                Err(format!("an example in `{other}` cannot be run; give it a language or a mark"))
            }
        }
    }
}

/// `MANUAL_PAGES=eu4` runs only the pages with that in their names.
#[test]
fn every_example_runs() {
    let (cache, wanted) =
        (tempfile::tempdir().unwrap(), std::env::var("MANUAL_PAGES").unwrap_or_default());
    let follow = |page: &PathBuf| {
        let project = Project::new();
        let mut reader = Reader {
            folder: project.path(""),
            project,
            roots: Default::default(),
            cache: cache.path(),
        };
        let chosen = examples(page)
            .into_iter()
            .filter(|example| wanted.split(',').any(|part| example.place.contains(part)));
        let failures = chosen.filter_map(|example| {
            Some(format!("{}: {}", example.place, reader.follow(&example).err()?))
        });
        failures.collect::<Vec<_>>()
    };
    let failures: Vec<_> = pages().par_iter().flat_map(follow).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn few_examples_are_skipped() {
    let all: Vec<_> = pages().iter().flat_map(|page| examples(page)).collect();
    let skipped: Vec<_> = all
        .iter()
        .filter(|example| example.mark("skip").is_some())
        .map(|example| &example.place)
        .collect();
    assert!(
        all.len() > 40 && skipped.len() <= MOST_SKIPPED,
        "{} in all; skipped: {skipped:?}",
        all.len()
    );
}

/// The name by which a link reaches a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|letter| letter.is_alphanumeric() || "-_".contains(*letter)).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !(target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{} links to {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
