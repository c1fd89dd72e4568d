//! Checking a mod, and opening and editing a map.

use std::collections::BTreeMap;

use super::keywords::{MapKeywords, PlayerKeywords};
use crate::bind::{Bytes, Class, Data, Either, Job, Module, Ref, record, userdata};
use crate::diagnostic::{Diagnostic, Result, codes};
use crate::files::{Memory, Policy, Source, Subfolder, path};
use crate::games::icbm::binary::LandingPairs;
use crate::games::icbm::borders::Borders;
use crate::games::icbm::check;
use crate::games::icbm::layers::Layers;
use crate::games::icbm::map::{Faction, FromSave, Map, RegionSplit, Side};
use crate::games::icbm::mask::Outlines;
use crate::games::icbm::syntax::settings;
use crate::games::icbm::text::cities::City;
use crate::games::icbm::text::regions::Region;
use crate::geo::Point;
use crate::order::IntoMap;

userdata!(Map as "icbm.Map");

type SlotOrName = Either<u32, String>;

impl From<SlotOrName> for Faction {
    fn from(who: SlotOrName) -> Self {
        match who {
            Either::Left(slot) => Self::Slot(slot),
            Either::Right(name) => Self::Name(name),
        }
    }
}

record!(input struct Checking as "icbm.Checking" {
    /// Checks only this map file of the mod.
    map: Option<String>,
    /// Folders beneath the mod, the game last.
    base: Vec<String> = Vec::new(),
    /// The game's folder in Documents.
    documents: Option<String>,
    /// Files that the game has yet to generate.
    pending: Vec<String> = Vec::new(),
    /// Treats pending, stale and hidden files, and any `generate`, as errors.
    release: bool = false,
    /// Codes that are not reported.
    ignore: Vec<String> = Vec::new(),
    /// The outlines of `WaterMap`, while its file is pending.
    ships: Option<Ref<Outlines>>,
    /// The outlines of `WaterMapLand`, while its file is pending.
    land: Option<Ref<Outlines>>,
    /// The borders, while the region files are pending.
    borders: Option<Ref<Borders>>,
    /// The landing pairs of `ships` and `land`. If absent, the check computes them.
    landings: Option<Ref<LandingPairs>>,
});

record!(output struct Checked as "icbm.Checked" {
    /// Whether there is no error.
    ok: bool,
    /// Every finding, for `log.report`.
    diagnostics: Vec<Diagnostic>,
    /// The first map's `players`, `regions` and `cities`.
    counts: Data<check::Counts>,
    /// The map files that were checked.
    maps: Vec<String>,
});

record!(input struct OpenOptions as "icbm.Opening" {
    /// Folders beneath the mod, the game last.
    base: Vec<String> = Vec::new(),
    /// The game mode to load the map in, as a folder name under `GameMode`.
    mode: Option<String>,
});

type Translated = Either<String, BTreeMap<String, String>>;

fn as_setting(text: Translated) -> serde_json::Value {
    match text {
        Either::Left(text) => text.into(),
        Either::Right(by_language) => serde_json::json!(by_language),
    }
}

record!(input struct FromSaveOptions as "icbm.FromSave" {
    /// The new map file, such as `MAPS/Aftermath.txt`.
    path: String,
    /// Its name, or a table of names by language.
    name: Translated,
    /// Its description, or a table of them.
    description: Option<Translated>,
    /// Event scripts by faction name. The save's placeholders for other factions are removed.
    events: BTreeMap<String, String> = BTreeMap::new(),
});

record!(input struct MapModOptions as "icbm.MapMod" {
    /// Its folder, such as `Maps/Crisis.virtual/Mod`.
    folder: String,
    /// Its name.
    name: String,
    /// Also loads the mod on the screen where a mission's starting points are spent.
    force_loading: bool = false,
    /// Text to add to each of the game's data files, by its path.
    extend: BTreeMap<String, String> = BTreeMap::new(),
    /// The whole text of other files, such as shaders, by path.
    files: BTreeMap<String, String> = BTreeMap::new(),
});

