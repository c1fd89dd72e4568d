//! The modder's table of places, and the languages and cultures that a recipe chooses.

use super::Extent;
use crate::bind::{Bytes, Class, Job, Module, Plain, Ref, choice, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Charset, Table};
use crate::order::Order;
use crate::world::places::{
    self, Applied, Described, Facts, Foreign, Listing, Parts, Passage, Places, RowSerials,
    SourceFiles, Straits,
};
use crate::world::{Choices, CulturePlan, Names, Politics, Provinces, Speech, Terrain, script_key};

/// One build reports at most this many wrong rows.
const MOST_FINDINGS: usize = 40;

userdata!(Places as "world.Places");
userdata!(Straits as "world.Straits");
choice!(Foreign { "stays" => Foreign::Stays, "joins" => Foreign::Joins, "splits" => Foreign::Splits });

record!(input pub(crate) struct Settled as "world.Settled" {
    /// The provinces.
    provinces: Ref<Provinces>,
    /// Who holds what.
    politics: Ref<Politics>,
    /// What everything is called.
    names: Ref<Names>,
});

record!(output struct Changed as "world.Applied" {
    /// The provinces, with their people and terrain.
    provinces: Provinces,
    /// Who holds what.
    politics: Politics,
    /// What everything is called.
    names: Names,
});

record!(input impl CulturePlan as "world.GivenCulture" {
    /// What the people are called.
    name: String,
    /// What scripts call it; by default its name in small letters, with `_` for spaces.
    key: Option<String>,
    /// The name of its group of related cultures.
    group: Option<String>,
    /// The language of its made-up names.
    language: Option<String>,
    /// First names of men.
    men: Vec<String> = Vec::new(),
    /// First names of women.
    women: Vec<String> = Vec::new(),
    /// Family names.
    families: Vec<String> = Vec::new(),
});

record!(input impl Speech as "world.Speech" {
    /// The language of its made-up names.
    language: Option<String>,
    /// One of the cultures that the recipe defines.
    culture: Option<String>,
    /// Names for its places, the capital's first.
    names: Vec<String> = Vec::new(),
    /// The table that describes the country, for messages.
    file: Option<String>,
    /// The line of its row in that table.
    line: Option<u32>,
});

record!(input struct GivenChoices as "world.Choices" {
    /// The cultures that the recipe defines.
    cultures: Vec<CulturePlan>,
    /// For each country that was asked for.
    countries: Vec<Speech>,
    /// Names that stay.
    kept: Vec<String>,
    /// The names of the districts, by their labels.
    districts: Vec<String>,
});

record!(input struct GivenCrossing as "world.Crossing" {
    /// The ID of the province on one shore.
    from: u32,
    /// The ID of the province on the other.
    to: u32,
});

record!(input struct GivenPassage as "world.Passage" {
    /// What scripts call it, such as `SUEZ_CANAL`.
    key: String,
    /// Each pair of seas that it joins.
    seas: Vec<GivenCrossing>,
    /// The ID of the land that it crosses, if it is a canal.
    through: Option<u32>,
    /// The IDs of the provinces whose holders control it.
    shores: Vec<u32>,
});

record!(input struct GivenFacts as "world.Facts" {
    /// A table of places as the text of a CSV file. Its names are not used.
    cells: String = "kind".into(),
    /// Straits that armies cross. One that does not fit the map is left out.
    crossings: Vec<GivenCrossing> = Vec::new(),
    /// Canals, and straits that can be closed to ships.
    passages: Vec<GivenPassage> = Vec::new(),
});

record!(input impl SourceFiles as "world.SourceFiles" {
    /// The table of places.
    places: Option<String>,
    /// The table of cities.
    cities: Option<String>,
    /// The encoding of those tables.
    encoding: Option<String>,
    /// The file that gives the land.
    land: Option<String>,
    /// Whether that picture is light on water.
    is_water: bool = false,
    /// Whether the world takes `operations`.
    can_operate: bool = false,
    /// Whether a table of cities can be added to the recipe.
    can_add_cities: bool = false,
    /// Whether the world has a lock.
    is_locked: bool = false,
});

impl GivenPassage {
    fn checked(self) -> Result<Passage> {
        let Self { key, seas, through, shores } = self;
        if seas.is_empty() || shores.is_empty() {
            let message = format!("the passage `{key}` has no `seas` or no `shores`");
            return Err(Diagnostic::error("WORLD_SETTING_INVALID", message).remedy("list some"));
        }
        let seas = seas.iter().map(|pair| [pair.from, pair.to]).collect();
        Ok(Passage { key: script_key(&key, Some(&key))?, seas, through, shores })
    }
}

impl Settled {
    pub fn parts(&self) -> Result<Parts<'_>> {
        Parts::new(&self.provinces, &self.politics, &self.names)
    }
}

/// Runs work on a table of places and reports its findings in the order of their lines. It fails
/// with the last error among them.
pub(crate) fn reporting<T>(job: &Job, work: impl FnOnce(&mut Vec<Diagnostic>) -> T) -> Result<T> {
    let mut findings = Vec::new();
    let result = work(&mut findings);
    report(job, findings).map(|()| result)
}

fn report(job: &Job, all: Vec<Diagnostic>) -> Result<()> {
    // A state's cell is looked at for each of its provinces.
    let mut findings: Vec<Diagnostic> = Vec::new();
    for is_error in [true, false] {
        let limit = findings.len() + MOST_FINDINGS;
        for finding in all.iter().filter(|finding| finding.is_error() == is_error) {
            if findings.len() < limit && !findings.contains(finding) {
                findings.push(finding.clone());
            }
        }
    }
    findings.order_by_key(|finding| finding.line);
    let last = findings.iter().rposition(Diagnostic::is_error).map(|at| findings.remove(at));
    findings.into_iter().try_for_each(|finding| job.report(finding))?;
    last.map_or(Ok(()), Err)
}

