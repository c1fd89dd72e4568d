//! Fits an existing map to a frame, and corrects what no world may hold.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::model::{Nation, Parcel, Relief, SourceMap, Town};
use super::shapes::{self, Body, Pixel};
use crate::diagnostic::{Diagnostic, Result};
use crate::geo::Point;
use crate::order::Order;
use crate::raster::{Labels, Surface};
use crate::world::names::is_free_tag;
use crate::world::plan::MOST_COUNTRIES;
use crate::world::provinces::numbered::dominant;
use crate::world::{Cover, Frame, Land, Provinces, check_name};

/// A map with no owners gets this many made-up countries.
const USUAL_COUNTRIES: usize = 12;
/// The people of a capital that the map names no city for.
const IN_CAPITAL: f64 = 100_000.0;

/// The land of one state that has one owner. No state of the world crosses its border.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct District {
    pub state: Option<usize>,
    pub people: Option<f64>,
}

/// What fitting has changed, for the report.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Corrections {
    /// The parcels that were too small.
    pub enlarged: Vec<usize>,
    /// The impassable parcels that have an owner.
    pub opened: Vec<usize>,
    /// A pixel of each speck of land that became water, and of each pond that became land.
    pub sunk: Vec<Pixel>,
    pub filled: Vec<Pixel>,
    /// Each country whose tag is replaced, with that tag.
    pub retagged: Vec<(usize, String)>,
    /// The countries beyond the most that a world can have.
    pub dropped: Vec<String>,
    pub has_made_up_countries: bool,
}

/// An existing map as the source of a world. Its pictures and places are in the world's frame.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Import {
    /// Every country in it has land, and a town that is its capital.
    pub map: SourceMap,
    pub land: Land,
    pub districts: Vec<District>,
    /// Each parcel's district from 1, or 0 for water.
    district_of: Vec<u32>,
    /// A pixel of each parcel that is on the map.
    pub(super) middles: Vec<Option<Pixel>>,
    pub(super) corrections: Corrections,
}

/// Leaves out a name that is blank or not one line.
fn tidy(name: &mut Option<String>) {
    *name = name.take().map(|name| name.trim().to_owned()).filter(|name| check_name(name).is_ok());
}

/// A key of plain letters that is not `taken`, and that ends unlike the keys of any game.
fn unique_key(wanted: &str, ending: &str, taken: &mut BTreeSet<String>) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let stem: String = wanted.to_lowercase().chars().map(plain).collect();
    let stem = stem.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
    let stem = stem.strip_suffix(ending).unwrap_or(stem).trim_end_matches('_');
    let first =
        if stem.is_empty() { format!("other_{ending}") } else { format!("{stem}_{ending}") };
    let mut keys = (1..).map(|nth| if nth == 1 { first.clone() } else { format!("{first}_{nth}") });
    keys.find(|key| taken.insert(key.clone())).unwrap_or_default()
}

impl SourceMap {
    /// Brings the pictures and the places into a frame. Towns outside it are left out.
    fn reframe(&mut self, frame: &Frame) {
        if !self.is_on_globe {
            self.labels = self.labels.resize(frame.size);
            return;
        }
        self.labels = frame.project_labels(&self.labels);
        self.biomes = self.biomes.as_ref().map(|biomes| frame.project_labels(biomes));
        if let Some(Relief::Exact(field) | Relief::Rough(field)) = &mut self.relief {
            *field = frame.project_heights(field);
        }
        let place = |at: Point| frame.place(at.lon_lat().0, at.lon_lat().1);
        self.towns.iter_mut().for_each(|town| town.at = town.at.map(place));
        self.towns.retain(|town| town.at.is_none_or(Frame::shows));
    }

    fn tidy_texts(&mut self) {
        self.parcels.iter_mut().for_each(|parcel| tidy(&mut parcel.name));
        self.towns.iter_mut().for_each(|town| tidy(&mut town.name));
        for groups in [&mut self.states, &mut self.regions, &mut self.continents] {
            groups.iter_mut().for_each(|group| tidy(&mut group.name));
        }
        for country in &mut self.countries {
            tidy(&mut country.name);
            tidy(&mut country.adjective);
        }
        let mut keys = BTreeSet::new();
        let mut complete = |key: &mut String, name: &mut String, ending: &str| {
            *key = unique_key(key, ending, &mut keys);
            if check_name(name).is_err() {
                name.clone_from(key);
            }
        };
        for culture in &mut self.cultures {
            complete(&mut culture.key, &mut culture.name, "culture");
            tidy(&mut culture.group);
            for names in [&mut culture.men, &mut culture.women, &mut culture.families] {
                names.retain(|name| check_name(name).is_ok());
            }
        }
        for religion in &mut self.religions {
            complete(&mut religion.key, &mut religion.name, "religion");
            tidy(&mut religion.group);
        }
    }

