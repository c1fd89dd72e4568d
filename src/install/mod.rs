//! Puts a built mod where its game looks for mods.
//!
//! The copy runs as a build. So it is atomic, removes only files that an earlier install wrote, and
//! backs up those that were edited.

pub(crate) mod places;
pub(crate) mod plain_path;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::engine::{Digest, glob};
use crate::files::{Folder, io_error, path, read_if_present, scratch_folder, write_atomic};
use crate::games::{Game, Launcher};
use crate::{Host, Report};

const COPY: &str = r#"step("install", function()
  for _, file in ipairs(fs.glob "@mod/**") do out.copy(file, "." .. file:sub(#"@mod" + 1)) end
end)"#;
/// The file in an installed mod that holds the launcher's file as we last wrote it.
const LAST_LAUNCHER: &str = ".icbm-run/launcher.txt";
/// The file in an installed mod that identifies its source folder. It holds a digest, not the path,
/// because mods get uploaded whole.
const LAST_SOURCE: &str = ".icbm-run/source.txt";
const FOREIGN_REMEDY: &str = "choose another --name, or add --force to replace it and keep a copy";

/// One mod, and where it is to go.
pub(crate) struct Install<'a> {
    pub game: &'a dyn Game,
    pub source: &'a Path,
    /// The game's folder in Documents.
    pub documents: &'a Path,
    /// The folder that is to hold the mod, if not the game's folder of mods.
    pub elsewhere: Option<PathBuf>,
    /// The name of the mod's folder there.
    pub name: String,
    pub force: bool,
}

/// A change to the launcher's file.
struct LauncherChange {
    place: PathBuf,
    new: Vec<u8>,
    /// The current contents, if they are not what we last wrote and so need a backup.
    to_keep: Option<Vec<u8>>,
}

/// The folder name for a mod. It is plain ASCII, because the games fail on other paths.
pub(crate) fn folder_name(game: &dyn Game, source: &Path) -> String {
    let folder = source.canonicalize().unwrap_or_default();
    let folder = folder.file_name().map(|name| name.to_string_lossy().into_owned());
    let plain = |name: String| {
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    };
    // Skip names with non-ASCII letters: the ASCII remainder could match another mod's name.
    let mod_name = places::describe(game, source)
        .name
        .filter(|name| name.chars().all(|c| c.is_ascii() || !c.is_alphabetic()));
    let mut names = mod_name.into_iter().chain(folder).map(plain);
    names.find(|name| path::check_portable(name).is_ok()).unwrap_or_default()
}

/// An error if `source` has files other than `copied`. Names that start with a dot are ignored.
fn left_out(source: &Path, copied: &[String]) -> Option<Diagnostic> {
    let mut copied: BTreeSet<_> = copied.iter().map(|file| path::fold(file)).collect();
    let items = walkdir::WalkDir::new(source).min_depth(1).sort_by_file_name().into_iter();
    let items = items.filter_entry(|item| !item.file_name().as_encoded_bytes().starts_with(b"."));
    let mut left = Vec::new();
    for item in items.flatten().filter(|item| !item.path().is_dir()) {
        let name = item.path().strip_prefix(source).ok()?.to_string_lossy().replace('\\', "/");
        left.extend((!copied.remove(&path::fold(&name))).then_some(name));
    }
    let message = match &left[..] {
        [] => return None,
        [_] => "this file cannot be installed".to_owned(),
        [_, others @ ..] => format!("this file and {} more cannot be installed", others.len()),
    };
    Some(Diagnostic::error("INSTALL_LEFT_OUT", message).in_file(&left[0]).remedy(
        "give each file a name that Windows can hold and that differs from the others in more than letter case, and keep other builds out of the mod; --force installs the rest",
    ))
}

