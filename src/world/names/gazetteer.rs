//! Names from a list of real towns, so that no place needs a made-up name or a number.
//!
//! A province takes the name of its first town. One with no town is described by a town nearby, as
//! in "North Kidal Desert" or "Busan Coast".

use std::collections::{BTreeMap, BTreeSet};

use super::{by_compass, district, side_of, text, with_side};
use crate::world::land::EDGE;
use crate::world::politics::graph::Graph;
use crate::world::{Biome, Cover, Frame, Landform, NamePlan, Politics, Province, Provinces};

/// Towns are looked for among this many provinces, before the district's name is tried.
const NEARBY: usize = 40;
/// A town is nearby if the square of its distance is under this many times a province's area.
const NEARBY_AREAS: f64 = 40.0;
/// One in this many cities counts as large.
const LARGE_ONE_IN: usize = 4;
/// At most this many places share a name with a compass direction.
const MOST_SHARERS: usize = 4;
const ISLANDS: [&str; 3] = ["# Island", "# Isle", "# Islet"];
const COASTS: [&str; 3] = ["# Coast", "# Approaches", "# Waters"];
const DEEPS: [&str; 4] = ["#", "# Basin", "# Deep", "# Reach"];
const OFFSHORE: [&str; 3] = ["# Waters", "# Basin", "# Reach"];

/// The name of each province's given city, or else of its first town whose name is free.
pub(super) fn towns(
    provinces: &Provinces,
    politics: &Politics,
    plan: &NamePlan,
) -> Vec<Option<String>> {
    let (mut names, mut taken) = (vec![None; provinces.list.len()], BTreeSet::new());
    for city in &politics.cities {
        let name = text(&plan.cities, city.given);
        taken.extend(name.as_deref().map(str::to_lowercase));
        names[city.province as usize - 1] = name;
    }
    for (name, at) in plan.towns.iter().filter(|town| Frame::shows(town.1)) {
        let node = provinces.ids.at(*at) as usize - 1;
        let is_free = provinces.list[node].cover == Cover::Land && names[node].is_none();
        if is_free && taken.insert(name.to_lowercase()) {
            names[node] = Some(name.clone());
        }
    }
    names
}

/// The ways to describe land like this. `#` stands for a town or a district.
fn landscapes(province: &Province) -> &'static [&'static str] {
    match (province.landform, province.biome) {
        (_, Biome::Ice) => &["# Icefield", "# Glacier", "# Ice Cap"],
        (Landform::Mountains, _) => &["# Mountains", "# Range", "# Heights"],
        (_, Biome::Desert) => &["# Desert", "# Wastes", "# Barrens"],
        (Landform::Hills, _) => &["# Hills", "# Uplands", "# Highlands"],
        (_, Biome::Tundra) => &["# Tundra", "# Barrens", "# Wilds"],
        (_, Biome::Taiga | Biome::Forest | Biome::Jungle) => &["# Forest", "# Woods", "# Wilds"],
        (_, Biome::Marsh) => &["# Marshes", "# Wetlands", "# Lowlands"],
        _ => &["# Plain", "# Country", "# Flats"],
    }
}

struct Namer<'a> {
    frame: &'a Frame,
    graph: &'a Graph,
    provinces: &'a Provinces,
    plan: &'a NamePlan,
    towns: &'a [Option<String>],
    /// The names in use, in lower case.
    taken: BTreeSet<String>,
}

