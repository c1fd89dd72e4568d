//! `icbm-run editor` and `reference`: definitions for the Lua language server, and the same for people.

use std::path::{Path, PathBuf};

use super::reply::Reply;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{Source, io_error, write_atomic};
use crate::libraries::Project;
use crate::lua::PAGE_MARK;

const LIBRARY: &str = ".icbm-run/lua";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder that you open in your text editor
    #[arg(default_value = ".")]
    folder: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct Topic {
    /// The name of a module, or words to search for [default: print every module]
    #[arg(value_name = "MODULE|WORDS")]
    words: Vec<String>,

    /// Also describe the libraries of the recipe in this folder
    #[arg(long = "in", value_name = "DIR", default_value = ".")]
    project: PathBuf,

    /// Write an index and one Markdown page for each module into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "words")]
    out: Option<PathBuf>,
}

/// Copies the Lua files of the folder's libraries to where the language server finds them.
fn copy_libraries(folder: &Path) -> Result<()> {
    let copies = format!("{LIBRARY}/libraries");
    Project::at(folder)?.copy_lua_files(&copies)?;
    // Add the copies to settings that do not name them yet, and keep the rest of the text.
    let (place, stdlib) = (folder.join(".luarc.json"), format!("\"{LIBRARY}/stdlib\""));
    let text = std::fs::read_to_string(&place).unwrap_or_default();
    if text.contains(&copies) || !text.contains(&stdlib) {
        return Ok(());
    }
    let text = text.replacen(&stdlib, &format!("{stdlib}, \"{copies}\""), 1);
    write_atomic(&place, text.as_bytes()).map_err(|error| io_error("write", ".luarc.json", &error))
}

/// Follows a change of the libraries, if the folder is set up for an editor. Returns a warning if
/// that fails.
pub(super) fn refresh(folder: &Path) -> Option<Diagnostic> {
    let error = folder.join(LIBRARY).is_dir().then(|| copy_libraries(folder))?.err()?;
    Some(Diagnostic { severity: Severity::Warning, ..error })
}

/// Writes the definitions, and copies of the stdlib and the libraries. Also writes a `.luarc.json`
/// that names them, unless one exists.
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
    copy_libraries(folder)?;
    if folder.join(".luarc.json").exists() {
        return Ok(());
    }
    let folders = ["core", "stdlib", "libraries"].map(|part| format!("{LIBRARY}/{part}"));
    let settings = serde_json::json!({
        "runtime.version": "Lua 5.4",
        "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable" },
        "workspace.library": folders,
    });
    write(".luarc.json", format!("{settings:#}\n").as_bytes())
}

/// Writes the pages of the reference, and removes those of modules that are gone. No other file is
/// changed.
fn write_pages(folder: &Path, pages: &[(String, String)]) -> Result<()> {
    let is_page =
        |path: &Path| std::fs::read(path).is_ok_and(|old| old.starts_with(PAGE_MARK.as_bytes()));
    for (name, _) in pages {
        let path = folder.join(name);
        if path.exists() && !is_page(&path) {
            let message = "a page of the reference would replace this file, so nothing was written";
            return Err(Diagnostic::error("OUTPUT_FOREIGN", message)
                .in_file(path.display().to_string())
                .remedy("give --out a new or empty folder"));
        }
    }
    for item in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (item.path(), item.file_name().to_string_lossy().into_owned());
        // A copy that the user has renamed does not have its file name as its title.
        let title = format!("\n# {}\n", name.trim_end_matches(".md"));
        let is_gone = name.ends_with(".md") && pages.iter().all(|page| page.0 != name);
        if is_gone
            && is_page(&path)
            && std::fs::read_to_string(&path).is_ok_and(|old| old.contains(&title))
        {
            std::fs::remove_file(&path).map_err(|error| io_error("remove", name, &error))?;
        }
    }
    for (name, text) in pages {
        let path = folder.join(name);
        write_atomic(&path, text.as_bytes())
            .map_err(|error| io_error("write", path.display().to_string(), &error))?;
    }
    Ok(())
}

/// Prints or writes the reference. It warns about each missing description, type and example.
pub(super) fn reference(topic: &Topic) -> Result<Reply> {
    super::target::open_folder(&topic.project, "")?;
    let (libraries, mut notes) = match crate::host::library_modules(&topic.project) {
        Ok(libraries) => (libraries, Vec::new()),
        // The built-in modules can be described all the same.
        Err(error) => (Vec::new(), vec![Diagnostic { severity: Severity::Warning, ..error }]),
    };
    let reference = crate::lua::reference(&libraries)?;
    let text = match &topic.out {
        Some(folder) => {
            let pages = reference.pages();
            write_pages(folder, &pages)?;
            format!("Wrote {} pages to {}. Start with README.md.", pages.len(), folder.display())
        }
        None if topic.words.is_empty() => reference.page(),
        None => reference.look_up(&topic.words.join(" "))?,
    };
    notes.extend(reference.gaps);
    Ok(Reply::new(notes).with("text", &text).saying(text))
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    set_up(&arguments.folder)?;
    let text = format!(
        "Wrote the definitions to {}.\nA text editor with the Lua language server can now complete and check the recipes in that project.",
        arguments.folder.join(LIBRARY).display()
    );
    Ok(Reply::default().saying(text))
}
