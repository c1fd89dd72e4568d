//! `export.core`: the parts of a world as the files of a game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::features::{self, Sketch, write_files};
use crate::api::world::Extent;
use crate::bind::{
    Class, Data, FromValue, Job, Module, Plain, Ref, Shaped, choice, record, userdata,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::hoi4::generate::countries::{self, Start};
use crate::games::hoi4::generate::economy::economy;
use crate::games::hoi4::generate::nation::{Autonomy, Ideology};
use crate::games::hoi4::generate::places::Details;
use crate::games::hoi4::generate::stages::{Parts, STAGES};
use crate::games::hoi4::generate::{self, Economy, EconomyPlan, Files, Realm, sketch};
use crate::games::hoi4::kept_ids::ID_PLACES;
use crate::games::paradox::bindings::layout::Layout;
use crate::games::paradox::edit::Submod;
use crate::geo::Point;
use crate::raster::{Color, Heights, Image, Labels, Size};
use crate::world::lock::following::Renumbering;
use crate::world::{City, Climate, Land, Names, Politics, Provinces, Rivers, Terrain};

#[derive(Clone, Serialize, Deserialize)]
struct Cities(Vec<City>);
userdata!(Cities as "export.Cities");
userdata!(Economy as "export.Economy");

choice!(Ideology {
    "democratic" => Ideology::Democratic,
    "communism" => Ideology::Communism,
    "fascism" => Ideology::Fascism,
    "neutrality" => Ideology::Neutrality,
});

choice!(Autonomy {
    "dominion" => Autonomy::Dominion,
    "colony" => Autonomy::Colony,
    "puppet" => Autonomy::Puppet,
    "integrated_puppet" => Autonomy::IntegratedPuppet,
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
    /// The overlord of each subject, by tag.
    overlords: BTreeMap<String, String> = BTreeMap::new(),
    /// How free each subject is, by tag.
    autonomy: BTreeMap<String, Autonomy> = BTreeMap::new(),
    /// Whether countries with a stock tag keep the game's flags.
    stock_flags: bool = false,
    /// More of the game's folders that the descriptor hides.
    replace_paths: Vec<String> = Vec::new(),
});

record!(input struct Description as "export.Description" {
    /// The mod's name in the launcher.
    name: String,
    /// The mod's version.
    version: String = "1.0".into(),
    /// The game versions that the mod supports.
    supported_version: String = generate::SUPPORTED_VERSION.into(),
    /// Whether to hide the game's world, and the scripts that name it.
    replace_base_game: bool = true,
    /// More of the game's folders to hide.
    replace_paths: Vec<String> = Vec::new(),
});

record!(output struct StageNeeds as "export.Stage" {
    /// The last word of its step's name.
    name: &'static str,
    /// The fields of `export.Parts` that it reads.
    parts: Vec<&'static str>,
    /// The earlier stages whose files it reads.
    after: Vec<&'static str>,
});

record!(input struct GivenParts as "export.Parts" {
    /// Land, sea and lakes.
    land: Option<Ref<Land>>,
    /// In metres.
    heights: Option<Ref<Heights>>,
    /// Warmth and rain.
    climate: Option<Ref<Climate>>,
    /// The rivers.
    rivers: Option<Ref<Rivers>>,
    /// Biomes and landforms.
    terrain: Option<Ref<Terrain>>,
    /// The provinces.
    provinces: Option<Ref<Provinces>>,
    /// Which country holds each province.
    politics: Option<Ref<Politics>>,
    /// What `hoi4_cities` gave.
    cities: Option<Ref<Cities>>,
    /// What `hoi4_groups` gave.
    groups: Option<Ref<Sketch>>,
    /// What `hoi4_holdings` gave.
    holdings: Option<Ref<Sketch>>,
    /// The names of places and countries.
    names: Option<Ref<Names>>,
    /// The result of `economy`.
    economy: Option<Ref<Economy>>,
    /// The bookmark and the rulers.
    start: Option<Opening>,
    /// Whether the descriptor hides the game's world.
    replace_base_game: bool = true,
    /// The length of the longest strait, in pixels.
    longest_strait: Option<u32>,
    /// A city of this many people makes its province urban.
    urban_people: Option<f64>,
    /// What `hoi4_details` gave.
    details: Option<Ref<Details>>,
});

impl Opening {
    fn start(&self) -> Result<Start<'_>> {
        Ok(Start {
            title: &self.title,
            date: countries::date(&self.date)?,
            ideologies: &self.ideologies,
            leaders: &self.leaders,
            overlords: &self.overlords,
            autonomy: &self.autonomy,
            stock_flags: self.stock_flags,
            replace_paths: &self.replace_paths,
        })
    }
}

