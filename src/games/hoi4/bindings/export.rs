//! `export.core`: the parts of a world as the files of a game.

use std::collections::{BTreeMap, BTreeSet};

use crate::api::world::Extent;
use crate::bind::{Job, Module, Ref, choice, record};
use crate::diagnostic::Result;
use crate::engine::NEEDS_ROOT;
use crate::files::{Source, path};
use crate::games::hoi4::generate::countries::{self, Ideology, Start};
use crate::games::hoi4::generate::{self, Files, Realm, pictures, provinces, regions, states};
use crate::games::hoi4::rewrite::world::positions;
use crate::games::paradox::Layers;
use crate::games::paradox::bindings::loaded::with_folders;
use crate::games::paradox::edit::Submod;
use crate::games::paradox::straits::USUAL_STRAIT;
use crate::geo::Point;
use crate::raster::{Color, Heights, Image, Labels, Size};
use crate::world::{Climate, Land, Names, Politics, Provinces, Rivers, Terrain};

choice!(Ideology {
    "democratic" => Ideology::Democratic,
    "communism" => Ideology::Communism,
    "fascism" => Ideology::Fascism,
    "neutrality" => Ideology::Neutrality,
});

record!(input struct Site as "export.Site" {
    /// The mod's folder under `--out`.
    folder: String = String::new(),
    /// A folder laid out as a mod. A file that it has is not written.
    keep: Option<String>,
    /// The layers beneath the mod, lowest last, for their buildings and country tags.
    base: Vec<String> = Vec::new(),
    /// Another seed gives other details.
    seed: u32 = 1,
});

record!(input struct Opening as "export.Opening" {
    /// The bookmark's name.
    title: String,
    /// The bookmark's date.
    date: String = countries::USUAL_START.into(),
    /// The ruling party, by tag.
    ideologies: BTreeMap<String, Ideology> = BTreeMap::new(),
    /// The leader's name, by tag.
    leaders: BTreeMap<String, String> = BTreeMap::new(),
});

record!(input struct Description as "export.Description" {
    /// As the launcher shows it.
    name: String,
    /// The mod's version.
    version: String = "1.0".into(),
    /// The game's versions that it is for.
    supported_version: String = generate::SUPPORTED_VERSION.into(),
    /// Whether to hide the game's states, countries, units, regions and bookmarks.
    replace_base_game: bool = true,
    /// More of the game's folders to hide.
    replace_paths: Vec<String> = Vec::new(),
});

type P = Ref<Provinces>;
type Held = Ref<Politics>;

impl Site {
    /// The folders that lie beneath what is made.
    fn beneath(&self) -> Vec<String> {
        self.keep.iter().chain(&self.base).cloned().collect()
    }

    fn write(&self, job: &Job, files: Files) -> Result<()> {
        for (file, bytes) in files {
            let kept = self.keep.as_ref().map(|keep| job.find(&path::join(keep, &file)));
            if kept.transpose()?.flatten().is_none() {
                job.write(&path::join(&self.folder, &file), &bytes)?;
            }
        }
        Ok(())
    }
}

fn with_layers<R>(
    job: &Job,
    top: &str,
    bases: &[String],
    work: impl FnOnce(&Layers) -> Result<R>,
) -> Result<R> {
    with_folders(job, top, bases, |top, bases| work(&Layers::new(top, bases)?))
}

fn place(job: &Job, site: Site, all: P, held: Held) -> Result<()> {
    let realm = Realm::new(&all, &held)?;
    let made = path::join(&format!("@{NEEDS_ROOT}"), &path::normalize(&site.folder)?);
    site.write(job, with_layers(job, &made, &site.beneath(), |layers| positions(realm, layers))?)
}

fn name(job: &Job, site: Site, all: P, held: Held, names: Ref<Names>, own: Opening) -> Result<()> {
    let declared = &match &site.beneath()[..] {
        [] => BTreeSet::new(),
        [top, rest @ ..] => with_layers(job, top, rest, countries::declared)?,
    };
    let Opening { title, date, ideologies, leaders } = &own;
    let start = Start { title, date: countries::date(date)?, ideologies, leaders, declared };
    site.write(job, countries::files(Realm::new(&all, &held)?, &names, &start)?)
}

fn refuse_early(_: &Job, width: u32, height: u32, tags: Vec<String>, own: Opening) -> Result<()> {
    generate::check_size(width, height)?;
    countries::check_tags(tags.iter().map(String::as_str))?;
    countries::date(&own.date).map(drop)
}

fn describe(_: &Job, own: Description) -> Result<String> {
    let usual = generate::REPLACED.into_iter().filter(|_| own.replace_base_game);
    let replaced: Vec<_> = usual.chain(own.replace_paths.iter().map(String::as_str)).collect();
    let submod = Submod { name: own.name, version: own.version };
    generate::descriptor(&submod, &own.supported_version, &replaced)
}

