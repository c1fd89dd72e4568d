//! Europa Universalis IV, on the starter and on real mods.

mod bulk;
mod causes;
mod corpus;
mod edit;
mod faults;
mod generate;
mod history;
mod mentions;
mod playing;
mod repainting;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use serde_json::Value;

use crate::support::{Project, Run};

type Files = BTreeMap<String, Vec<u8>>;

/// A project with the starter's recipe and pictures.
fn starter() -> Project {
    let project = Project::new();
    project.run(&["init", "eu4-painted", "."]).ok();
    project
}

/// The files that the starter builds, with its optional textures.
fn built() -> &'static Files {
    static FILES: OnceLock<Files> = OnceLock::new();
    FILES.get_or_init(|| {
        let project = starter();
        project.edit("build.lua", "countries = 6,", "countries = 6, textures = { texels = 32 },");
        project.run(&["build.lua", "--out", "mod"]).ok();
        project.tree("mod")
    })
}

/// A project with those files in `mod`.
pub fn with_mod() -> Project {
    let project = Project::new();
    built().iter().for_each(|(path, bytes)| _ = project.write(&format!("mod/{path}"), bytes));
    project
}

fn findings(run: &Run) -> &[Value] {
    run.json["diagnostics"].as_array().unwrap()
}

fn codes(run: &Run) -> BTreeSet<&str> {
    findings(run).iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

/// The record of a province, chosen by a flag of `inspect`.
fn card(project: &Project, flag: &str, value: impl ToString) -> Value {
    project.run(&["inspect", "mod", "--lookup-only", flag, &value.to_string()]).ok().json["provinces"][0].clone()
}

/// Sets a pixel, counted from the top left, of a BMP file whose rows need no padding.
fn paint(bitmap: &mut [u8], x: usize, y: usize, value: &[u8]) {
    let field = |at: usize| u32::from_le_bytes(bitmap[at..at + 4].try_into().unwrap()) as usize;
    let at = field(10) + ((field(22) - 1 - y) * field(18) + x) * value.len();
    bitmap[at..at + value.len()].copy_from_slice(value);
}