fn stages(_: &Job) -> Result<Vec<StageNeeds>> {
    let needs = STAGES.map(|stage| StageNeeds {
        name: stage.name,
        parts: stage.parts.into(),
        after: stage.after.into(),
    });
    Ok(needs.into())
}

fn stage_files(job: &Job, layout: &Layout, name: &str, given: &GivenParts) -> Result<Files> {
    let unknown = || Diagnostic::error("RECIPE_ARGUMENT", format!("there is no stage `{name}`"));
    let stage = STAGES.into_iter().find(|stage| stage.name == name).ok_or_else(unknown)?;
    let plain = Details::default();
    let parts = Parts {
        land: given.land.as_deref(),
        heights: given.heights.as_deref(),
        climate: given.climate.as_deref(),
        rivers: given.rivers.as_deref(),
        terrain: given.terrain.as_deref(),
        provinces: given.provinces.as_deref(),
        politics: given.politics.as_deref(),
        cities: given.cities.as_deref().map(|cities| &cities.0[..]),
        groups: given.groups.as_deref().map(|sketch| &sketch.0),
        holdings: given.holdings.as_deref().map(|sketch| &sketch.0),
        names: given.names.as_deref(),
        economy: given.economy.as_deref(),
        start: given.start.as_ref().map(Opening::start).transpose()?,
        replace_base_game: given.replace_base_game,
        longest_strait: given.longest_strait,
        urban_people: given.urban_people,
        details: given.details.as_deref().unwrap_or(&plain),
        seed: layout.seed,
    };
    layout.with_files(job, |files| (stage.write)(&parts, files))
}

fn write_stage(job: &Job, layout: Layout, name: String, given: GivenParts) -> Result<()> {
    write_files(job, &layout, stage_files(job, &layout, &name, &given)?)
}

fn make_stage(job: &Job, layout: Layout, name: String, given: GivenParts) -> Result<Sketch> {
    stage_files(job, &layout, &name, &given).map(Sketch)
}

fn holdings(
    _: &Job,
    provinces: Ref<Provinces>,
    politics: Ref<Politics>,
    economy: Ref<Economy>,
    details: Option<Ref<Details>>,
) -> Result<Sketch> {
    let (realm, plain) = (Realm::new(&provinces, &politics)?, Details::default());
    sketch::holdings(realm, &economy, details.as_deref().unwrap_or(&plain)).map(Sketch)
}

fn industry(_: &Job, names: Ref<Names>, weights: BTreeMap<String, f64>) -> Result<Vec<f64>> {
    let mut all = vec![1.0; names.countries.len()];
    for (tag, weight) in weights {
        all[countries::country(&names, &tag)?] = weight;
    }
    Ok(all)
}

fn refuse_early(
    _: &Job,
    width: u32,
    height: u32,
    tags: Vec<String>,
    opening: Opening,
) -> Result<()> {
    generate::check_size(width, height)?;
    countries::check_tags(tags.iter().map(String::as_str))?;
    opening.start().map(drop)
}

