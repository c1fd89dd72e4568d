//! The province bitmap, its definitions, straits, and the files of `map/` that every map needs.

use std::collections::HashSet;

use super::passages;
use super::places::Details;
use super::{Files, Realm, file};
use crate::diagnostic::Result;
use crate::games::paradox::edit::bitmap::free_color;
use crate::games::paradox::geometry::Geometry;
use crate::games::paradox::straits::crossings;
use crate::parallel;
use crate::raster::{Color, Size};
use crate::world::{Biome, Cover, Landform, Politics, Province, Provinces};

/// A province is urban if it has a capital, or by default a city of this many people.
const URBAN_PEOPLE: f64 = 1_500_000.0;
const LAND_TERRAINS: [&str; 8] =
    ["plains", "forest", "hills", "mountain", "urban", "jungle", "marsh", "desert"];
const DEFAULT_MAP: &str = r#"definitions = "definition.csv"
provinces = "provinces.bmp"
positions = "positions.txt"
terrain = "terrain.bmp"
rivers = "rivers.bmp"
heightmap = "heightmap.bmp"
tree_definition = "trees.bmp"
continent = "continent.txt"
adjacency_rules = "adjacency_rules.txt"
adjacencies = "adjacencies.csv"
ambient_object = "ambient_object.txt"
seasons = "seasons.txt"
tree = { 3 4 7 10 }
"#;

/// The colour of each ID, from 0. Water is dark and blue, so that the picture reads as a map.
fn colors(provinces: &Provinces) -> Vec<[u8; 3]> {
    // The oldest province chooses first, and retired ones keep their turns, so that no edit changes
    // the colour of another province.
    let mut turns =
        Vec::from_iter(provinces.retired.iter().map(|&(serial, cover)| (serial, cover, None)));
    turns
        .extend(provinces.iter().map(|(id, province)| (province.serial, province.cover, Some(id))));
    turns.sort_unstable();
    let (mut used, mut colors) = (HashSet::new(), vec![[0; 3]; provinces.list.len() + 1]);
    for (serial, cover, id) in turns {
        let mut tries = (0..).map(|nth: u32| {
            let [red, green, blue] = free_color(serial.wrapping_add(nth << 16), &HashSet::new());
            match cover {
                Cover::Land => [red / 2 + 112, green / 2 + 112, blue / 3 * 2],
                Cover::Sea | Cover::Lake => [red / 4, green / 3, blue / 2 + 80],
            }
        });
        let color = tries.find(|&color| used.insert(color)).unwrap_or_default();
        if let Some(id) = id {
            colors[id as usize] = color;
        }
    }
    colors
}

/// The rows of the straits that are up to `longest` pixels long, and of those that a table adds.
fn straits(provinces: &Provinces, longest: u32, details: &Details) -> String {
    let geometry = Geometry::of_labels(provinces.ids.clone(), provinces.list.len());
    let is = |cover| move |at: usize| provinces.list[at].cover == cover;
    let mut text = String::new();
    let mut add = |[from, to, through]: [u32; 3], shores: [(u32, u32); 2]| {
        let [start, stop] = shores.map(|(x, y)| format!("{x};{}", geometry.size().height - 1 - y));
        text += &format!("{from};{to};sea;{through};{start};{stop};;Strait\n");
    };
    for way in crossings(&geometry, is(Cover::Land), is(Cover::Sea)) {
        let ids @ [from, to, _] = [way.from, way.to, way.through].map(|at| at as u32 + 1);
        let is_open = !details.closed.contains(&from) && !details.closed.contains(&to);
        if way.square <= u64::from(longest).pow(2) && is_open && details.straits.allows(from, to) {
            add(ids, [way.start, way.stop]);
        }
    }
    for way in &details.straits.added {
        add([way.from, way.to, way.through], [way.start, way.stop]);
    }
    text
}

/// The rows that close the borders of the provinces that are impassable without their state.
pub(crate) fn walls(provinces: &Provinces, details: &Details) -> String {
    let mut text = String::new();
    for &id in &details.walled {
        for &other in &provinces.get(id).neighbors {
            let is_listed = other < id && details.walled.contains(&other);
            if provinces.get(other).cover == Cover::Land && !is_listed {
                text += &format!("{id};{other};impassable;-1;-1;-1;-1;-1;;Impassable\n");
            }
        }
    }
    text
}

/// `adjacencies.csv` with these rows.
pub(crate) fn adjacencies(rows: &str) -> String {
    format!(
        "From;To;Type;Through;start_x;start_y;stop_x;stop_y;adjacency_rule_name;Comment\n\
         {rows}-1;-1;;-1;-1;-1;-1;-1;-1\n"
    )
}