    /// Shares the passable land among made-up countries, in whole states.
    fn make_up_countries(&mut self, bodies: &[Body]) {
        let is_open = |parcel: &Parcel| parcel.is_land() && !parcel.is_impassable;
        let mut open: Vec<_> = (0..bodies.len()).filter(|&at| bodies[at].pixels > 0).collect();
        let has_open = open.iter().any(|&at| is_open(&self.parcels[at]));
        open.retain(|&at| is_open(&self.parcels[at]) || !has_open && self.parcels[at].is_land());
        let away = |first: usize, second: usize| {
            let (here, there) = (bodies[first].middle, bodies[second].middle);
            here.0.abs_diff(there.0).pow(2) + here.1.abs_diff(there.1).pow(2)
        };
        let mut seats = Vec::from_iter(open.first().copied());
        while seats.len() < USUAL_COUNTRIES.min(open.len()) {
            let room = |&at: &usize| seats.iter().map(|&seat| away(at, seat)).min();
            let farthest = open.iter().copied().max_by_key(room);
            seats.extend(farthest);
        }
        let mut state_owners = BTreeMap::new();
        for at in open {
            let nearest = (0..seats.len()).min_by_key(|&country| away(at, seats[country]));
            let parcel = &mut self.parcels[at];
            parcel.owner =
                parcel.state.map_or(nearest, |state| *state_owners.entry(state).or_insert(nearest));
        }
        self.countries = vec![Nation::default(); seats.len()];
    }

    /// Keeps the countries that have land, up to the most that a world can have.
    fn keep_landed(&mut self, bodies: &[Body], corrections: &mut Corrections) {
        let mut areas = vec![0; self.countries.len()];
        for (parcel, body) in self.parcels.iter_mut().zip(bodies) {
            parcel.owner = parcel.owner.filter(|_| parcel.cover == Cover::Land);
            parcel.owner.into_iter().for_each(|owner| areas[owner] += body.pixels);
        }
        let mut kept: Vec<_> = (0..areas.len()).filter(|&country| areas[country] > 0).collect();
        kept.order_by_key(|&country| std::cmp::Reverse(areas[country]));
        for country in kept.split_off(kept.len().min(MOST_COUNTRIES)) {
            let Nation { tag, name, .. } = self.countries[country].clone();
            corrections.dropped.extend(tag.or(name));
        }
        kept.sort_unstable();
        for parcel in &mut self.parcels {
            parcel.owner = parcel.owner.and_then(|owner| kept.binary_search(&owner).ok());
        }
        self.countries = kept.into_iter().map(|country| self.countries[country].clone()).collect();
    }

    /// Gives each country a town on its land as its capital, and each town a pixel.
    fn settle_towns(&mut self, bodies: &[Body]) {
        let parcels = &self.parcels;
        self.towns.retain(|town| parcels[town.parcel].is_land() && bodies[town.parcel].pixels > 0);
        let mut largest = vec![None; parcels.len()];
        for town in &self.towns {
            largest[town.parcel] = largest[town.parcel].max(Some(town.people as u64));
        }
        for (index, country) in self.countries.iter_mut().enumerate() {
            let held = (0..parcels.len())
                .filter(|&at| parcels[at].owner == Some(index) && bodies[at].pixels > 0);
            let rank = |&at: &usize| {
                let people = parcels[at].people.unwrap_or(0.0) as u64;
                let is_named = country.capital == Some(at);
                (is_named, largest[at], people, bodies[at].pixels)
            };
            let Some(parcel) = held.max_by_key(rank) else { continue };
            country.capital = Some(parcel);
            if largest[parcel].is_none() {
                self.towns.push(Town { parcel, people: IN_CAPITAL, ..Town::default() });
            }
        }
        for town in &mut self.towns {
            let (x, y) = bodies[town.parcel].middle;
            town.at.get_or_insert(self.labels.size().center(x, y));
        }
    }
}

impl Import {
    /// `tags` has the recipe's tag for a country, by its tag on the map.
    pub fn new(mut map: SourceMap, frame: &Frame, tags: &BTreeMap<String, String>) -> Result<Self> {
        frame.check()?;
        map.reframe(frame);
        map.tidy_texts();
        if map.labels.all_spans().all(|span| span.3 == 0) {
            return Err(Diagnostic::error("PORT_SOURCE_UNFIT", "no pixel of the map is defined")
                .remedy("run `icbm-run check` on it, and correct its errors"));
        } else if map.labels.all_spans().any(|span| span.3 == 0) {
            map.labels = map.labels.spread(f64::INFINITY, Surface::Flat);
        }
        let mut corrections = Corrections::default();
        if map.has_provinces() {
            (map.labels, corrections.enlarged) = shapes::enlarge_small(&map.labels, &map.parcels);
        }
        let land = shapes::land(frame, &map.labels, &map.parcels)?;
        let was_dry = map.labels.mask(|label| map.parcels[label as usize - 1].is_land());
        for (before, after, list) in [
            (&was_dry, &land.dry(), &mut corrections.sunk),
            (&was_dry.invert(), &land.water(), &mut corrections.filled),
        ] {
            let pieces = before.subtract(after)?.pieces(Surface::Flat).1;
            list.extend(pieces.iter().map(|piece| (piece.x, piece.y)));
        }
        map.labels = shapes::follow_coast(&map.labels, &map.parcels, &land)?;

        let bodies = shapes::bodies(&map.labels, map.parcels.len()).0;
        map.keep_landed(&bodies, &mut corrections);
        if map.countries.is_empty() {
            map.make_up_countries(&bodies);
            map.keep_landed(&bodies, &mut corrections);
            corrections.has_made_up_countries = true;
        }
        // Some games allow impassable land no owner, and the owner matters more.
        for (index, parcel) in map.parcels.iter_mut().enumerate() {
            if parcel.is_impassable && parcel.owner.is_some() {
                parcel.is_impassable = false;
                corrections.opened.push(index);
            }
        }
        let mut taken = BTreeSet::new();
        for (index, country) in map.countries.iter_mut().enumerate() {
            let Some(old) = country.tag.take() else { continue };
            country.tag = match tags.get(&old) {
                Some(chosen) => Some(chosen.clone()),
                None => (is_free_tag(&old) && taken.insert(old.clone())).then(|| old.clone()),
            };
            if country.tag.as_ref() != Some(&old) {
                corrections.retagged.push((index, old));
            }
        }
        map.settle_towns(&bodies);
        let middles = bodies.iter().map(|body| (body.pixels > 0).then_some(body.middle)).collect();
        let (districts, district_of) = (Vec::new(), Vec::new());
        let mut import = Self { map, land, districts, district_of, middles, corrections };
        import.divide();
        Ok(import)
    }

