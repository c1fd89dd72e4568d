//! The part of `world.locking` that guards the IDs in the modder's files.

use super::records::{Comparison, refuse_lost};
use crate::bind::{Class, Job, Module, Ref, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::BuiltSteps;
use crate::files::{Charset, Source, Table, commit, holds_workbook, path, split_sheet};
use crate::order::Order;
use crate::world::lock::Decision;
use crate::world::lock::following::{Following, Renumbering, WrittenFor};
use crate::world::lock::ids::Numbering;
use crate::world::{Politics, Provinces, places};

userdata!(Renumbering as "world.Renumbering");
userdata!(Following as "world.Following");

/// The most findings that a build lists for one folder or table.
const MOST_LISTED: usize = 200;
/// The same for files of another world, in which every ID has the same cause.
const MOST_FOREIGN: usize = 3;

record!(input struct Present as "world.DecidedPlaces" {
    /// The file name of the world's lock.
    file: String,
    /// The provinces after the operations.
    provinces: Ref<Provinces>,
    /// The politics after them.
    politics: Ref<Politics>,
    /// The decisions of those two stages.
    decisions: Vec<Ref<Decision>> = Vec::new(),
    /// For a painted map, which has no such stages: the number of its picture.
    picture: u32 = 0,
});

fn renumbering(job: &Job, world: Present, section: String) -> Result<Renumbering> {
    commit::require_settled(job).map_err(|error| {
        let message =
            "a change of this folder was cut short, so its files may be a mix of old and new";
        Diagnostic { message: message.to_owned(), ..error }
            .remedy("run `icbm-run renumber` on the recipe, which first puts them back")
    })?;
    let picture = format!("picture {}", world.picture);
    let generations = [0, 1].map(|stage| {
        world.decisions.get(stage).map_or(picture.as_str(), |decision| decision.generation.as_str())
    });
    let now = Numbering::of_world(&world.provinces, &world.politics, generations);
    let (lock, section) = (path::split(&world.file).1, section.as_str());
    let (provinces, politics) = (&*world.provinces, &*world.politics);
    let can_take_mod = !world.decisions.is_empty();
    Comparison { job, lock, section, now, provinces, politics, can_take_mod }.renumbering()
}

fn follow_table(
    job: &Job,
    change: Ref<Renumbering>,
    file: String,
    encoding: Option<Charset>,
) -> Result<Following> {
    let (file, sheet) = split_sheet(&file);
    let bytes = if change.is_idle() { None } else { job.read(file)? };
    let Some((bytes, entry)) = bytes.zip(job.find(file)?) else { return Ok(Following::default()) };
    if holds_workbook(&bytes) {
        let table = Table::from_workbook(&bytes, &entry.path, sheet, &places::headings())?;
        return Ok(change.follow_sheet(&table));
    }
    change.follow_table(&entry.path, bytes, encoding).map_err(|error| error.or_in_file(file))
}

fn guard(
    job: &Job,
    change: Ref<Renumbering>,
    following: Ref<Following>,
    prefix: String,
) -> Result<()> {
    let mut findings = following.findings.clone();
    // With no lock and no earlier mod, the files can only be meant for the world that is made now.
    if change.written_for == WrittenFor::Unknown
        && !findings.is_empty()
        && job.find(&format!("@{}/{prefix}", BuiltSteps::ROOT))?.is_none()
    {
        findings.clear();
    }
    let most = if change.written_for == WrittenFor::ThisWorld { MOST_LISTED } else { MOST_FOREIGN };
    findings.order_by_key(|finding| (finding.severity, finding.code != "LOCK_ID_GONE"));
    if let Some(next) = findings.get(most) {
        let message = format!("{} more numbers are not listed", findings.len() - most);
        let more = Diagnostic::new(next.severity, next.code.clone(), message);
        findings.truncate(most);
        findings.push(more.remedy("`icbm-run renumber RECIPE --dry-run --json` lists them all"));
    }
    if !findings.iter().any(Diagnostic::is_error) {
        for record in &change.records {
            job.offer(&record.path, &record.section, &record.after)?;
        }
    }
    findings.into_iter().try_for_each(|finding| job.report(finding))
}

fn plan(
    job: &Job,
    change: Ref<Renumbering>,
    following: Ref<Following>,
    file: String,
    lock: String,
) -> Result<()> {
    refuse_lost(job, path::split(&lock).1)?;
    let plan: (&Renumbering, &Following) = (&change, &following);
    job.write(&file, &postcard::to_stdvec(&plan).expect("a plan is plain data"))
}

pub(super) fn offer(module: Module) -> Module {
    module
        .class(Class::<Renumbering>::new(
            "What has become of the IDs that some files were written for.",
        ))
        .class(Class::<Following>::new("What it takes for some files to follow a renumbering."))
        .function(
            "renumbering(world, section)",
            "Compares the world with the IDs that a section of their record has.",
            renumbering,
        )
        .function(
            "follow_table(renumbering, path, encoding)",
            "Finds the changed IDs in a table of places.",
            follow_table,
        )
        .function(
            "guard(renumbering, following, prefix)",
            "Reports the IDs that must change. If there are none, it records the present IDs.",
            guard,
        )
        .function(
            "plan(renumbering, following, path, lock)",
            "Writes an output for the command `renumber`.",
            plan,
        )
}