/// The game's frame, above and below the map.
fn frame(Size { width, height }: Size) -> String {
    let (middle, top) = (i64::from(width / 2), i64::from(height));
    let parts = [
        ("frame_border_entity", 100, 0, top + 142),
        ("frame_border_bottom_entity", 100, 0, -140),
        ("frame_border_logo_entity", 300, middle, top + 82),
    ];
    let part = |(entity, scale, x, z)| {
        format!(
            "type = {{\n\ttype = \"{entity}\"\n\tuse_animation = no\n\tscale = {scale}\n\
             \talways_visible = yes\n\tobject = {{\n\t\tname = \"{entity}\"\n\
             \t\tposition = {{ {x} 0 {z} }}\n\t\trotation = {{ 0 0 0 }}\n\t}}\n}}\n"
        )
    };
    parts.map(part).concat()
}

/// Writes the files that depend only on the shapes. Straits are up to `longest_strait` pixels long.
pub(crate) fn shapes(
    provinces: &Provinces,
    longest_strait: u32,
    details: &Details,
) -> Result<Files> {
    let colors: Vec<_> = colors(provinces).iter().copied().map(Color::from).collect();
    let (bitmap, adjacencies) = parallel::join(
        || provinces.ids.to_bmp(&colors),
        || {
            let rows = straits(provinces, longest_strait, details) + &walls(provinces, details);
            adjacencies(&(rows + &passages::rows(&details.straits.passages)))
        },
    );
    Ok(vec![
        file("map/provinces.bmp", bitmap),
        file("map/adjacencies.csv", adjacencies),
        file("map/default.map", DEFAULT_MAP),
        file("map/ambient_object.txt", frame(provinces.ids.size())),
        // Even blank files hide the game's, which refer to the stock provinces.
        file("map/adjacency_rules.txt", passages::rules(&details.straits.passages)),
        file("map/positions.txt", ""),
    ])
}

impl Realm<'_> {
    /// Whether the game treats a province as coastal. The game joins the east and west edges of
    /// every map.
    fn is_coastal(self, id: u32) -> bool {
        let (ids, province) = (&self.provinces.ids, self.provinces.get(id));
        let last = ids.size().width - 1;
        let is_shore = |other: u32| {
            let covers = (province.cover, self.provinces.get(other).cover);
            matches!(covers, (Cover::Land, Cover::Sea) | (Cover::Sea, Cover::Land))
        };
        let is_near_seam = province.center.0.min(last - province.center.0) <= last / 8 + 1;
        province.coastal
            || is_near_seam
                && (0..ids.size().height).any(|y| {
                    let row = ids.row(y);
                    let (left, right) = (row[0].label, row[row.len() - 1].label);
                    left == id && is_shore(right) || right == id && is_shore(left)
                })
    }
}

fn category(province: &Province, is_urban: bool) -> &'static str {
    match (province.cover, province.landform, province.biome) {
        (Cover::Sea, ..) => "ocean",
        (Cover::Lake, ..) => "lakes",
        _ if is_urban => "urban",
        (_, Landform::Mountains, _) => "mountain",
        (_, Landform::Hills, _) => "hills",
        (.., Biome::Taiga | Biome::Forest | Biome::Woodland) => "forest",
        (.., Biome::Jungle) => "jungle",
        (.., Biome::Marsh) => "marsh",
        (.., Biome::Desert) => "desert",
        _ => "plains",
    }
}

/// `definition.csv`.
pub(crate) fn definitions(realm: Realm, urban_people: Option<f64>, details: &Details) -> Files {
    let (colors, Politics { states, cities, countries, .. }) =
        (colors(realm.provinces), realm.politics);
    let least = urban_people.unwrap_or(URBAN_PEOPLE);
    let large = cities.iter().filter(|city| city.population >= least);
    let capitals = countries.iter().map(|country| realm.seat(&states[country.capital]));
    let urban: HashSet<_> = large.chain(capitals).map(|city| city.province as usize).collect();
    let mut continents = vec![0; colors.len()];
    for state in states {
        state.provinces.iter().for_each(|&id| continents[id as usize] = state.continent + 1);
    }
    let mut text = "0;0;0;0;land;false;unknown;0\r\n".to_owned();
    for (id, province) in (1..).zip(&realm.provinces.list) {
        let kind = match province.cover {
            Cover::Land => "land",
            Cover::Sea => "sea",
            Cover::Lake => "lake",
        };
        let [red, green, blue]: [u8; 3] = colors[id];
        let terrain = match details.terrains.get(&(id as u32)) {
            Some(word) if LAND_TERRAINS.contains(&word.as_str()) => word.as_str(),
            given => category(province, given.is_none() && urban.contains(&id)),
        };
        let (coastal, continent) = (realm.is_coastal(id as u32), continents[id]);
        text += &format!("{id};{red};{green};{blue};{kind};{coastal};{terrain};{continent}\r\n");
    }
    vec![file("map/definition.csv", text)]
}