impl Namer<'_> {
    /// The first free name that describes `node` by a place whose middle is `center`.
    fn after(
        &mut self,
        node: usize,
        styles: &[&str],
        name: &str,
        center: (f64, f64),
    ) -> Option<String> {
        let side = side_of(self.graph, center, self.graph.centers[node], 1);
        let name = name.split(" (").next().unwrap_or(name);
        for style in styles {
            let plain = style.replace('#', name);
            for offer in [plain.clone(), with_side(&plain, side)] {
                if self.taken.insert(offer.to_lowercase()) {
                    return Some(offer);
                }
            }
        }
        None
    }

    /// The same by the nearest town that `admits` accepts, among the `most` nearest provinces.
    fn after_a_town(
        &mut self,
        node: usize,
        styles: &[&str],
        most: usize,
        admits: &dyn Fn(&Province) -> bool,
    ) -> Option<String> {
        let (graph, towns) = (self.graph, self.towns);
        let (mut queue, mut seen, mut next) = (vec![node], BTreeSet::from([node]), 0);
        while next < queue.len().min(most) {
            let other = queue[next];
            if let Some(town) =
                towns[other].as_ref().filter(|_| admits(&self.provinces.list[other]))
                && let Some(name) = self.after(node, styles, town, graph.centers[other])
            {
                return Some(name);
            }
            queue.extend(graph.neighbors[other].iter().filter(|&&beyond| seen.insert(beyond)));
            next += 1;
        }
        None
    }

    fn land(&mut self, node: usize) -> Option<String> {
        let province = &self.provinces.list[node];
        let is_water = |&id: &u32| self.provinces.get(id).cover != Cover::Land;
        let is_island = province.neighbors.iter().all(is_water);
        let styles: &[&str] = if is_island { &ISLANDS } else { landscapes(province) };
        let is_home = |other: &Province| other.given_country == province.given_country;
        // A few steps over large sea provinces lead to another shore.
        let is_near = |other: &Province| {
            let across = f64::from(other.center.0.abs_diff(province.center.0));
            let down = f64::from(other.center.1.abs_diff(province.center.1));
            let most = NEARBY_AREAS * f64::from(other.pixels.max(province.pixels));
            is_home(other) && (is_island || across * across + down * down < most)
        };
        self.after_a_town(node, styles, NEARBY, &is_near)
            .or_else(|| {
                let name = district(self.provinces, self.plan, &[node as u32 + 1])?;
                let mut members = Vec::new();
                for (at, other) in self.provinces.list.iter().enumerate() {
                    members.extend((other.given_district == province.given_district).then_some(at));
                }
                self.after(node, &[&["#"], styles].concat(), &name, self.graph.middle(&members))
            })
            .or_else(|| self.after_a_town(node, styles, usize::MAX, &is_home))
            .or_else(|| self.after_a_town(node, styles, usize::MAX, &|_| true))
    }

    /// `water` is the name of its sea or lake, with the middle of that.
    fn water(&mut self, node: usize, water: Option<(&str, (f64, f64))>) -> Option<String> {
        let province = &self.provinces.list[node];
        let (x, width) = (province.center.0, self.frame.size.width);
        let is_edge = !self.frame.surface().wraps() && (x < EDGE || x >= width - EDGE);
        let (styles, otherwise): (&[&str], &[&str]) = match province.cover {
            Cover::Lake if is_edge => (&[], &["# Frontier", "# Edge"]),
            Cover::Lake => (&DEEPS, &["Lake #"]),
            _ => (&DEEPS, &OFFSHORE),
        };
        let shores = if province.coastal { province.neighbors.len() + 1 } else { 0 };
        self.after_a_town(node, &COASTS, shores, &|_| true)
            .or_else(|| water.and_then(|(name, center)| self.after(node, styles, name, center)))
            .or_else(|| self.after_a_town(node, otherwise, usize::MAX, &|_| true))
    }
}

/// A different name for each province. `waters` has the name of the sea or lake that each is in.
pub(super) fn provinces(
    frame: &Frame,
    graph: &Graph,
    (provinces, politics): (&Provinces, &Politics),
    plan: &NamePlan,
    waters: &[Option<String>],
) -> Vec<Option<String>> {
    let towns = towns(provinces, politics, plan);
    let taken = towns.iter().flatten().map(|name| name.to_lowercase()).collect();
    let (mut names, mut namer) =
        (towns.clone(), Namer { frame, graph, provinces, plan, towns: &towns, taken });
    let mut members = BTreeMap::<&str, Vec<usize>>::new();
    for (node, water) in waters.iter().enumerate() {
        if let Some(water) = water {
            members.entry(water).or_default().push(node);
        }
    }
    let mut middles = BTreeMap::new();
    for (&water, nodes) in &members {
        middles.insert(water, graph.middle(nodes));
        if namer.taken.insert(water.to_lowercase()) {
            names[graph.heart(nodes)] = Some(water.to_owned());
        }
    }
    for (node, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_none()) {
        *name = match provinces.list[node].cover {
            Cover::Land => namer.land(node),
            _ => namer.water(node, waters[node].as_deref().map(|water| (water, middles[water]))),
        };
    }
    names
}

