//! `world.locking`: the stages of a world that has a lock.

use std::collections::BTreeMap;

use super::operations::{self, Written};
use super::{Extent, Groups, Lines, People, Stages, Town, Words, cities, records, request};
use crate::bind::{Class, Either, Job, Module, Plain, Ref, record, userdata};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::Source;
use crate::raster::{Heights, Labels};
use crate::world::lock::{
    self, Changes, Context, Decision, FOLDER, PoliticsSources, Remembered, Request, format, taken,
};
use crate::world::{
    Census, Climate, ClimatePlan, Land, LandPlan, Names, Politics, ProvincePlan, Provinces,
    ReliefPlan, RiverPlan, Rivers, Terrain,
};

userdata!(Decision as "world.Decision");

/// The name of the section that describes the last change.
const CHANGES: &str = "changes";
const GROUND: [&str; 5] = ["heights", "climate", "rivers", "terrain", "population"];

record!(input struct Section as "world.LockSection" {
    /// The lock's file name, from `file`.
    file: String,
    /// The section's name.
    name: String,
    /// The world's frame.
    frame: Extent,
    /// The world's seed.
    seed: u32,
    /// The decisions of the stages whose values this one uses.
    after: Vec<Ref<Decision>> = Vec::new(),
    /// What remembered choices were made for. With another text, they are made anew.
    settings: Option<String>,
});

record!(input struct KnownCountry as "world.KnownCountry" {
    /// Its tag, if that is given.
    tag: Option<String>,
    /// Its name, if that is given.
    name: Option<String>,
});

/// The path of a lock, which must be in the folder of locks.
fn path_of(file: &str) -> Result<String> {
    if file.contains(['/', '\\', ':']) || !file.ends_with(".txt") {
        let error = Diagnostic::error("RECIPE_ARGUMENT", format!("`{file}` is not a lock's name"));
        return Err(error.remedy("leave the lock to `world.declare`"));
    }
    Ok(format!("{FOLDER}/{file}"))
}

fn decide<T>(job: &Job, section: &Section, work: &dyn Fn(&Context) -> Result<T>) -> Result<T> {
    let path = path_of(&section.file)?;
    let stored = job.locked(&path, &section.name)?;
    let asked = request::asked(job, &section.file)?;
    let context = Context {
        frame: section.frame.frame()?,
        seed: section.seed,
        stored: stored.as_deref(),
        after: section.after.iter().map(|decision| &**decision).collect(),
        anew: asked.as_ref().and_then(|request| request.of(&section.name)),
    };
    work(&context)
        .map_err(|error| if error.code == "LOCK_DAMAGED" { error.in_file(path) } else { error })
}

fn file(job: &Job, prefix: String, frame: Extent, seed: u32) -> Result<Option<String>> {
    let ending = lock::file_ending(&prefix, &frame.frame()?, seed);
    Ok(job
        .recipe_name()
        .map(|name| format!("{}{ending}", name.strip_suffix(".lua").unwrap_or(name))))
}

fn defaults(job: &Job, file: String, stage: String) -> Result<Choices> {
    let path = path_of(&file)?;
    let (stored, is_locked) =
        (job.locked(&path, format::DEFAULTS)?, job.locked(&path, &stage)?.is_some());
    format::defaults(&stage, stored.as_deref(), is_locked)
        .map(Plain)
        .map_err(|error| error.in_file(path))
}

/// Refuses to start a new lock if the same world has lost one, or has one whose recipe file is gone.
fn refuse_orphans(job: &Job, file: &str) -> Result<()> {
    // The command `lock from` is the remedy for a lost lock.
    if !job.has_root(Request::ROOT)? {
        records::refuse_lost(job, file)?;
    }
    let stem =
        file.strip_suffix(".txt").and_then(|name| name.rsplit_once('.')).unwrap_or_default().0;
    for entry in job.list(FOLDER)? {
        let Some(recipe) = entry.name().strip_suffix(&file[stem.len()..]) else { continue };
        if job.find(&format!("./{recipe}.lua"))?.is_none() {
            let message = format!(
                "this world has no lock, but there is one for `{recipe}.lua`, which is gone"
            );
            return Err(Diagnostic::error("LOCK_ORPHANED", message).in_file(&entry.path).remedy(format!(
                "if you renamed the recipe, rename the lock to `{file}`; for a new world, delete it"
            )));
        }
    }
    Ok(())
}

