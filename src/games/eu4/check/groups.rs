//! Membership at each level, names, climates and terrain categories.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::hash::Hash;

use super::Checker;
use super::first_day::new_world;
use crate::diagnostic::{Key, Result, Severity};
use crate::games::eu4::data::{Climate, Definition, Group, Records};
use crate::games::eu4::model::Standing;
use crate::games::eu4::read::first_listing;
use crate::games::eu4::{Kind, Level, Part, codes, stock};
use crate::games::paradox::check::Checked;
use crate::games::paradox::localisation::ENGLISH;
use crate::games::paradox::{Place, Written};

const TERRAIN_TYPES: [&str; 8] =
    ["pti", "plains", "forest", "hills", "mountains", "jungle", "marsh", "desert"];
/// The Random New World takes about 1000 IDs; the game sets 976 aside.
const FEWEST_RESERVED: usize = 900;

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    repeats(checker, Level::Area, "province", map.areas.iter());
    repeats(
        checker,
        Level::Continent,
        "province",
        map.continents.iter().filter(|group| group.name != stock::ISLAND_CHECK),
    );
    repeats(checker, Level::Region, "area", map.regions.iter());
    repeats(checker, Level::Superregion, "region", map.superregions.iter());
    // Province groups may overlap, and only their names must differ.
    same_names(checker, Level::ProvinceGroup.name(), map.groups(Level::ProvinceGroup));
    let terrains = map.terrain.categories.iter();
    same_names(
        checker,
        "terrain",
        terrains.map(|category| (category.name.as_str(), category.place)),
    );
    for family in [stock::CLIMATES, stock::WINTERS, stock::MONSOONS] {
        rivals(checker, family);
    }
    unknown_names(checker, &map.regions, Level::Region, Level::Area);
    unknown_names(checker, &map.superregions, Level::Superregion, Level::Region);
    unknown_provinces(checker);
    provinces(checker);
    upper_levels(checker);
    random_world(checker);
    terrain(checker);
    names(checker)
}

fn same_names<'a>(
    checker: &mut Checker,
    kind: &'static str,
    named: impl IntoIterator<Item = (&'a str, Place)>,
) {
    let mut lines = HashMap::new();
    for (name, place) in named {
        if let Some(line) = lines.insert(name, place.line) {
            let message = format!("`{name}` is defined on line {line} already");
            checker.at(place, codes::GROUP_DUPLICATE.say(message).about(kind, name));
        }
    }
}

/// Reports duplicate names and members among groups that must not overlap.
fn repeats<'a, T: Clone + Default + Display + Eq + Hash + Into<Key> + 'a>(
    checker: &mut Checker,
    level: Level,
    what: &'static str,
    groups: impl Iterator<Item = &'a Written<Group<T>>>,
) {
    let (groups, mut members) = (Vec::from_iter(groups), HashMap::new());
    same_names(
        checker,
        level.name(),
        groups.iter().map(|group| (group.name.as_str(), group.place)),
    );
    for group in groups {
        for member in &group.members {
            if let Some((name, line)) =
                members.insert(&member.value, (&group.name, member.place.line))
            {
                let message =
                    format!("{what} {} is in `{name}` already, on line {line}", member.value);
                checker.at(
                    member.place,
                    codes::MEMBER_DUPLICATE.say(message).about(what, member.value.clone()),
                );
            }
        }
    }
}

/// Reports the provinces that have two climates of one family. The stock map has some too.
fn rivals(checker: &mut Checker, family: [&str; 3]) {
    let (map, mut zones) = (checker.map, HashMap::new());
    let listed =
        family.into_iter().flat_map(|name| map.climate.zone(name).map(move |id| (name, id)));
    let twice = listed.filter(|&(name, id)| *zones.entry(id.value).or_insert(name) != name);
    let what = format!("provinces in two of {}", family.join(", "));
    checker.summary(
        codes::MEMBER_DUPLICATE,
        &what,
        "province",
        twice.map(|(_, id)| (id.place, id.value)),
    );
}

fn unknown_names(
    checker: &mut Checker,
    groups: &Records<Group<String>>,
    above: Level,
    level: Level,
) {
    let names = checker.map.group_names(level);
    let known: HashSet<_> = names.iter().copied().collect();
    for group in groups.iter().filter(|_| checker.map.has(level.part())) {
        for member in group.members.iter().filter(|member| !known.contains(member.as_str())) {
            let message = format!(
                "`{}` lists `{}`, but there is no such {}",
                group.name,
                member.value,
                level.name()
            );
            checker.at(
                member.place,
                codes::MEMBER_UNKNOWN
                    .say(message)
                    .about(above.name(), &group.name)
                    .involving(level.name(), &member.value)
                    .suggest(member, names.iter().copied()),
            );
        }
    }
}