    /// The label of a parcel's country. Two labels after the countries' stand for land that nobody
    /// owns: the passable and the impassable.
    fn country_label(&self, parcel: &Parcel) -> u32 {
        let nobody = self.map.countries.len() + usize::from(parcel.is_impassable);
        parcel.owner.unwrap_or(nobody) as u32 + 1
    }

    /// Finds the districts and their people.
    fn divide(&mut self) {
        let (mut numbers, mut pixels) = (BTreeMap::new(), Vec::new());
        let areas = self.map.labels.areas(Surface::Flat);
        for (label, parcel) in (1..).zip(&self.map.parcels) {
            let Some(area) = areas.get(&label).filter(|_| parcel.is_land()) else {
                self.district_of.push(0);
                continue;
            };
            let key = (self.country_label(parcel), parcel.state);
            let index = *numbers.entry(key).or_insert(self.districts.len());
            if index == self.districts.len() {
                self.districts.push(District { state: parcel.state, people: None });
                pixels.push(0.0);
            }
            pixels[index] += area;
            if let Some(people) = parcel.people {
                *self.districts[index].people.get_or_insert(0.0) += people;
            }
            self.district_of.push(index as u32 + 1);
        }
        let mut whole = BTreeMap::new();
        for (district, area) in self.districts.iter().zip(&pixels) {
            *whole.entry(district.state).or_insert(0.0) += area;
        }
        for (district, area) in self.districts.iter_mut().zip(pixels) {
            let of_state = district.state.and_then(|state| self.map.states[state].people);
            let share = of_state.map(|people| people * area / whole[&district.state]);
            district.people = district.people.or(share);
        }
    }

    /// Each pixel's country from 1. Water is 0.
    pub fn country_labels(&self) -> Labels {
        self.labels_by(&|parcel| if parcel.is_land() { self.country_label(parcel) } else { 0 })
    }

    /// Each pixel's district from 1. Water is 0.
    pub fn district_labels(&self) -> Labels {
        self.map.labels.map(|label| self.district_of[label as usize - 1])
    }

    /// Each pixel's continent from 1, where it is known.
    pub fn continent_labels(&self) -> Labels {
        self.labels_by(&|parcel| {
            parcel.continent.filter(|_| parcel.is_land()).map_or(0, |index| index as u32 + 1)
        })
    }

    /// Each pixel's province ID, if the map has provinces.
    pub fn province_labels(&self) -> Option<Labels> {
        self.map.has_provinces().then(|| self.labels_by(&|parcel| parcel.id.unwrap_or(0)))
    }

    pub(super) fn labels_by(&self, label: &(dyn Fn(&Parcel) -> u32 + Sync)) -> Labels {
        self.map.labels.map(|number| label(&self.map.parcels[number as usize - 1]))
    }

    /// The named seas and lakes of a map without provinces, each with a pixel.
    pub fn waters(&self) -> Vec<(&str, Cover, Pixel)> {
        let mut waters = BTreeMap::new();
        for (parcel, middle) in self.map.parcels.iter().zip(&self.middles) {
            if let (Some(name), Some(at), None) = (&parcel.name, middle, parcel.id) {
                waters.insert(name.as_str(), (name.as_str(), parcel.cover, *at));
            }
        }
        waters.into_values().collect()
    }

    /// For each province of a world, the parcel that covers most of it.
    pub fn parcels_of(&self, provinces: &Provinces) -> Result<Vec<usize>> {
        self.map.labels.size().expect_same(provinces.ids.size())?;
        let labels = dominant(&provinces.ids, &self.map.labels, provinces.list.len());
        Ok(labels.into_iter().map(|(label, _)| label as usize - 1).collect())
    }
}
