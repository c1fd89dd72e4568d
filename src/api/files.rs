//! `fs`, `out` and `zip`: a recipe's sources and its outputs.

use std::collections::BTreeMap;

use crate::bind::{Bytes, Job, Module};
use crate::diagnostic::Result;
use crate::engine::NEEDS_ROOT;
use crate::files::{Source, Text, archive};

/// Parses a text file, and warns if its letters may have been misread.
pub(super) fn load_text<T>(
    job: &Job,
    path: &str,
    parse: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    let bytes = job.require(path)?;
    let parsed = parse(&bytes).map_err(|error| error.or_in_file(path))?;
    Text::doubt(&bytes).into_iter().try_for_each(|doubt| job.report(doubt.in_file(path)))?;
    Ok(parsed)
}

fn text(job: &Job, path: String) -> Result<String> {
    let text = load_text(job, &path, |bytes| Text::plain(bytes.to_vec()))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub(super) fn fs() -> Module {
    Module::global("fs", "Reads sources: paths under the recipe's folder, from `here`, or `@NAME/…` in a root.\nLetter case is ignored. Whatever is looked at becomes an input of the step.")
        .function("read(path)", "A file's exact bytes.", |job: &Job, path: String| job.require(&path).map(Bytes))
        .function("text(path)", "A text file as UTF-8 with `\\n` line ends, however it was saved.", text)
        .function("lines(path)", "The lines of a text file, however it was saved.", |job: &Job, path: String| {
            Ok(text(job, path)?.lines().map(str::to_owned).collect::<Vec<_>>())
        })
        .function("exists(path)", "Whether there is such a file or folder.", |job: &Job, path: String| Ok(job.find(&path)?.is_some()))
        .function("glob(pattern)", "The files that match, sorted. `*`, `?`, `[a-z]` and `{a,b}` match within a name, `**` across folders.", |job: &Job, pattern: String| job.glob(&pattern))
        .function("has_root(name)", "Whether the user granted the root `@name`.", |job: &Job, name: String| job.has_root(&name))
}

fn read_output(job: &Job, path: String) -> Result<Bytes> {
    job.require(&format!("@{NEEDS_ROOT}/{path}")).map(Bytes).map_err(|error| {
        match error.remedy.as_deref() {
            Some(remedy) if error.code == "FILE_MISSING" && !remedy.ends_with('?') => {
                error.remedy("list the step that writes it among this step's needs")
            }
            _ => error,
        }
    })
}

pub(super) fn out() -> Module {
    Module::global("out", "Writes the mod. Files appear under `--out` once every step has succeeded.")
        .function("write(path, contents)", "Makes a file an output of this step.", |job: &Job, path: String, contents: Bytes| job.write(&path, &contents.0))
        .function("copy(source, path)", "Makes a copy of a source an output of this step.", |job: &Job, source: String, path: String| job.write(&path, &job.load(&source)?))
        .function("read(path)", "An output of one of this step's needs, direct or not. Any reader finds these under `@out/`.", read_output)
}

pub(super) fn zip() -> Module {
    let pack = |_: &Job, files: BTreeMap<String, Bytes>| {
        archive::zip(files.iter().map(|(path, bytes)| (path.as_str(), &*bytes.0))).map(Bytes)
    };
    Module::new("zip", "ZIP archives.").function(
        "pack(files)",
        "An archive of a table of contents by path. The same files give the same bytes.",
        pack,
    )
}
