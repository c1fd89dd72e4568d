//! The check of an exported mod in two steps, so that a changed state or script does not make the
//! build read the pictures again.

use crate::bind::{Class, Job, Module, Ref, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::hoi4::check::CheckedPictures;
use crate::games::paradox::Layers;
use crate::games::paradox::bindings::loaded::{sifted, with_folders};

userdata!(CheckedPictures as "export.CheckedPictures");

fn pictures(job: &Job, folder: String, bases: Vec<String>) -> Result<CheckedPictures> {
    with_folders(job, &folder, &bases, |top, bases| CheckedPictures::new(&Layers::new(top, bases)?))
}

fn rest(
    job: &Job,
    folder: String,
    bases: Vec<String>,
    pictures: Ref<CheckedPictures>,
    ignore: Vec<String>,
) -> Result<Vec<Diagnostic>> {
    with_folders(job, &folder, &bases, |top, bases| {
        let layers = Layers::new(top, bases)?;
        sifted(job, &layers, &ignore, pictures.with_the_rest(&layers)?.findings)
    })
}

pub(super) fn offer(module: Module) -> Module {
    module
        .function("hoi4_check_pictures(folder, bases)", "Checks the pictures of a mod.", pictures)
        .function(
            "hoi4_check_rest(folder, bases, pictures, ignore)",
            "Checks the rest of that mod, with its scripts, and gives the findings of both checks.",
            rest,
        )
        .class(Class::<CheckedPictures>::new("What the check of a mod's pictures has found."))
}
