//! The part of `world.locking` that serves the command `lock`.

use serde::de::DeserializeOwned;

use super::Extent;
use crate::bind::{Job, Module, Ref};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Source;
use crate::world::lock::{Request, taken};
use crate::world::survey::Survey;
use crate::world::{Land, Names, Politics, Provinces};

fn read<T: DeserializeOwned>(job: &Job, name: &str) -> Result<Option<T>> {
    if !job.has_root(Request::ROOT)? {
        return Ok(None);
    }
    let bytes = job.read(&format!("@{}/{name}", Request::ROOT))?;
    Ok(bytes.map(|bytes| postcard::from_bytes(&bytes).expect("this process wrote the request")))
}

/// What the command asks of the lock with this file name.
pub(super) fn asked(job: &Job, file: &str) -> Result<Option<Request>> {
    read(job, file)
}

/// The mod that is being taken as that lock.
pub(super) fn built_mod(job: &Job, file: &str) -> Result<Option<Survey>> {
    read(job, &format!("{file}{}", Request::MOD_ENDING))
}

fn requested(job: &Job, file: String) -> Result<(bool, bool)> {
    let is_asked = job.has_root(Request::ROOT)?;
    let path = format!("@{}/{file}{}", Request::ROOT, Request::MOD_ENDING);
    Ok((is_asked, is_asked && job.find(&path)?.is_some()))
}

fn taken_land(job: &Job, file: String, frame: Extent) -> Result<Land> {
    let built = built_mod(job, &file)?.ok_or_else(|| {
        Diagnostic::error("RECIPE_ARGUMENT", "no mod is being taken as this lock")
            .remedy("leave the lock to `world.declare`")
    })?;
    taken::land(frame.frame()?, &built)
}

fn survey(
    job: &Job,
    file: String,
    provinces: Ref<Provinces>,
    politics: Ref<Politics>,
    names: Ref<Names>,
) -> Result<()> {
    let survey = Survey::of(&provinces, &politics, &names)?;
    job.write(&file, &postcard::to_stdvec(&survey).expect("a survey is plain data"))
}

pub(super) fn functions(module: Module) -> Module {
    module
        .function(
            "requested(file)",
            "Whether the command `lock` runs this build, and whether it takes a mod as this lock.",
            requested,
        )
        .function(
            "taken_land(file, frame)",
            "The land of the mod that is taken as the lock.",
            taken_land,
        )
        .function(
            "survey(file, provinces, politics, names)",
            "Writes a world's IDs, names and owners for the command `lock`.",
            survey,
        )
}