record!(input struct SplitOptions as "icbm.RegionSplit" {
    /// The new region's name.
    name: String,
    /// A new border line. It must start and end outside the old region.
    line: Vec<Point> = Vec::new(),
    /// A place in the part that becomes the new region.
    at: Option<Point>,
    /// Segments of the old region that go to the new one.
    segments: Vec<u32> = Vec::new(),
    /// The fraction of the old region's economy that the new region gets.
    share: f64 = 0.5,
});

record!(input struct Shares as "icbm.Shares" {
    /// The region's share of its faction's production.
    production: Option<f64>,
    /// The region's share of its faction's science.
    science: Option<f64>,
    /// The region's share of its faction's espionage.
    espionage: Option<f64>,
});

pub(super) fn with_layers<T>(
    job: &Job,
    mod_files: &dyn Source,
    bases: &[String],
    documents: Option<&str>,
    work: impl FnOnce(&Layers) -> Result<T>,
) -> Result<T> {
    let bases =
        bases.iter().map(|folder| Subfolder::new(job, folder)).collect::<Result<Vec<_>>>()?;
    let documents = documents.map(|folder| Subfolder::new(job, folder)).transpose()?;
    let bases: Vec<_> = bases.iter().map(|base| base as &dyn Source).collect();
    work(&Layers::new(mod_files, &bases, documents.as_ref().map(|folder| folder as &dyn Source)))
}

fn in_memory(files: BTreeMap<String, Bytes>) -> Result<Memory> {
    files.into_iter().map(|(file, bytes)| Ok((path::normalize(&file)?, bytes.0))).collect()
}

fn open_files(_: &Job, files: BTreeMap<String, Bytes>, file: String) -> Result<Map> {
    Ok(check::load(&Layers::new(&in_memory(files)?, &[], None), &path::normalize(&file)?)?.0)
}

record!(output struct Sources as "icbm.Sources" {
    /// The point-and-edge file.
    points: Option<String>,
    /// The centre points.
    centers: Option<String>,
    /// AIConfig.txt.
    ai_config: Option<String>,
});

fn sources(_: &Job, this: &Map) -> Result<Sources> {
    let [points, centers, ai_config] = [Side::Points, Side::Centres, Side::AiConfig]
        .map(|side| this.side_path(side).map(str::to_owned));
    Ok(Sources { points, centers, ai_config })
}

fn check(
    job: &Job,
    mod_files: Either<String, BTreeMap<String, Bytes>>,
    settings: Checking,
) -> Result<Checked> {
    job.in_step("checking a map")?;
    let mod_files: Box<dyn Source> = match mod_files {
        Either::Left(folder) => Box::new(Subfolder::new(job, &folder)?),
        Either::Right(files) => Box::new(in_memory(files)?),
    };
    let Checking { map, base, documents, pending, release, ignore, ships, land, borders, landings } =
        settings;
    let options = check::Options {
        map,
        pending,
        release,
        ships: ships.as_deref(),
        land: land.as_deref(),
        borders: borders.as_deref(),
        landings: landings.as_deref(),
        only_draws: false,
    };
    let check::Report { mut diagnostics, counts, maps, .. } =
        with_layers(job, &*mod_files, &base, documents.as_deref(), |layers| {
            check::check(layers, &options)
        })?;
    let rules = crate::games::rules();
    let mut policy = Policy::of_mod(&*mod_files, &rules, true)?.with_recipe(job)?;
    ignore.iter().try_for_each(|entry| policy.silence(entry, &rules))?;
    policy.apply(&mut diagnostics);
    Ok(Checked {
        ok: !diagnostics.iter().any(Diagnostic::is_error),
        diagnostics,
        counts: Data(counts),
        maps,
    })
}

fn open(job: &Job, file: String, options: OpenOptions) -> Result<Map> {
    job.in_step("opening a map")?;
    let file = path::normalize(&file)?;
    job.require(&file)?;
    let (folder, within) = check::mod_folder_of(&file);
    with_layers(job, &Subfolder::new(job, folder)?, &options.base, None, |layers| {
        let layers = options
            .mode
            .as_deref()
            .map_or_else(|| Ok(layers.clone()), |mode| layers.in_mode(mode))?;
        let map = check::load(&layers, within)?.0;
        map.require_read().map(|()| map)
    })
}

