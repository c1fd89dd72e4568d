//! Reads the few files that the editor was opened on, and saves them through the journal.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::commit::{Change, Committer, Note};
use crate::files::{path, read_file};
use crate::games::icbm::sheet::Form;

pub(super) fn usage(message: impl Into<String>, remedy: &str) -> Diagnostic {
    Diagnostic::error("USAGE_EDIT", message).remedy(remedy)
}

pub(super) fn label(place: &Path) -> String {
    path::for_people(place).display().to_string()
}

pub(super) fn name(place: &Path) -> String {
    place.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn has_ending(place: &Path, ending: &str) -> bool {
    place.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

pub(super) fn form(place: &Path) -> Form {
    let mut known = [("svg", Form::Svg), ("txt", Form::Points)].into_iter();
    known.find(|(ending, _)| has_ending(place, ending)).map_or(Form::Picture, |(_, form)| form)
}

pub(super) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

pub(super) fn read(place: &Path) -> Result<Vec<u8>> {
    read_file(place, &label(place))
}

/// The absolute path of a file that need not exist, with its links followed.
pub(super) fn real(place: &Path) -> PathBuf {
    let place = std::path::absolute(place).unwrap_or_else(|_| place.to_owned());
    place.canonicalize().unwrap_or_else(|_| match (place.parent(), place.file_name()) {
        (Some(folder), Some(name)) => real(folder).join(name),
        _ => place.clone(),
    })
}

/// The `MAPS` folder that a file lies in, at any depth.
pub(super) fn maps_folder(place: &Path) -> Option<&Path> {
    place.ancestors().skip(1).find(|folder| name(folder).eq_ignore_ascii_case("MAPS"))
}

/// The folder whose journal records the saves of these files: the top of their mod or of their
/// recipe's project, or else the nearest folder that holds them all.
pub(super) fn journal_folder(saves: &[PathBuf]) -> Result<PathBuf> {
    let places: Vec<_> = saves.iter().map(|save| real(save)).collect();
    let holds_all = |folder: &&Path| places.iter().all(|place| place.starts_with(folder));
    let folders =
        || places[0].ancestors().skip(1).filter(holds_all).filter(|folder| folder.is_dir());
    let top_of_mod = maps_folder(&places[0]).and_then(Path::parent);
    let top =
        folders().find(|&folder| Some(folder) == top_of_mod || folder.join("build.lua").is_file());
    top.or_else(|| folders().next()).map(Path::to_owned).ok_or_else(|| {
        usage(
            "the files cannot be saved together, since they are on different drives",
            "move them into one folder",
        )
    })
}

/// A file's path relative to its journal's folder.
pub(super) fn within(root: &Path, place: &Path) -> String {
    let place = real(place);
    let parts = place.strip_prefix(root).unwrap_or(&place).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A file's current bytes, if it exists, and its new bytes.
pub(super) struct Replacement {
    pub place: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

impl Replacement {
    /// A backup of the file's current bytes, written beside it: `a.old-1.svg` for `a.svg`.
    pub fn backup(&self) -> Option<Self> {
        let ending = self.place.extension()?.display();
        let mut places =
            (1..).map(|number| self.place.with_extension(format!("old-{number}.{ending}")));
        let place = places.find(|place| place.symlink_metadata().is_err())?;
        Some(Self { place, before: None, after: self.before.clone()? })
    }
}

/// Replaces all of the files or none, as one step that `icbm-run undo` takes back.
pub(super) fn replace_all(root: &Path, files: Vec<Replacement>, title: String) -> Result<()> {
    let change = |Replacement { place, before, after }| Change {
        path: within(root, &place),
        before,
        after: Some(after),
    };
    let committer = Committer::lock(root)?;
    committer.recover()?;
    let changes: Vec<_> = files.into_iter().map(change).collect();
    committer.commit(&changes, Note { title, ..Note::default() })
}