fn unknown_provinces(checker: &mut Checker) {
    let (map, settings) = (checker.map, &checker.map.settings);
    let groups = [&map.areas, &map.continents, &map.province_groups, &map.climate.zones]
        .into_iter()
        .flatten();
    let lists = (groups.map(|group| (group.name.as_str(), &group.members)))
        .chain(
            map.terrain
                .categories
                .iter()
                .map(|category| (category.name.as_str(), &category.overrides)),
        )
        .chain([
            ("sea_starts", &settings.sea_starts),
            ("lakes", &settings.lakes),
            ("force_coastal", &settings.force_coastal),
        ]);
    for (name, ids) in lists {
        let unknown = ids.iter().filter(|id| map.lacks(id.value)).map(|id| (id.place, id.value));
        checker.summary(
            codes::PROVINCE_UNKNOWN,
            &format!("undefined IDs in `{name}`"),
            "province",
            unknown,
        );
    }
    let known =
        [&stock::CLIMATES[..], &stock::WINTERS, &stock::MONSOONS, &[Climate::IMPASSABLE]].concat();
    for zone in map.climate.zones.iter().filter(|zone| !known.contains(&zone.name.as_str())) {
        let finding = codes::CLIMATE_UNKNOWN
            .say(format!("there is no climate `{}`", zone.name))
            .about("climate", &zone.name);
        checker.at(zone.place, finding.suggest(&zone.name, known.iter().copied()));
    }
}

fn provinces(checker: &mut Checker) {
    let map = checker.map;
    let has_continents = !first_listing(&map.continents).is_empty();
    if map.has(Part::Continents) && !has_continents {
        checker.in_file(
            &map.path(Part::Continents),
            codes::CONTINENTS_EMPTY.say("no continent has a province"),
        );
    }
    // Seas are known from default.map, and wasteland from the climates.
    if map.default_map.is_none() {
        return;
    }
    // If several rows share a painted colour, the game may use any of them.
    let painted: HashSet<_> = map.in_play().map(|row| row.0.color).collect();
    let is_rival = |row: &(&Written<Definition>, &Standing)| {
        map.geometry.is_some()
            && !row.1.is_reserved
            && map.shape_of(row.0.id).is_none()
            && painted.contains(&row.0.color)
    };
    for (province, standing) in
        map.in_play().chain(map.provinces.iter().zip(&map.standings).filter(is_rival))
    {
        let (id, kind) = (province.id, standing.kind);
        let is_known = kind == Kind::Sea || map.has(Part::Climate);
        if map.has(Part::Areas) && is_known && kind.is_passable() && standing.area.is_none() {
            let is_sure = kind == Kind::Land && map.shape_of(id).is_some();
            let severity = if is_sure { Severity::Error } else { Severity::Warning };
            checker.about(
                province.place,
                id,
                codes::AREA_MISSING
                    .say_as(severity, format!("{} province {id} is in no area", kind.name())),
            );
        }
        if has_continents && !kind.is_water() && standing.continent.is_none() {
            checker.about(
                province.place,
                id,
                codes::CONTINENT_MISSING
                    .say(format!("{} province {id} is on no continent", kind.name())),
            );
        }
    }
}

fn upper_levels(checker: &mut Checker) {
    let map = checker.map;
    let (regions, superregions) = (first_listing(&map.regions), first_listing(&map.superregions));
    let mut contents = vec![(false, false); map.regions.len()];
    for area in map.areas.iter().filter(|area| !area.members.is_empty()) {
        let of_kind = |kind| area.members.iter().find(|id| map.kind(id.value) == Some(kind));
        let (land, sea) = (of_kind(Kind::Land), of_kind(Kind::Sea));
        if let (Some(land), Some(sea)) = (land, sea) {
            let message = format!(
                "`{}` has land, such as {}, and sea, such as {}",
                area.name, land.value, sea.value
            );
            checker.at(area.place, codes::AREA_MIXED.say(message).about("area", &area.name));
        }
        if let Some(&region) = regions.get(&area.name) {
            contents[region].0 |= land.is_some();
            contents[region].1 |= sea.is_some();
        } else if map.has(Part::Regions) {
            checker.at(
                area.place,
                codes::REGION_MISSING
                    .say(format!("`{}` is in no region", area.name))
                    .about("area", &area.name),
            );
        }
    }
    let mut seas = Vec::new();
    for (region, (has_land, has_sea)) in map.regions.iter().zip(contents) {
        let is_listed = superregions.contains_key(&region.name);
        if has_land && !is_listed && map.has(Part::Superregions) && map.default_map.is_some() {
            checker.at(
                region.place,
                codes::SUPERREGION_MISSING
                    .say(format!("`{}` is in no superregion", region.name))
                    .about("region", &region.name),
            );
        } else if has_sea && !has_land && is_listed {
            seas.push((region.place, &region.name));
        }
    }
    checker.summary(
        codes::SEA_REGION_IN_SUPERREGION,
        "sea regions in superregions",
        "region",
        seas,
    );
}