fn open_for_rules(
    job: &Job,
    folder: String,
    base: Vec<String>,
    only: Option<String>,
) -> Result<BTreeMap<String, Map>> {
    job.in_step("opening a map")?;
    let all = with_layers(job, &Subfolder::new(job, &folder)?, &base, None, |layers| {
        check::finished_maps(layers, only.as_deref())
    })?;
    let mut maps = BTreeMap::new();
    for (file, map) in all {
        if let Err(cause) = map.require_read() {
            let message = format!("the house rules did not run on `{file}`: {}", cause.message);
            job.report(codes::HOUSE_RULES_SKIPPED.say(message))?;
        } else {
            maps.insert(file, map);
        }
    }
    Ok(maps)
}

fn files(_: &Job, this: &Map, all: Option<bool>) -> Result<BTreeMap<String, Bytes>> {
    let mut files = this.edited_files()?;
    for (path, page) in this.pages().filter(|_| all == Some(true)) {
        files.entry(path.to_owned()).or_insert(page.bytes()?);
    }
    Ok(files.into_iter().map(|(path, bytes)| (path, Bytes(bytes))).into_map())
}

fn split_region(_: &Job, this: &mut Map, region: String, split: SplitOptions) -> Result<()> {
    let SplitOptions { name, line, at, segments, share } = split;
    this.split_region(&region, &RegionSplit { name, line, at, segments, share })
}

fn from_save(
    job: &Job,
    save: String,
    options: FromSaveOptions,
    opening: OpenOptions,
) -> Result<Map> {
    let FromSaveOptions { path, name, description, events } = options;
    open(job, save, opening)?.into_map_from_save(&FromSave {
        path,
        name: as_setting(name),
        description: description.map(as_setting),
        events,
    })
}