/// A value as the file that the command `places`, or the editor in the preview, reads.
pub(crate) fn packed(value: &impl serde::Serialize) -> Bytes {
    Bytes(postcard::to_stdvec(value).expect("it holds only what postcard can write"))
}

fn load(job: &Job, path: &str, encoding: Option<Charset>) -> Result<Table> {
    Table::load(job, path, encoding, &places::headings()).map_err(|mut error| {
        if error.code == "FILE_MISSING" {
            let hint = "`icbm-run places RECIPE --to FILE` writes a table to start from";
            error.remedy =
                Some(error.remedy.map_or(hint.into(), |remedy| format!("{remedy}\n{hint}")));
        }
        error
    })
}

fn row_serials(
    job: &Job,
    last: Plain<RowSerials>,
    path: String,
    frame: Extent,
    world: Settled,
    encoding: Option<Charset>,
) -> Result<Plain<RowSerials>> {
    let (table, mut serials) = (load(job, &path, encoding)?, last.0);
    // Wrong rows are reported when the table is read for its values.
    places::read(&table, &path, &frame.frame()?, world.parts()?, &mut serials, &mut Vec::new());
    Ok(Plain(serials))
}

fn read(
    job: &Job,
    path: String,
    frame: Extent,
    world: Settled,
    encoding: Option<Charset>,
    serials: Option<Plain<RowSerials>>,
) -> Result<Places> {
    let (frame, world, table) = (frame.frame()?, world.parts()?, load(job, &path, encoding)?);
    let mut serials = serials.map(|serials| serials.0).unwrap_or_default();
    reporting(job, |findings| {
        findings.extend(table.notes.iter().map(|note| note.clone().in_file(&table.file)));
        places::read(&table, &table.file, &frame, world, &mut serials, findings)
    })
}

fn with_facts(
    job: &Job,
    modder: Option<Ref<Places>>,
    frame: Extent,
    world: Settled,
    given: GivenFacts,
) -> Result<Places> {
    let (frame, world) = (frame.frame()?, world.parts()?);
    let table = Table::from_csv(given.cells.as_bytes(), None, &places::headings())?;
    let cells = reporting(job, |findings| {
        places::read(&table, "facts", &frame, world, &mut Default::default(), findings)
    })?;
    let blank = Places { state_of: world.states_by_province(), ..Places::default() };
    let facts = Facts {
        cells,
        crossings: given.crossings.iter().map(|pair| [pair.from, pair.to]).collect(),
        passages: given.passages.into_iter().map(GivenPassage::checked).collect::<Result<_>>()?,
    };
    Ok(facts.under(modder.as_deref().unwrap_or(&blank), world))
}

fn apply(job: &Job, table: Ref<Places>, world: Settled, foreign: Foreign) -> Result<Changed> {
    let world = world.parts()?;
    table.expect_of(world)?;
    let Applied { provinces, politics, names } =
        reporting(job, |findings| places::apply(&table, world, foreign, findings))?;
    Ok(Changed { provinces, politics, names })
}

fn list(_: &Job, made_up: Settled, present: Settled, table: Option<Ref<Places>>) -> Result<Bytes> {
    let empty = Places::default();
    let table = table.as_deref().unwrap_or(&empty);
    Ok(packed(&Listing::of_world(table, made_up.parts()?, present.parts()?)))
}

fn describe(
    _: &Job,
    files: SourceFiles,
    frame: Extent,
    made_up: Settled,
    present: Settled,
    table: Option<Ref<Places>>,
) -> Result<Bytes> {
    let (made_up, present) = (made_up.parts()?, present.parts()?);
    let described = Described {
        files,
        frame: frame.frame()?,
        provinces: present.provinces.clone(),
        politics: present.politics.clone(),
        names: present.names.clone(),
        made_up_politics: made_up.politics.clone(),
        made_up_names: made_up.names.clone(),
        places: table.as_deref().cloned().unwrap_or_default(),
    };
    Ok(packed(&described))
}

fn choose(_: &Job, world: Settled, seed: u32, given: GivenChoices) -> Result<Names> {
    let Parts { provinces, politics, names } = world.parts()?;
    let GivenChoices { cultures, countries, kept, districts } = given;
    Choices { cultures, countries, kept: kept.into_iter().collect(), districts }
        .apply(provinces, politics, names, seed)
}

pub(super) fn offer(module: Module) -> Module {
    module
        .function("choose_names(world, seed, choices)", "The names in the languages, and from the lists, that the countries chose.", choose)
        .function("row_serials(last, path, frame, world, encoding)", "The serial of the place of each row with a position, for the lock.", row_serials)
        .function("read_places(path, frame, world, encoding, serials)", "A table of places, with the place of each row found.", read)
        .function("with_facts(places, frame, world, facts)", "A table of places, or none, with a library's facts wherever it says nothing.", with_facts)
        .function("apply_places(places, world, foreign)", "The world as the table has it. `foreign` says what a province does whose owner is not its state's.", apply)
        .function("list_places(made_up, present, places)", "The world's columns, for the command `places`.", list)
        .function("describe_for_editor(files, frame, made_up, present, places)", "The world and its source files, for the editor in the preview.", describe)
        .class(Class::<Places>::new("What a table of places says of a world.")
            .field("straits", "Those that it adds and forbids.", |this| this.straits.clone())
            .method("terrain(provinces, terrain)", "The ground with the table's terrain painted over it.",
                |_: &Job, this: &Places, provinces: Ref<Provinces>, made_up: Ref<Terrain>| places::terrain(this, &provinces, &made_up)))
        .class(Class::<Straits>::new("The straits that a table of places adds and forbids."))
}
