//! Adjacencies, canals, and the small files: ambient objects, winds, seasons and elevated lakes.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::eu4::data::{Link, Spot};
use crate::games::eu4::{Kind, Map, Part, codes, stock};
use crate::games::paradox::Date;
use crate::games::paradox::check::{Checked, Picture};
use crate::games::paradox::straits::LONGEST_STRAIT;

/// A season has each of these for the north, the centre and the south.
const SEASON_TINTS: [&str; 2] = ["hsv", "colorbalance"];

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    adjacencies(checker);
    canals(checker)?;
    small_files(checker);
    seasons(checker);
    lakes(checker);
    Ok(())
}

fn is_off_map(map: &Map, [x, y]: Spot) -> bool {
    map.size()
        .is_some_and(|size| x < -1.0 || y < -1.0 || x > size.width.into() || y > size.height.into())
}

fn adjacencies(checker: &mut Checker) {
    let map = checker.map;
    if map.has(Part::Adjacencies) && map.links.is_empty() {
        checker.in_file(
            &map.path(Part::Adjacencies),
            codes::ADJACENCIES_EMPTY.say("there is no adjacency"),
        );
    }
    let mut seen = HashMap::new();
    for link in &map.links {
        let Link { from, to, through, ref kind, .. } = link.value;
        let earlier = seen.insert((from.min(to), from.max(to), through), link.place.line);
        let odd = |cause: String| {
            codes::ADJACENCY_ODD.say(format!("the adjacency from {from} to {to} {cause}"))
        };
        let finding =
            if let Some(id) = [from, to].into_iter().chain(through).find(|&id| map.lacks(id)) {
                codes::ADJACENCY_PROVINCE_UNKNOWN.say(format!("there is no province {id}"))
            } else if !stock::LINK_KINDS.contains(&kind.as_str()) {
                codes::ADJACENCY_TYPE_UNKNOWN
                    .say(format!("there is no type `{kind}`"))
                    .suggest(kind, stock::LINK_KINDS)
            } else if from == to {
                odd("leads nowhere".into())
            } else if let Some(line) = earlier {
                odd(format!("is on line {line} already"))
            } else if let Some(id) = through.filter(|&id| {
                kind == "sea" && map.default_map.is_some() && map.kind(id) == Some(Kind::Land)
            }) {
                odd(format!("is a strait through {id}, which is land"))
            } else if link.start.into_iter().chain(link.stop).any(|spot| is_off_map(map, spot)) {
                odd("is drawn outside the map".into())
            } else if let Some(gap) = far_strait(map, link) {
                codes::STRAIT_NOT_NARROW
                    .say(format!("provinces {from} and {to} are about {gap} pixels apart"))
            } else {
                continue;
            };
        checker.about(link.place, from, finding.involving("province", to));
    }
}

/// The gap between the ends of a strait, if it is too wide to walk across.
fn far_strait(map: &Map, link: &Link) -> Option<u32> {
    let (from, to) = (map.shape_of(link.from)?, map.shape_of(link.to)?);
    let geometry = map.geometry.as_ref()?;
    let mut gap = geometry.gap(from, (to.min, to.max));
    // A stray pixel widens a bounding box. If an end is not even on the strait's sea, measure
    // between the middles instead, less the size of both provinces.
    let is_on_sea = |id| link.through.is_none_or(|sea| map.neighbors(id).any(|next| next == sea));
    if !is_on_sea(link.from) || !is_on_sea(link.to) {
        let across = from.anchor.0.abs_diff(to.anchor.0);
        let across = across.min(geometry.size().width - across);
        let sizes = (from.pixels.isqrt() + to.pixels.isqrt()) as u32;
        let between = across.max(from.anchor.1.abs_diff(to.anchor.1)).saturating_sub(sizes);
        // The middle of a chain of islands can be some way from its strait.
        if between > geometry.size().width / 8 {
            gap = gap.max(between);
        }
    }
    let is_walked = link.kind == "sea" && map.kind(link.from) == Some(Kind::Land);
    (is_walked && gap > LONGEST_STRAIT).then_some(gap)
}