pub(super) fn add(module: Module) -> Module {
    let map = Class::<Map>::new(
        "A map with the exact text of its files. An edit keeps the rest of the text as it is.",
    )
    .field("path", "The map file's path in its mod.", |this| this.path().to_owned())
    .method(
        "files(all)",
        "The bytes of each file that was edited, by its path; of every text file if `all` is true.",
        files,
    )
    .method("write()", "Makes the edited files outputs of this step.", |job: &Job, this: &Map| {
        this.edited_files()?.iter().try_for_each(|(path, bytes)| job.write(path, bytes))
    })
    .method(
        "faults()",
        "The syntax errors in its files, for `log.report`.",
        |_: &Job, this: &Map| Ok(this.faults()),
    )
    .method(
        "settings()",
        "Its keywords, as the table that `map_file` takes.",
        |_: &Job, this: &Map| Ok(MapKeywords(settings::read_items(this.entries()).into())),
    )
    .method("factions()", "The factions' names; slot 0 is first.", |_: &Job, this: &Map| {
        Ok(this.factions())
    })
    .method("regions()", "The region list.", |_: &Job, this: &Map| -> Result<Vec<Region>> {
        Ok(this.regions())
    })
    .method(
        "assignment()",
        "The default file, as the table that `default_file` takes.",
        |_: &Job, this: &Map| Ok(Data(this.assignment())),
    )
    .method(
        "cities()",
        "The cities in list order, with their relocations applied.",
        |_: &Job, this: &Map| Ok(this.cities()),
    )
    .method(
        "sources()",
        "The paths of the files that the game generates from, where the map has them.",
        sources,
    )
    .method("ai_config()", "The text of its AIConfig.txt, if it has one.", |_: &Job, this: &Map| {
        Ok(this.side(Side::AiConfig).map(|file| file.page().content().to_owned()))
    })
    .method("borders()", "Its border graph and centre points.", |_: &Job, this: &Map| {
        this.borders()
    })
    .edit(
        "set(settings)",
        "Sets keywords. Parts that are not mentioned stay, and `false` removes a keyword.",
        |_: &Job, this: &mut Map, MapKeywords(settings): MapKeywords| this.set(&settings),
    )
    .edit(
        "add(settings)",
        "As `set`, but repeatable keywords keep the lines that they have.",
        |_: &Job, this: &mut Map, MapKeywords(settings): MapKeywords| this.add(&settings),
    )
    .edit(
        "set_faction(faction, settings)",
        "Sets keywords in the `Player` block of a name or slot.",
        |_: &Job, this: &mut Map, who: SlotOrName, PlayerKeywords(settings): PlayerKeywords| {
            this.set_faction(&who.into(), &settings)
        },
    )
    .edit(
        "rename_faction(faction, name)",
        "Renames a faction in the map and in AIConfig.txt, but not in event scripts.",
        |_: &Job, this: &mut Map, who: SlotOrName, name: String| {
            this.rename_faction(&who.into(), &name)
        },
    )
    .edit(
        "add_city(city)",
        "Adds a city at the end of the list.",
        |_: &Job, this: &mut Map, city: City| this.add_city(&city),
    )
    .edit(
        "move_city(name, place)",
        "Moves a city, and drops its relocation.",
        |_: &Job, this: &mut Map, name: String, place: Point| this.move_city(&name, place),
    )
    .edit(
        "rename_city(name, shown)",
        "Shows a city under another name. Nothing has to be generated again.",
        |_: &Job, this: &mut Map, name: String, shown: String| this.rename_city(&name, &shown),
    )
    .edit(
        "remove_city(name)",
        "Removes a city, its relocation and its `rename`.",
        |_: &Job, this: &mut Map, name: String| this.remove_city(&name),
    )
    .edit(
        "give_region(region, faction, variant)",
        "Gives a region to a name or slot, in the default assignment or in a variant.",
        |_: &Job, this: &mut Map, region: String, who: SlotOrName, variant: Option<String>| {
            this.give_region(&region, &who.into(), variant.as_deref())
        },
    )
    .edit(
        "set_shares(region, shares)",
        "Sets a region's shares.",
        |_: &Job, this: &mut Map, region: String, shares: Shares| {
            this.set_shares(&region, [shares.production, shares.science, shares.espionage])
        },
    )
    .edit(
        "rebalance()",
        "Rescales the shares of each faction whose shares no longer add up to 1.",
        |_: &Job, this: &mut Map| this.rebalance(),
    )
    .edit(
        "split_region(region, split)",
        "Makes a new region, with the same owner, out of part of one.",
        split_region,
    )
    .edit(
        "join_regions(region, other)",
        "Gives the segments and shares of `other` to `region`.",
        |_: &Job, this: &mut Map, region: String, other: String| this.join_regions(&region, &other),
    )
    .edit(
        "set_borders(borders)",
        "Replaces the borders with the result of `map:borders():redraw(path)`.",
        |_: &Job, this: &mut Map, borders: Ref<Borders>| this.set_borders(&borders),
    )
    .edit(
        "add_mod(mod)",
        "Adds a mod that is active only on this map.",
        |_: &Job, this: &mut Map, map_mod: MapModOptions| {
            this.add_mod(
                &map_mod.folder,
                &map_mod.name,
                map_mod.force_loading,
                &map_mod.extend,
                &map_mod.files,
            )
        },
    );
    module
        .class(map)
        .function(
            "check(mod, options)",
            "Checks a mod: a folder such as \"@out\", or a table of files by path.",
            check,
        )
        .function(
            "load(path, options)",
            "Loads a map file. Its mod is the folder that holds its MAPS folder.",
            open,
        )
        .function(
            "load_for_rules(folder, base, only)",
            "The maps of a mod by path, or only one, as they will be after the game's runs.",
            open_for_rules,
        )
        .function("load_files(files, path)", "Loads a map in a table of files by path.", open_files)
        .function(
            "from_save(path, map, options)",
            "Makes a map of a saved game's world.txt.",
            from_save,
        )
}