fn random_world(checker: &mut Checker) {
    let map = checker.map;
    let reserved = map.settings.only_used_for_random.len();
    // A mod that reserves no IDs has no Random New World, so it does not need these groups.
    let severity = if reserved == 0 { Severity::Info } else { Severity::Warning };
    let rule = codes::RANDOM_WORLD_INCOMPLETE;
    let placeholders = [
        (Level::Region, stock::RANDOM_REGION),
        (Level::Superregion, stock::RANDOM_SUPERREGION),
        (Level::Continent, stock::RANDOM_CONTINENT),
    ];
    for (level, name) in placeholders.into_iter().filter(|wanted| map.has(wanted.0.part())) {
        let message = match map.group_names(level).iter().position(|&known| known == name) {
            None => format!("there is no `{name}`"),
            Some(1..) if level == Level::Region => format!("`{name}` is not the first region"),
            Some(_) => continue,
        };
        checker.in_file(
            &map.path(level.part()),
            rule.say_as(severity, message).about(level.name(), name),
        );
    }
    if (1..FEWEST_RESERVED).contains(&reserved) {
        checker.at(
            map.settings.only_used_for_random[0].place,
            rule.say(format!("only {reserved} IDs are set aside")),
        );
    }
}

fn terrain(checker: &mut Checker) {
    let terrain = &checker.map.terrain;
    for paint in terrain
        .ground
        .iter()
        .chain(&terrain.trees)
        .filter(|paint| terrain.category_of(paint).is_none())
    {
        let finding = codes::TERRAIN_UNKNOWN
            .say(format!("`{}` stands for `{}`, which is not defined", paint.name, paint.terrain))
            .about("terrain entry", &paint.name);
        checker.at(
            paint.place,
            finding.suggest(
                &paint.terrain,
                terrain.categories.iter().map(|known| known.name.as_str()),
            ),
        );
    }
    for category in &terrain.categories {
        if let Some(kind) =
            category.properties.get("type").filter(|kind| !TERRAIN_TYPES.contains(&kind.as_str()))
        {
            let finding = codes::TERRAIN_TYPE_UNKNOWN
                .say(format!("`{}` has the type `{kind}`", category.name))
                .about("terrain", &category.name);
            checker.at(category.place, finding.suggest(kind, TERRAIN_TYPES));
        }
    }
    let (mut seen, mut named) = (HashSet::new(), HashSet::new());
    let listed = terrain.categories.iter().flat_map(|category| &category.overrides);
    let again = listed.filter(|id| !seen.insert(id.value) && named.insert(id.value));
    checker.summary(
        codes::TERRAIN_OVERRIDE_DUPLICATE,
        "provinces with several overrides",
        "province",
        again.map(|id| (id.place, id.value)),
    );
}

/// The game supplies the names of its own groups. Without its files, only a new world is checked.
fn names(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    let has_game_names = checker.layers.has_game(&[])?
        && map.documents.iter().any(|file| file.layer > 0 && file.path.ends_with(".yml"));
    if !has_game_names && new_world(map, checker.layers).is_none() {
        return Ok(());
    }
    for level in [Level::Area, Level::Region] {
        let used: HashSet<_> =
            map.in_play().filter_map(|row| map.group_of(level, row.0.id)).collect();
        let mut groups = map.groups(level);
        groups.retain(|group| used.contains(group.0));
        let all = groups.len();
        groups.retain(|group| map.names.all(group.0).iter().all(|text| text.language != ENGLISH));
        for &(name, place) in &groups {
            let message = format!("the {} `{name}` has no English name", level.name());
            let finding = codes::NAME_MISSING.say(message).about(level.name(), name);
            let is_file_lost = groups.len() * 2 > all;
            checker
                .at(place, if is_file_lost { finding.because("names", "groups") } else { finding });
        }
    }
    Ok(())
}