fn store(
    job: &Job,
    file: String,
    decisions: BTreeMap<String, Ref<Decision>>,
) -> Result<(Plain<Changes>, bool)> {
    let (path, mut changes) = (path_of(&file)?, Changes::default());
    let last = job.locked(&path, CHANGES)?;
    for (name, decision) in &decisions {
        // The operations tell what became of the provinces and the politics.
        if !["provinces", "politics"].contains(&name.as_str()) {
            changes.add(&decision.changes);
        }
        if decision.is_different && GROUND.contains(&name.as_str()) {
            changes.ground.push(name.clone());
        }
        decision.text.iter().try_for_each(|text| job.offer(&path, name, text))?;
    }
    let sentences = changes.sentences();
    match last {
        None => {
            refuse_orphans(job, &file)?;
            job.offer(&path, format::DEFAULTS, &format::present_defaults())?;
            changes = Changes { first: true, ..Changes::default() };
        }
        Some(last) if sentences.is_empty() => {
            return Ok((Plain(Changes::parse(&last).map_err(|error| error.in_file(path))?), false));
        }
        Some(_) => {
            let is_renumbered = changes.provinces_renumbered || changes.states_renumbered;
            let severity = if is_renumbered { Severity::Warning } else { Severity::Info };
            for sentence in sentences {
                job.report(Diagnostic::new(severity, "WORLD_CHANGED", sentence))?;
            }
        }
    }
    job.offer(&path, CHANGES, &changes.text())?;
    Ok((Plain(changes), true))
}

type Choices = Plain<BTreeMap<String, serde_json::Value>>;

/// An exporter's choices. While a mod is taken as the lock, they start as that mod has them.
fn recall(job: &Job, section: Section) -> Result<Choices> {
    let choices = decide(job, &section, &|context| {
        Remembered::open(context, section.settings.as_deref())?.choices()
    })?;
    if choices.is_empty()
        && section.name.ends_with(".choices")
        && let Some(json) = request::built_mod(job, &section.file)?.and_then(|built| built.choices)
    {
        return Ok(Plain(serde_json::from_str(&json).expect("the game wrote them as JSON")));
    }
    Ok(Plain(choices))
}

fn remember(job: &Job, section: Section, choices: Choices) -> Result<()> {
    let decision = decide(job, &section, &|context| {
        Remembered::open(context, section.settings.as_deref())?.close(choices.0.clone())
    })?;
    if decision.text.is_some() && job.find(&path_of(&section.file)?)?.is_none() {
        refuse_orphans(job, &section.file)?;
    }
    decision.text.map_or(Ok(()), |text| job.offer(&path_of(&section.file)?, &section.name, &text))
}

type Given = Either<Ref<Land>, Either<Ref<Heights>, Either<Ref<Climate>, Ref<Rivers>>>>;

fn note(
    job: &Job,
    section: Section,
    value: Given,
    biomes: Option<Ref<Labels>>,
) -> Result<Decision> {
    decide(job, &section, &|context| match &value {
        Either::Left(land) => lock::note_land(context, land),
        Either::Right(Either::Left(field)) if section.name == "heights" => {
            lock::note_heights(context, field)
        }
        Either::Right(Either::Left(field)) => lock::note_population(context, field),
        Either::Right(Either::Right(Either::Left(climate))) => {
            lock::note_climate(context, climate, biomes.as_deref())
        }
        Either::Right(Either::Right(Either::Right(rivers))) => lock::note_rivers(context, rivers),
    })
}

