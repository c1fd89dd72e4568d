//! `fs`, `out` and `zip`: a recipe's sources and its outputs.

use std::collections::BTreeMap;

use crate::bind::{Bytes, FromValue, Job, Module, Typed, Types, Value, record};
use crate::diagnostic::Result;
use crate::engine::NEEDS_ROOT;
use crate::files::{Charset, Decoded, Source, archive};

impl Typed for Charset {
    fn lua_type(_: &mut Types) -> String {
        "string".into()
    }
}

impl FromValue for Charset {
    fn from_value(value: Value) -> Result<Self> {
        Self::named(&String::from_value(value)?)
    }
}

record!(input pub(super) struct TextOptions as "TextOptions" {
    /// The file's encoding, such as `"windows-1250"`. By default it is Unicode if that fits, and is
    /// guessed otherwise.
    encoding: Option<Charset>,
});

/// Parses a user's text file, with a note if it is not Unicode.
pub(super) fn load_text<T>(
    job: &Job,
    path: &str,
    options: &TextOptions,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    let decoded =
        Decoded::new(&job.require(path)?, options.encoding).map_err(|error| error.in_file(path))?;
    decoded.note.into_iter().try_for_each(|note| job.report(note.in_file(path)))?;
    parse(&decoded.text).map_err(|error| error.or_in_file(path))
}

fn text(job: &Job, path: String, options: TextOptions) -> Result<String> {
    load_text(job, &path, &options, |text| Ok(text.replace("\r\n", "\n").replace('\r', "\n")))
}

pub(super) fn fs() -> Module {
    Module::global("fs", "Reads source files. A path starts in the recipe's folder, comes from `here`, or is `@NAME/…` for a folder given with `--root`.\nLetter case is ignored. Everything that a step reads becomes one of its inputs.")
        .example(include_str!("fs.example.md"))
        .function("read(path)", "A file's exact bytes.", |job: &Job, path: String| job.require(&path).map(Bytes))
        .function("text(path, options)", "A text file as UTF-8 with `\\n` line ends, however it was saved.", text)
        .function("lines(path, options)", "The lines of a text file, however it was saved.", |job: &Job, path: String, options: TextOptions| {
            Ok(text(job, path, options)?.lines().map(str::to_owned).collect::<Vec<_>>())
        })
        .function("exists(path)", "Whether there is such a file or folder.", |job: &Job, path: String| Ok(job.find(&path)?.is_some()))
        .function("glob(pattern)", "The files that match, sorted. `*`, `?`, `[a-z]` and `{a,b}` match within a name, `**` across folders.", |job: &Job, pattern: String| job.glob(&pattern))
        .function("has_root(name)", "Whether the user granted the root `@name`.", |job: &Job, name: String| job.has_root(&name))
}

fn read_output(job: &Job, path: String) -> Result<Bytes> {
    job.require(&format!("@{NEEDS_ROOT}/{path}")).map(Bytes).map_err(|error| {
        if error.code == "FILE_MISSING" && error.suggestion().is_none() {
            return error.remedy("list the step that writes it among this step's needs");
        }
        error
    })
}

pub(super) fn out() -> Module {
    Module::global("out", "Writes the files of the mod. They appear under `--out` once every step has succeeded.")
        .example(include_str!("out.example.md"))
        .function("write(path, contents)", "Makes a file an output of this step.", |job: &Job, path: String, contents: Bytes| job.write(&path, &contents.0))
        .function("copy(source, path)", "Makes a copy of a source an output of this step.", |job: &Job, source: String, path: String| job.write(&path, &job.load(&source)?))
        .function("read(path)", "An output of one of this step's needs, direct or not. Any reader finds these under `@out/`.", read_output)
}

pub(super) fn zip() -> Module {
    let pack = |_: &Job, files: BTreeMap<String, Bytes>| {
        archive::zip(files.iter().map(|(path, bytes)| (path.as_str(), &*bytes.0))).map(Bytes)
    };
    Module::new("zip", "Packs files into a ZIP archive.")
        .example(include_str!("zip.example.md"))
        .function(
            "pack(files)",
            "An archive of a table of contents by path. The same files give the same bytes.",
            pack,
        )
}