impl Install<'_> {
    /// Where the mod goes.
    pub fn folder(&self) -> PathBuf {
        self.elsewhere.clone().unwrap_or_else(|| self.mods()).join(&self.name)
    }

    fn mods(&self) -> PathBuf {
        self.documents.join(self.game.title().mods)
    }

    /// Where the launcher's file goes, for a game that has one.
    pub fn launcher_file(&self) -> Option<PathBuf> {
        Some(self.mods().join(self.game.launcher()?.file_name(&self.name)))
    }

    /// The launcher's new file, unless that would replace the file of another mod.
    fn plan_launcher(&self, launcher: &dyn Launcher, place: PathBuf) -> Result<LauncherChange> {
        let label = place.display().to_string();
        let old = read_if_present(&place).map_err(|error| io_error("read", &label, &error))?;
        let mod_path = format!("{}/{}", self.game.title().mods, self.name);
        // The launcher rewrites these files and makes their paths absolute, so only the path
        // identifies the mod.
        let is_ours = old.as_ref().and_then(|old| launcher.mod_path(old)).is_some_and(|named| {
            let named = named.replace('\\', "/");
            let is_relative = path::fold(named.trim_end_matches('/')) == path::fold(&mod_path);
            is_relative
                || Path::new(&named)
                    .canonicalize()
                    .is_ok_and(|named| self.folder().canonicalize().is_ok_and(|ours| named == ours))
        });
        let mod_path = match self.elsewhere {
            Some(_) => self.folder().display().to_string().replace('\\', "/"),
            None => mod_path,
        };
        let source = Folder::open(self.source, "")?;
        let new = launcher.file(&source, &mod_path, old.as_deref().filter(|_| is_ours))?;
        if old.is_some() && !is_ours && !self.force {
            let error =
                Diagnostic::error("INSTALL_FOREIGN", "this is the launcher's file of another mod");
            return Err(error.in_file(label).remedy(FOREIGN_REMEDY));
        }
        let last = std::fs::read(self.folder().join(LAST_LAUNCHER)).ok();
        let to_keep = old.filter(|old| *old != new && last.as_ref() != Some(old));
        Ok(LauncherChange { place, new, to_keep })
    }

    fn write_launcher(&self, launcher: LauncherChange, report: &mut Report) -> Result<()> {
        let write = |place: &Path, bytes: &[u8]| {
            write_atomic(place, bytes)
                .map_err(|error| io_error("write", place.display().to_string(), &error))
        };
        if let Some(old) = launcher.to_keep {
            let places = (1..)
                .map(|number| self.folder().join(format!(".icbm-run/saved/launcher-{number}.txt")));
            let aside = places.into_iter().find(|place| !place.exists()).unwrap_or_default();
            write(&aside, &old)?;
            let message = format!("the launcher's earlier file is saved as `{}`", aside.display());
            report.diagnostics.push(Diagnostic::info("INSTALL_SAVED", message));
        }
        write(&launcher.place, &launcher.new)?;
        write(&self.folder().join(LAST_LAUNCHER), &launcher.new)
    }

    /// Installs. Nothing is written if the result is an error, or if the report has one.
    pub fn run(&self) -> Result<Report> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || " -_".contains(letter);
        if !self.name.chars().all(is_plain) || path::check_portable(&self.name).is_err() {
            let message = format!("{:?} cannot be the name of the mod's folder", self.name);
            return Err(Diagnostic::error("USAGE_NAME", message)
                .remedy("give --name with English letters, digits, spaces, `-` and `_`"));
        }
        let launcher = self.game.launcher().zip(self.launcher_file());
        let launcher =
            launcher.map(|(launcher, place)| self.plan_launcher(launcher, place)).transpose()?;
        let (source, folder) = (self.source.canonicalize().ok(), self.folder().canonicalize().ok());
        let mut report = match source == folder {
            // The mod was built directly into the game's folder.
            true => Report { ok: true, ..Report::default() },
            false => self.copy()?,
        };
        if let Some(launcher) = launcher.filter(|_| report.ok) {
            self.write_launcher(launcher, &mut report)?;
        }
        Ok(report)
    }

    fn copy(&self) -> Result<Report> {
        let (record, label) =
            (self.folder().join(LAST_SOURCE), self.folder().display().to_string());
        let source = self.source.canonicalize().unwrap_or_default();
        let source = Digest::of(source.as_os_str().as_encoded_bytes()).to_string();
        // Two mods may have one name, and the copy would remove the files of the first.
        if !self.force && std::fs::read_to_string(&record).is_ok_and(|last| last != source) {
            let message = "this holds a mod that was installed from another folder";
            return Err(Diagnostic::error("INSTALL_FOREIGN", message)
                .in_file(label)
                .remedy("choose another --name, or add --force to replace it"));
        }
        let left_out = left_out(self.source, &glob(&Folder::open(self.source, "")?, "**")?);
        if let Some(error) = left_out.clone().filter(|_| !self.force) {
            return Err(error);
        }
        let empty = scratch_folder()?;
        let host = Host::from_text(COPY, empty.path(), self.folder()).root("mod", self.source);
        let mut report = host.force(self.force).build();
        // The engine's remedy mentions --out, which does not help here.
        for error in report.diagnostics.iter_mut().filter(|finding| finding.is_error()) {
            if ["OUTPUT_FOREIGN", "USAGE_OUT"].contains(&&*error.code) {
                error.remedy = Some(
                    if error.file.is_some() { FOREIGN_REMEDY } else { "choose another --name" }
                        .into(),
                );
            } else if error.code == "OUTPUT_OTHER_RECIPE" {
                error.remedy = Some("choose another --name, or add --force to replace it".into());
            }
        }
        if report.ok {
            let as_warning = |error| Diagnostic { severity: Severity::Warning, ..error };
            report.diagnostics.extend(left_out.map(as_warning));
            write_atomic(&record, source.as_bytes())
                .map_err(|error| io_error("write to", label, &error))?;
        }
        Ok(report)
    }
}