fn climate(
    job: &Job,
    section: Section,
    land: Ref<Land>,
    heights: Ref<Heights>,
    options: ClimatePlan,
    biomes: Option<Ref<Labels>>,
) -> Result<(Climate, Decision)> {
    decide(job, &section, &|context| {
        lock::climate(context, &land, &heights, biomes.as_deref(), &options)
    })
}

fn rivers(
    job: &Job,
    section: Section,
    land: Ref<Land>,
    heights: Ref<Heights>,
    climate: Ref<Climate>,
    options: RiverPlan,
) -> Result<(Rivers, Decision)> {
    decide(job, &section, &|context| lock::rivers(context, &land, &heights, &climate, &options))
}

fn terrain(
    job: &Job,
    section: Section,
    land: Ref<Land>,
    heights: Ref<Heights>,
    climate: Ref<Climate>,
    biomes: Option<Ref<Labels>>,
) -> Result<(Terrain, Decision)> {
    decide(job, &section, &|context| {
        lock::terrain(context, &land, &heights, &climate, biomes.as_deref())
    })
}

fn population(
    job: &Job,
    section: Section,
    land: Ref<Land>,
    climate: Ref<Climate>,
    rivers: Ref<Rivers>,
    terrain: Ref<Terrain>,
    given: People,
) -> Result<(Heights, Decision)> {
    let cities = cities(&given.cities, &land.frame)?;
    let districts = given.districts.as_deref().map(|districts| (districts, &given.people[..]));
    let census = Census { cities: &cities, districts };
    decide(job, &section, &|context| {
        lock::population(context, &land, &climate, &rivers, &terrain, census)
    })
}

fn provinces(
    job: &Job,
    section: Section,
    from: Stages,
    sizes: ProvincePlan,
    given: Lines,
) -> Result<(Provinces, Decision)> {
    let seats = given.seats(&from.land.frame)?;
    let (scene, borders) = (from.scene(), given.borders(&seats));
    let built = request::built_mod(job, &section.file)?;
    decide(job, &section, &|context| match &built {
        Some(built) => taken::provinces(context, built, &scene, borders, &sizes),
        None => lock::provinces(context, &scene, borders, &sizes),
    })
}

fn politics(
    job: &Job,
    section: Section,
    provinces: Ref<Provinces>,
    countries: Vec<KnownCountry>,
    groups: Groups,
    towns: Option<Vec<Town>>,
    continents: Option<Ref<Labels>>,
) -> Result<(Politics, Decision)> {
    let sources = PoliticsSources {
        plan: groups.plan(),
        countries: countries.into_iter().map(|country| (country.tag, country.name)).collect(),
        cities: &cities(&towns.unwrap_or_default(), &section.frame.frame()?)?,
        continents: continents.as_deref(),
    };
    let built = request::built_mod(job, &section.file)?;
    decide(job, &section, &|context| match (&built, groups.imported.as_deref()) {
        (Some(built), _) => taken::politics(context, built, &provinces, &sources),
        (None, Some(import)) => lock::imported_politics(context, import, &provinces, &sources),
        (None, None) => lock::politics(context, &provinces, &sources),
    })
}

record!(input struct Ground as "world.OperationGround" {
    /// The stages that the provinces were made from.
    scene: Stages,
    /// Their settings.
    sizes: ProvincePlan,
});

record!(output struct Operated as "world.Operated" {
    /// After the operations.
    provinces: Provinces,
    /// After the operations.
    politics: Politics,
});

fn operate(
    context: &Context,
    made: (&Provinces, &Politics),
    list: &[Written],
    ground: Option<&Ground>,
) -> Result<(Operated, Decision)> {
    let ground = ground.map(|ground| (ground.scene.scene(), &ground.sizes));
    let (list, ground) = (operations::read(list, &context.frame)?, ground.as_ref());
    let (provinces, politics, decision) =
        lock::operations(context, made, &list, ground.map(|ground| (&ground.0, ground.1)))?;
    Ok((Operated { provinces, politics }, decision))
}