fn canals(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    for canal in &map.settings.canals {
        let name = &canal.name;
        let is_drawn =
            map.ambient.iter().flat_map(|model| &model.objects).any(|object| object.name == *name);
        if map.has(Part::Ambient) && !is_drawn {
            checker.at(
                canal.place,
                codes::CANAL_OBJECT_MISSING
                    .say(format!("no ambient object is named `{name}`"))
                    .about("canal", name),
            );
        }
        let path = &stock::canal_tile(name);
        let is_inherited =
            stock::CANALS.contains(&name.as_str()) && !checker.layers.replaces("map");
        if !matches!(checker.layers.find(path), Ok(Some(_))) && !is_inherited {
            checker.at(
                canal.place,
                codes::CANAL_TILE_INVALID.say(format!("there is no `{path}`")).about("canal", name),
            );
            continue;
        }
        let rules = [codes::BITMAP_UNREADABLE, codes::BITMAP_DEPTH, codes::PICTURE_SIZE];
        let Some(tile) = checker.open(&Picture { path, bits: 8, divisor: None, rules })? else {
            continue;
        };
        let far = [
            f64::from(canal.x) + f64::from(tile.size().width),
            f64::from(canal.y) + f64::from(tile.size().height),
        ];
        if is_off_map(map, far) {
            checker.at(
                canal.place,
                codes::CANAL_TILE_INVALID
                    .say(format!("the {} tile of `{name}` reaches outside the map", tile.size()))
                    .about("canal", name),
            );
        }
    }
    Ok(())
}

fn small_files(checker: &mut Checker) {
    let map = checker.map;
    if map.has(Part::Ambient) && !map.ambient.iter().any(|model| model.model.contains("frame")) {
        checker.in_file(
            &map.path(Part::Ambient),
            codes::FRAME_MISSING.say("no object draws the frame"),
        );
    }
    if !map.provinces.is_empty() && map.default_map.is_some() {
        let dry = map.winds.iter().filter(|wind| map.kind(wind.id) != Some(Kind::Sea));
        checker.summary(
            codes::WIND_NOT_AT_SEA,
            "a trade wind is in a province that is not sea",
            "province",
            dry.map(|wind| (wind.place, wind.id)),
        );
    }
    let mut windy = HashSet::new();
    let again = map.winds.iter().filter(|wind| !windy.insert(wind.id));
    let again = again.map(|wind| (wind.place, wind.id));
    checker.summary(codes::MEMBER_DUPLICATE, "provinces with a second wind", "province", again);
}

fn seasons(checker: &mut Checker) {
    let map = checker.map;
    for season in map.seasons.iter().filter(|season| stock::SEASONS.contains(&season.name.as_str()))
    {
        let keys = SEASON_TINTS
            .map(|tint| ["north", "center", "south"].map(|band| format!("{tint}_{band}")));
        let lacks =
            |key: &&String| !season.colors.keys().any(|given| given.eq_ignore_ascii_case(key));
        if let Some(key) = keys.iter().flatten().find(lacks) {
            let message = format!("`{}` has no `{key}`", season.name);
            checker
                .at(season.place, codes::SEASON_INVALID.say(message).about("season", &season.name));
        }
    }
    for name in stock::SEASONS.into_iter().filter(|_| map.has(Part::Seasons)) {
        if map.seasons.iter().all(|season| season.name != name) {
            checker.in_file(
                &map.path(Part::Seasons),
                codes::SEASON_INVALID.say(format!("there is no `{name}`")).about("season", name),
            );
        }
    }
    for season in &map.seasons {
        if let Some(date) = [&season.start_date, &season.end_date]
            .into_iter()
            .find(|date| Date::parse(date).is_none())
        {
            checker.at(
                season.place,
                codes::SEASON_INVALID
                    .say(format!("`{date}` in `{}` is no date", season.name))
                    .about("season", &season.name),
            );
        }
    }
}

fn lakes(checker: &mut Checker) {
    let map = checker.map;
    for lake in &map.lakes {
        let finding = match lake.winding() {
            None => {
                codes::LAKE_STRIP_INVALID.say(format!("the strip has {} points", lake.strip.len()))
            }
            _ if lake.strip.iter().all(|&spot| is_off_map(map, spot)) => {
                codes::LAKE_STRIP_INVALID.say("the strip lies outside the map")
            }
            Some(winding) if winding > 0.0 => {
                codes::LAKE_WINDING.say("the strip begins anticlockwise")
            }
            Some(_) => continue,
        };
        // A lake has no name, so its first point stands for one.
        let pixel = lake.strip.first().and_then(|&spot| map.pixel_of(spot));
        let start = pixel.map(|(x, y)| format!("{x},{y}")).unwrap_or_default();
        checker.at_both(lake.place, pixel, finding.about("lake", start));
    }
}