/// The name that each state wants: that of the district that most of it is in. It is that of its chief
/// city if the city is large and lies in another district, so Paris is not in "Seine-et-Marne", or
/// if many states share the district.
pub(super) fn states(
    provinces: &Provinces,
    politics: &Politics,
    plan: &NamePlan,
) -> Vec<Option<String>> {
    let (mut wanted, mut chiefs) = (Vec::new(), Vec::new());
    let mut sharers = BTreeMap::<Option<String>, usize>::new();
    for state in &politics.states {
        let name = district(provinces, plan, &state.provinces);
        *sharers.entry(name.clone()).or_default() += 1;
        wanted.push(name);
        chiefs.push(text(&plan.cities, politics.cities[state.capital].given));
    }
    let mut cities = BTreeSet::new();
    for (number, state) in politics.states.iter().enumerate() {
        let (count, city) = (sharers[&wanted[number]], &politics.cities[state.capital]);
        let is_capital = politics.countries.iter().any(|country| country.capital == number);
        // The cities are in order of size.
        let is_large = is_capital || state.capital < politics.cities.len() / LARGE_ONE_IN;
        let is_poor = district(provinces, plan, &[city.province]) != wanted[number]
            || count > if is_capital { 1 } else { 2 };
        // "North Kiev" would read as a part of the city.
        let is_namesake = count > 1 && chiefs[number] == wanted[number];
        if chiefs[number].is_some() && (is_namesake || (is_large && is_poor)) {
            wanted[number].clone_from(&chiefs[number]);
            cities.insert(chiefs[number].clone());
        }
    }
    for (name, chief) in wanted.iter_mut().zip(chiefs) {
        if cities.contains(&*name) {
            *name = chief;
        }
    }
    wanted
}

/// A different name for each group of provinces. It is the `wanted` one, with a compass direction
/// if a few groups want it. Otherwise it is the first free name of the group's provinces.
pub(super) fn groups(
    graph: &Graph,
    mut wanted: Vec<Option<String>>,
    members: &[Vec<usize>],
    of_provinces: &[String],
) -> Vec<Option<String>> {
    let mut sharers = BTreeMap::<String, usize>::new();
    wanted.iter().flatten().for_each(|name| *sharers.entry(name.clone()).or_default() += 1);
    let is_crowded = |name: &String| sharers[name] > MOST_SHARERS;
    wanted.iter_mut().for_each(|name| _ = name.take_if(|name| is_crowded(name)));
    let (mut names, mut taken) =
        (by_compass(graph, wanted, |at| graph.middle(&members[at])), BTreeSet::new());
    names.iter_mut().for_each(|name| _ = name.take_if(|name| !taken.insert(name.to_lowercase())));
    for (name, nodes) in names.iter_mut().zip(members).filter(|(name, _)| name.is_none()) {
        let mut offers = nodes.iter().map(|&node| &of_provinces[node]);
        *name = offers.find(|offer| taken.insert(offer.to_lowercase())).cloned();
    }
    names
}

/// The indices of some provinces, from the one that suits best as their group's namesake: the
/// largest city on land, and the middle of the open water at sea.
pub(super) fn by_merit(
    graph: &Graph,
    provinces: &Provinces,
    ranks: &BTreeMap<usize, (bool, usize)>,
    ids: &[u32],
) -> Vec<usize> {
    let nodes: Vec<_> = ids.iter().map(|&id| id as usize - 1).collect();
    let (middle, mut merits) = (graph.middle(&nodes), Vec::new());
    for node in nodes {
        let rank = ranks.get(&node).copied().unwrap_or((true, usize::MAX));
        let away = graph.distance(middle, graph.centers[node]) as u64;
        merits.push((rank, provinces.list[node].coastal, away, node));
    }
    merits.sort_unstable();
    merits.into_iter().map(|merit| merit.3).collect()
}