fn operations_locked(
    job: &Job,
    section: Section,
    provinces: Ref<Provinces>,
    politics: Ref<Politics>,
    list: Vec<Written>,
    ground: Option<Ground>,
) -> Result<(Operated, Decision)> {
    decide(job, &section, &|context| {
        operate(context, (&*provinces, &*politics), &list, ground.as_ref())
    })
}

fn operations_unlocked(
    _: &Job,
    frame: Extent,
    seed: u32,
    provinces: Ref<Provinces>,
    politics: Ref<Politics>,
    list: Vec<Written>,
    ground: Option<Ground>,
) -> Result<Operated> {
    let context =
        Context { frame: frame.frame()?, seed, stored: None, after: Vec::new(), anew: None };
    Ok(operate(&context, (&*provinces, &*politics), &list, ground.as_ref())?.0)
}

fn names(
    job: &Job,
    section: Section,
    provinces: Ref<Provinces>,
    politics: Ref<Politics>,
    given: Words,
    renamed: Option<BTreeMap<String, String>>,
) -> Result<(Names, Decision)> {
    let plan = given.plan(&section.frame.frame()?)?;
    let (built, renamed) = (request::built_mod(job, &section.file)?, renamed.unwrap_or_default());
    decide(job, &section, &|context| match &built {
        Some(built) => taken::names(context, built, (&*provinces, &*politics), &plan, &renamed),
        None => lock::names(context, &provinces, &politics, &plan),
    })
}

pub(crate) fn module() -> Module {
    super::ids::offer(request::functions(Module::new("world.locking", "What the world lock is made of. It is not for recipes, and may change.")))
        .class(Class::<Decision>::new("What a stage did with its section of the lock."))
        .function("file(prefix, frame, seed)", "The file name of a world's lock, unless this recipe can keep none.", file)
        .function("defaults(file, stage)", "The defaults of a stage's settings that a world's lock was made with.", defaults)
        .function("note(section, value, biomes)", "Notes the value of a stage that the recipe gives, and finds its edits.", note)
        .function("land(section, options)", "The locked land.",
            |job: &Job, section: Section, options: LandPlan| decide(job, &section, &|context| lock::land(context, &options)))
        .function("heights(section, land, options)", "The locked heights, on a grid that may be coarser than the map.",
            |job: &Job, section: Section, land: Ref<Land>, options: ReliefPlan| {
                decide(job, &section, &|context| lock::heights(context, &land, &options))
            })
        .function("climate(section, land, heights, options, biomes)", "The locked climate.", climate)
        .function("rivers(section, land, heights, climate, options)", "The locked rivers.", rivers)
        .function("terrain(section, land, heights, climate, biomes)", "The locked terrain.", terrain)
        .function("population(section, land, climate, rivers, terrain, census)", "The locked population.", population)
        .function("provinces(section, stages, options, borders)", "The locked provinces.", provinces)
        .function("politics(section, provinces, countries, options, cities, continents)", "The locked politics.", politics)
        .function("check_operations(frame, operations)", "Refuses operations that no world could carry out.",
            |_: &Job, frame: Extent, list: Vec<Written>| operations::read(&list, &frame.frame()?).map(drop))
        .function("operations(section, provinces, politics, operations, ground)", "The provinces and politics after the operations.", operations_locked)
        .function("operations_unlocked(frame, seed, provinces, politics, operations, ground)", "The same without a lock.", operations_unlocked)
        .function("names(section, provinces, politics, given, renamed)", "The locked names.", names)
        .function("store(file, decisions)", "Offers the stages' sections to the lock. Gives the last change, and whether it is not stored yet.", store)
        .function("recall(section)", "The choices that an exporter has remembered, by key.", recall)
        .function("remember(section, choices)", "Offers an exporter's choices to the lock.", remember)
}
