//! Splitting, merging and moving provinces.

use super::draft::WorldDraft;
use super::plan::refused;
use crate::diagnostic::Result;
use crate::raster::{Labels, Surface};
use crate::world::provinces::Span;
use crate::world::provinces::surgery::{describe_like, flaw, painted, spans_of};
use crate::world::{Cover, Province, Scene};

impl WorldDraft {
    /// The map with a province cut into these parts, if they are sound and cover exactly its pixels.
    /// The first of the `serials` is the province's.
    pub fn with_parts(&self, parts: &[Vec<Span>], serials: &[u32]) -> Result<Option<Labels>> {
        let whole = self.labels.map(|serial| if serial == serials[0] { 0 } else { serial });
        let cut = painted(&whole, parts, serials)?;
        let rejoined =
            cut.map(|serial| if serials.contains(&serial) { serials[0] } else { serial });
        let is_sound = parts.len() == serials.len()
            && rejoined == self.labels
            && parts.iter().all(|part| flaw(&cut, part).is_none());
        Ok(is_sound.then_some(cut))
    }

    /// Puts the part with a province's city, or else with its middle, first.
    pub fn put_heir_first(&self, province: u32, parts: &mut [Vec<Span>]) {
        let city = self.ledger.cities.get(&province).map(|city| city.at);
        let (x, y) = city.unwrap_or(self.provinces[&province].center);
        let holds = |span: &Span| span.0 == y && (span.1..span.2).contains(&x);
        let heir = parts.iter().position(|part| part.iter().any(holds));
        parts.swap(0, heir.unwrap_or(0));
    }

    /// Takes the map that [`Self::with_parts`] gave. The parts share the province's people.
    pub fn split_province(&mut self, scene: &Scene, labels: Labels, serials: &[u32]) {
        let whole = self.provinces[&serials[0]].clone();
        let describe = |&serial: &u32| describe_like(scene, &whole, &spans_of(&labels, serial));
        let parts: Vec<_> = serials.iter().map(describe).collect();
        let total: f64 = parts.iter().map(|part| part.population).sum();
        for (&serial, part) in serials.iter().zip(parts) {
            let population = match whole.cover {
                Cover::Land => (whole.population * part.population / total).round().max(1.0),
                _ => 0.0,
            };
            self.provinces
                .insert(serial, Province { serial, population, barren: whole.barren, ..part });
        }
        self.group_of(serials[0]).extend(&serials[1..]);
        self.labels = labels;
        self.find_neighbors();
    }

    /// Takes a province out of its state or region, and puts it in the one that has `beside`.
    fn regroup(&mut self, province: u32, beside: u32) -> Result<()> {
        let (source, target) = (self.group_of(province).clone(), self.group_of(beside).clone());
        if source == target {
            return Ok(());
        }
        let cover = self.provinces[&province].cover;
        let group = if cover == Cover::Land { "state" } else { "region" };
        let rest: Vec<_> = source.iter().copied().filter(|&other| other != province).collect();
        // The lakes of a region need not touch.
        if cover != Cover::Lake {
            if rest.is_empty() {
                let remedy =
                    "move another province into it first; for a state, merge the two states";
                return Err(refused(format!("its {group} would have no province left"), remedy));
            } else if self.falls_apart(&source, &rest) {
                let remedy = "first move or merge the provinces that would be cut off";
                return Err(refused(format!("its {group} would be cut in two"), remedy));
            } else if self.falls_apart(&target, &[&target[..], &[province]].concat()) {
                let message = format!("the province does not touch that {group}");
                return Err(refused(message, "first move the provinces between them"));
            }
        }
        let states =
            (cover == Cover::Land).then(|| [province, beside].map(|land| self.state_of(land)));
        let owners = states.map(|states| states.map(|state| self.ledger.states[&state].country));
        if self.is_capital(province) && owners.is_some_and(|owners| owners[0] != owners[1]) {
            let remedy = "name another province, or a state of the same country";
            return Err(refused("a country would lose its capital", remedy));
        }
        *self.group_of(province) = rest;
        self.group_of(beside).push(province);
        states.into_iter().flatten().for_each(|state| self.choose_seat(state));
        Ok(())
    }

    /// A province that is in the state already stays there, since an edit of the map may have put it there.
    pub fn move_province(&mut self, province: u32, state: u32) -> Result<()> {
        self.regroup(province, self.ledger.states[&state].seat)
    }

    /// The province `into` keeps its serial. Of two cities, a capital stays, or else that of `into`.
    pub fn merge_provinces(&mut self, scene: &Scene, province: u32, into: u32) -> Result<()> {
        let labels = self.labels.map(|serial| if serial == province { into } else { serial });
        let spans = spans_of(&labels, into);
        let (lesser, greater) = (&self.provinces[&province], &self.provinces[&into]);
        if labels.map(|serial| u32::from(serial == into)).pieces(Surface::Flat).1.len() > 1 {
            let remedy = "name two provinces with a common border, on one side of the map's edge";
            return Err(refused("the two provinces do not touch", remedy));
        } else if let Some(flaw) = flaw(&labels, &spans) {
            let message = format!("the result would be a province that {flaw}");
            return Err(refused(message, "merge smaller provinces"));
        }
        let merged = Province {
            serial: into,
            population: lesser.population + greater.population,
            barren: lesser.barren && greater.barren,
            ..describe_like(scene, greater, &spans)
        };
        self.regroup(province, into)?;
        if let Some(city) = self.ledger.cities.remove(&province)
            && (self.is_capital(province) || !self.ledger.cities.contains_key(&into))
        {
            self.ledger.cities.insert(into, city);
        }
        for capital in self.ledger.capitals.values_mut().filter(|capital| **capital == province) {
            *capital = into;
        }
        self.group_of(province).retain(|&other| other != province);
        self.provinces.remove(&province);
        self.retired.push((province, merged.cover));
        self.labels = labels;
        if self.provinces.insert(into, merged).is_some_and(|old| old.cover == Cover::Land) {
            self.choose_seat(self.state_of(into));
        }
        self.find_neighbors();
        Ok(())
    }
}
