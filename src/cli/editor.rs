//! `icbm-run editor` and `reference`: definitions for the Lua language server, and the same for people.

use std::path::{Path, PathBuf};

use super::reply::Reply;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{Source, io_error, write_atomic};

const LIBRARY: &str = ".icbm-run/lua";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder that your editor opens
    #[arg(default_value = ".")]
    folder: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct Topic {
    /// One module, as `require` names it, or words to search for [default: all]
    #[arg(value_name = "MODULE|WORDS")]
    words: Vec<String>,

    /// The folder of the recipe whose libraries are covered too
    #[arg(long = "in", value_name = "DIR", default_value = ".")]
    project: PathBuf,
}

/// Writes the definitions and a copy of the stdlib. Also writes a `.luarc.json` that names them,
/// unless one exists.
pub(super) fn set_up(folder: &Path) -> Result<()> {
    let write = |path: &str, bytes: &[u8]| {
        write_atomic(&folder.join(path), bytes).map_err(|error| io_error("write", path, &error))
    };
    for (path, text) in crate::lua::definitions() {
        write(&format!("{LIBRARY}/core/{path}"), text.as_bytes())?;
    }
    let stdlib = crate::lua::stdlib();
    for file in stdlib.walk("")?.iter().filter(|file| file.path.ends_with(".lua")) {
        write(&format!("{LIBRARY}/stdlib/{}", file.path), &stdlib.require(&file.path)?)?;
    }
    if folder.join(".luarc.json").exists() {
        return Ok(());
    }
    let settings = serde_json::json!({
        "runtime.version": "Lua 5.4",
        "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable" },
        "workspace.library": [format!("{LIBRARY}/core"), format!("{LIBRARY}/stdlib")],
    });
    write(".luarc.json", format!("{settings:#}\n").as_bytes())
}

/// Prints the reference. It warns about each function without a description, and each parameter
/// without a type.
pub(super) fn reference(topic: &Topic) -> Result<Reply> {
    super::target::open_folder(&topic.project, "")?;
    let (libraries, mut notes) = match crate::host::library_modules(&topic.project) {
        Ok(libraries) => (libraries, Vec::new()),
        // The built-in modules can be described all the same.
        Err(error) => (Vec::new(), vec![Diagnostic { severity: Severity::Warning, ..error }]),
    };
    let reference = crate::lua::reference(&libraries)?;
    let text = match topic.words.is_empty() {
        true => reference.page(),
        false => reference.look_up(&topic.words.join(" "))?,
    };
    notes.extend(reference.gaps);
    Ok(Reply::new(notes).with("text", &text).saying(text))
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    set_up(&arguments.folder)?;
    let text = format!(
        "Wrote the definitions to {}.\nAn editor with the Lua language server now completes and checks recipes there.",
        arguments.folder.join(LIBRARY).display()
    );
    Ok(Reply::default().saying(text))
}
