//! Where the writers of a mod read and write. The stdlib module `mod` makes this table.

use crate::bind::{Job, record};
use crate::diagnostic::Result;
use crate::engine::NEEDS_ROOT;
use crate::files::{Edits, Source, Subfolder, path};
use crate::games::paradox::edit::Workspace;

record!(input pub(crate) struct Layout as "mod.Layout" {
    /// The folder with the modder's own files, which are kept.
    keep: Option<String>,
    /// Files in that folder to pass over.
    remake: Vec<String> = Vec::new(),
    /// The layers beneath it, lowest last.
    base: Vec<String> = Vec::new(),
    /// The mod's folder under `--out`.
    folder: String = String::new(),
    /// Another seed gives other details.
    seed: u32 = 1,
});

/// Adds to a kept file what it lacks of ours. It gets the kept files, the path and our bytes.
type Completion = fn(&mut Workspace, &str, &[u8]) -> Result<()>;

impl Layout {
    fn remade(&self) -> Result<Edits> {
        let mut hidden = Edits::default();
        for file in &self.remake {
            hidden.set(&path::normalize(file)?, None);
        }
        Ok(hidden)
    }

    fn write_edits(&self, job: &Job, files: &Workspace) -> Result<()> {
        files.edits.iter().try_for_each(|(file, bytes)| {
            job.write(&path::join(&self.folder, file), bytes.unwrap_or_default())
        })
    }

    /// Lends the mod as it is so far, which is the outputs of the step's needs over the kept files
    /// over the bases. What `work` changes becomes an output.
    pub fn with_files<T>(
        &self,
        job: &Job,
        work: impl FnOnce(&mut Workspace) -> Result<T>,
    ) -> Result<T> {
        job.in_step("making a map's files")?;
        let made = path::join(&format!("@{NEEDS_ROOT}"), &path::normalize(&self.folder)?);
        let (made, remade) = (Subfolder::new(job, &made)?, self.remade()?);
        let folders = self.keep.iter().chain(&self.base).map(|folder| Subfolder::new(job, folder));
        let folders = folders.collect::<Result<Vec<_>>>()?;
        let layers: Vec<_> = folders.iter().map(|folder| remade.over(folder)).collect();
        let bases: Vec<_> = layers.iter().map(|layer| layer as &dyn Source).collect();
        let mut files = Workspace::new(&made, &bases, job);
        let result = work(&mut files)?;
        self.write_edits(job, &files).map(|()| result)
    }

    /// Makes one of our files an output. If the modder keeps that file, theirs is completed instead.
    pub fn write(&self, job: &Job, file: &str, bytes: &[u8], complete: Completion) -> Result<()> {
        if let Some(keep) = &self.keep {
            let (folder, remade) = (Subfolder::new(job, keep)?, self.remade()?);
            let kept = remade.over(&folder);
            if kept.find(file)?.is_some() {
                let mut files = Workspace::new(&kept, &[], job);
                complete(&mut files, file, bytes)?;
                return self.write_edits(job, &files);
            }
        }
        job.write(&path::join(&self.folder, file), bytes)
    }
}