fn describe(_: &Job, description: Description) -> Result<String> {
    let Description { name, version, supported_version, replace_base_game, replace_paths } =
        description;
    let usual = generate::REPLACED.into_iter().filter(|_| replace_base_game);
    let replaced: Vec<_> = usual.chain(replace_paths.iter().map(String::as_str)).collect();
    Submod { name, version }.standalone_descriptor(&supported_version, &replaced)
}

fn hoi4_files(module: Module) -> Module {
    features::offer(super::places::offer(super::halves::offer(module)))
        .function(
            "hoi4_check(width, height, tags, opening)",
            "Refuses a size, a tag or a date that Hearts of Iron IV cannot load.",
            refuse_early,
        )
        .function("hoi4_industry(names, weights)", "The weights by tag as a list.", industry)
        .function(
            "economy(provinces, politics, seed, tuning, industry)",
            "The economy of a world under the tuning tables.",
            |_: &Job,
             provinces: Ref<Provinces>,
             politics: Ref<Politics>,
             seed: u32,
             tuning: Shaped<Data<EconomyPlan>>,
             industry: Vec<f64>| {
                // Its schema shows every field as optional, because the stdlib merges the defaults in.
                let Plain(tuning) =
                    Plain::from_value(tuning.0).map_err(|error| error.within("tuning"))?;
                economy(&provinces, &politics, seed, &tuning, &industry)
            },
        )
        .function(
            "hoi4_cities(politics)",
            "The cities alone.",
            |_: &Job, politics: Ref<Politics>| Ok(Cities(politics.cities.clone())),
        )
        .function(
            "hoi4_groups(provinces, politics)",
            "What positions depend on.",
            |_: &Job, provinces: Ref<Provinces>, politics: Ref<Politics>| {
                Ok(Sketch(sketch::groups(Realm::new(&provinces, &politics)?)))
            },
        )
        .function(
            "hoi4_holdings(provinces, politics, economy, details)",
            "What supply depends on.",
            holdings,
        )
        .class(Class::<Economy>::new("What each state has, and what each country fields."))
        .class(Class::<Cities>::new("The cities of a world."))
        .class(Class::<Sketch>::new("Bare files with the facts that one stage depends on."))
        .function("hoi4_stages()", "The stages that write the mod, in order.", stages)
        .function("hoi4_write(layout, stage, parts)", "Writes the files of one stage.", write_stage)
        .function("hoi4_make(layout, stage, parts)", "The same files as a value.", make_stage)
        .function("hoi4_descriptor(description)", "The text of descriptor.mod.", describe)
}

fn labels_on_globe(_: &Job, labels: Ref<Labels>, extent: Extent, width: u32) -> Result<Labels> {
    let (frame, globe) = (extent.frame()?, Size::new(width, width / 2)?);
    let find = frame.lookup(globe);
    Ok(Labels::from_fn(globe, |x, y| find(x, y).map_or(0, |point| labels.at(point))))
}

fn heights_on_globe(
    _: &Job,
    heights: Ref<Heights>,
    extent: Extent,
    width: u32,
    outside: f32,
) -> Result<Heights> {
    let (frame, globe) = (extent.frame()?, Size::new(width, width / 2)?);
    let find = frame.lookup(globe);
    Ok(Heights::from_fn(globe, |x, y| find(x, y).map_or(outside, |point| heights.sample(point))))
}

fn image_on_globe(
    _: &Job,
    image: Ref<Image>,
    extent: Extent,
    width: u32,
    outside: Color,
) -> Result<Image> {
    let (frame, globe) = (extent.frame()?, Size::new(width, width / 2)?);
    let (find, size) = (frame.lookup(globe), image.size());
    let color = |(x, y)| image.get(x, y);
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
        "hoi4_follow_ids(renumbering, layout)",
        "Finds the changed IDs in the kept files.",
        |job: &Job, change: Ref<Renumbering>, layout: Layout| {
            layout.follow(job, &ID_PLACES, &change)
        },
    )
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
