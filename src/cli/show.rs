//! `icbm-run show`: prints or draws what one step makes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PathBufValueParser, TypedValueParser};
use serde_json::{Value, json};

use super::build::NEXT;
use super::progress::Progress;
use super::recipe::{HostFlags, NamedRecipe, folder_of, recipe_at};
use super::render::count;
use super::reply::Reply;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Built;
use crate::files::{io_error, write_atomic};
use crate::lua::Shown;

/// Ends the name of each picture, so that none replaces a source of the same name.
const PICTURE_ENDING: &str = ".shown.png";
const MOST_NAME_CHARACTERS: usize = 60;
const LISTED_FILES: usize = 30;
/// How many lines are printed of a step's only file.
const QUOTED_LINES: usize = 40;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The Lua recipe, or a folder that has a build.lua
    #[arg(value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: NamedRecipe,

    /// The name of the step. `icbm-run RECIPE --list` shows the names
    step: String,

    /// The folder for the pictures [default: in your cache folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten, next_help_heading = "The build")]
    flags: HostFlags,
}

/// Where a command puts its pictures.
#[derive(Clone)]
pub(super) struct Gallery {
    /// The recipe or the mod that the pictures are of.
    pub subject: PathBuf,
    /// The folder that the user named.
    pub out: Option<PathBuf>,
}

/// Whether a folder, which may not exist yet, is or lies in a build's output folder.
fn is_in_built_mod(folder: &Path) -> Result<bool> {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    for outer in folder.ancestors() {
        if Built::holding(outer)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn file_stem(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let letters = name.chars().map(|letter| if is_plain(letter) { letter } else { '_' });
    let stem: String = letters.take(MOST_NAME_CHARACTERS).collect();
    // Windows reserves names such as `aux`, whatever follows the dot.
    match crate::files::path::check_portable(&format!("{stem}{PICTURE_ENDING}")) {
        Ok(()) if !stem.starts_with('.') => stem,
        _ => format!("_{stem}"),
    }
}

fn describe_files(files: &[(String, Vec<u8>)]) -> String {
    if files.is_empty() {
        return String::new();
    }
    let mut text = format!("It makes {}:\n", count(files.len(), "file"));
    for (path, bytes) in files.iter().take(LISTED_FILES) {
        text += &format!("  {path} ({})\n", count(bytes.len(), "byte"));
    }
    if files.len() > LISTED_FILES {
        text += &format!("  ... and {} more; --json lists them all\n", files.len() - LISTED_FILES);
    }
    if let [(_, bytes)] = files
        && let Ok(content) = str::from_utf8(bytes)
        && !content.contains('\0')
    {
        for line in content.lines().take(QUOTED_LINES) {
            text += &format!("    {}\n", line.chars().take(200).collect::<String>());
        }
        if content.lines().nth(QUOTED_LINES).is_some() {
            text += "    ...\n";
        }
    }
    text
}

impl Gallery {
    fn folder(&self, findings: &mut Vec<Diagnostic>) -> Result<PathBuf> {
        match &self.out {
            Some(out) if is_in_built_mod(out)? => {
                let message = format!(
                    "a build writes `{}`, so the pictures are in your cache folder instead",
                    out.display()
                );
                let note = Diagnostic::info("OUTPUT_BUILT", message);
                findings.push(note.remedy("name another folder with --out"));
            }
            Some(out) => return Ok(out.clone()),
            None => {}
        }
        let place = self.subject.canonicalize().unwrap_or_else(|_| self.subject.clone());
        let name = blake3::hash(place.as_os_str().as_encoded_bytes()).to_hex();
        Ok(Settings::load()?.cache(None)?.folder().join("shown").join(&name[..8]))
    }

    /// Writes the pictures under names that start with `name`. The reply says `text` first.
    pub fn reply(
        &self,
        name: &str,
        shown: Shown,
        mut text: String,
        mut findings: Vec<Diagnostic>,
    ) -> Result<Reply> {
        if !shown.text.is_empty() {
            text.extend([shown.text.trim_end(), "\n"]);
        }
        text += &describe_files(&shown.files);
        let (mut outputs, mut captions, mut out) = (Vec::<String>::new(), Vec::new(), None);
        if !shown.pictures.is_empty() {
            let folder = self.folder(&mut findings)?;
            for (number, (part, sketch)) in shown.pictures.iter().enumerate() {
                let whole =
                    if part.is_empty() { name.to_owned() } else { format!("{name}.{part}") };
                let mut file = format!("{}{PICTURE_ENDING}", file_stem(&whole));
                while outputs.iter().any(|taken| taken.to_lowercase() == file.to_lowercase()) {
                    file.insert_str(file.len() - PICTURE_ENDING.len(), &format!("-{}", number + 1));
                }
                let place = folder.join(&file);
                let label = place.display().to_string();
                write_atomic(&place, &sketch.png)
                    .map_err(|error| io_error("write", &label, &error))?;
                let title = if part.is_empty() { String::new() } else { format!("{part}: ") };
                text += &format!("See {label}\n    {title}{}.\n", sketch.caption);
                captions.push(sketch.caption.as_str());
                outputs.push(file);
            }
            out = Some(folder.display().to_string());
        }
        if shown.undrawn > 0 {
            text += &format!("{} more are not drawn; pick one with `eval`.\n", shown.undrawn);
        }
        let file = |file: &(String, Vec<u8>)| json!({ "path": file.0, "bytes": file.1.len() });
        let files: Vec<Value> = shown.files.iter().map(file).collect();
        let reply = Reply::new(findings).with("value", &shown.value).with("outputs", outputs);
        Ok(reply.with("captions", captions).with("out", out).with("files", files).saying(text))
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let (recipe, step) = (&arguments.recipe, &arguments.step);
    let progress = Arc::new(Progress::new(false));
    let observer = progress.clone();
    let host = arguments.flags.host(&recipe.file, &recipe.default_out)?;
    let (report, shown) = host.on_event(move |event| observer.show(&event)).show(step);
    progress.clear();
    let mut findings = report.diagnostics;
    findings.retain(|finding| finding.code != NEXT);
    let reply = match shown {
        Some(mut shown) => {
            if shown.text.is_empty() && shown.files.is_empty() {
                shown.text = format!("The step `{step}` gives no value and writes no file.");
            } else if shown.pictures.is_empty() && !shown.methods.is_empty() {
                let methods = shown.methods.join(", ");
                shown.text += &format!("\n`icbm-run eval` can call its methods: {methods}");
            }
            let gallery = Gallery { subject: recipe.file.clone(), out: arguments.out.clone() };
            gallery.reply(step, shown, String::new(), findings)?
        }
        None => Reply::new(findings).with("value", Value::Null).with("outputs", [""; 0]),
    };
    let mut steps = report.steps;
    steps.retain(|step| step.selected);
    Ok(reply.with("steps", steps).quoting_from(folder_of(&recipe.file)))
}