fn hoi4_files(module: Module) -> Module {
    module
        .function("hoi4_check(width, height, tags, opening)", "Refuses a size, a tag or a date that Hearts of Iron IV cannot load.", refuse_early)
        .function("hoi4_relief(site, heights)", "Writes the height map, the normal map and the colours of the water.",
            |job: &Job, site: Site, heights: Ref<Heights>| site.write(job, pictures::relief(&heights)?))
        .function("hoi4_rivers(site, land, rivers)", "Writes rivers.bmp.",
            |job: &Job, site: Site, land: Ref<Land>, rivers: Ref<Rivers>| site.write(job, pictures::river_map(&land, &rivers)))
        .function("hoi4_ground(site, terrain, politics)", "Writes the maps of terrain, trees and cities, and the colours of the land.",
            |job: &Job, site: Site, terrain: Ref<Terrain>, held: Held| site.write(job, pictures::ground(&terrain, &held.cities, site.seed)?))
        .function("hoi4_provinces(site, provinces, longest_strait)", "Writes provinces.bmp, default.map, the frame, and straits of up to `longest_strait` (12) pixels.",
            |job: &Job, site: Site, all: P, longest: Option<u32>| site.write(job, provinces::shapes(&all, longest.unwrap_or(USUAL_STRAIT))?))
        .function("hoi4_definitions(site, provinces, politics)", "Writes definition.csv.",
            |job: &Job, site: Site, all: P, held: Held| site.write(job, provinces::definitions(Realm::new(&all, &held)?)))
        .function("hoi4_positions(site, provinces, politics)", "Writes positions, supply nodes and railways. The step needs those that write the provinces, definitions and relief.", place)
        .function("hoi4_regions(site, provinces, politics, land, climate)", "Writes the strategic regions, with their weather.",
            |job: &Job, site: Site, all: P, held: Held, land: Ref<Land>, climate: Ref<Climate>| {
                site.write(job, regions::files(Realm::new(&all, &held)?, Some((&land.frame, &climate))))
            })
        .function("hoi4_states(site, provinces, politics, names)", "Writes the states.",
            |job: &Job, site: Site, all: P, held: Held, names: Ref<Names>| site.write(job, states::files(Realm::new(&all, &held)?, Some(&names), site.seed)?))
        .function("hoi4_countries(site, provinces, politics, names, opening)", "Writes the countries, the bookmark, the continents and every name.", name)
        .function("hoi4_descriptor(description)", "The text of descriptor.mod.", describe)
}

fn labels_on_globe(_: &Job, labels: Ref<Labels>, extent: Extent, width: u32) -> Result<Labels> {
    let (frame, globe) = (extent.frame()?, Size::new(width, width / 2)?);
    let find = frame.lookup(globe);
    Ok(Labels::from_fn(globe, |x, y| find(x, y).map_or(0, |point| labels.at(point))))
}

fn heights_on_globe(
    _: &Job,
    own: Ref<Heights>,
    extent: Extent,
    width: u32,
    outside: f32,
) -> Result<Heights> {
    let (frame, globe) = (extent.frame()?, Size::new(width, width / 2)?);
    let find = frame.lookup(globe);
    Ok(Heights::from_fn(globe, |x, y| find(x, y).map_or(outside, |point| own.sample(point))))
}

fn image_on_globe(
    _: &Job,
    own: Ref<Image>,
    extent: Extent,
    width: u32,
    outside: Color,
) -> Result<Image> {
    let (frame, globe) = (extent.frame()?, Size::new(width, width / 2)?);
    let (find, size) = (frame.lookup(globe), own.size());
    let color = |(x, y)| own.get(x, y);
    Ok(Image::from_fn(globe, |x, y| find(x, y).map_or(outside, |point| color(size.pixel(point)))))
}

fn place_on_globe(_: &Job, x: f64, y: f64, extent: Extent) -> Result<Point> {
    let frame = extent.frame()?;
    let [width, height] = [frame.size.width, frame.size.height].map(f64::from);
    Ok(frame.to_globe(Point::new((x + 0.5) / width, (y + 0.5) / height)))
}

pub(crate) fn module() -> Module {
    hoi4_files(Module::new(
        "export.core",
        "What the library `export` is made of. It is not for recipes, and may change.",
    ))
    .function(
        "labels_on_globe(labels, frame, width)",
        "A map's labels on a map of the whole globe, with 0 around them.",
        labels_on_globe,
    )
    .function(
        "heights_on_globe(heights, frame, width, outside)",
        "A map's heights on a map of the whole globe.",
        heights_on_globe,
    )
    .function(
        "image_on_globe(image, frame, width, outside)",
        "A map's picture on a map of the whole globe.",
        image_on_globe,
    )
    .function(
        "place_on_globe(x, y, frame)",
        "Where a map's pixel lies on the globe.",
        place_on_globe,
    )
}
