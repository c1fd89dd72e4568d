//! Edits to a map's cities and owners. The rest of each file's text is preserved.

use std::collections::BTreeMap;

use super::{Map, Side};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{BY_STRING, Document, Item, Page, Splice, quote};
use crate::games::icbm::text::cities::{City, CityList, Row};
use crate::games::icbm::text::regions::{Region, SHARES, region_key, share_out, variant_blocks};
use crate::geo::Point;
use crate::order::IntoMap;

/// How far the sum of a faction's shares may differ from 1.
pub(crate) const SHARE_SLACK: f64 = 0.005;

/// A faction, by its name or its slot.
#[derive(Clone, Debug)]
pub(crate) enum Faction {
    Name(String),
    Slot(u32),
}

/// Changes to several of a map's files, which are made all at once or not at all.
#[derive(Default)]
pub(super) struct Edits(BTreeMap<usize, Vec<Splice>>);

impl Edits {
    pub fn add(&mut self, map: &Map, page: &Page, splices: impl IntoIterator<Item = Splice>) {
        let file = map
            .pages()
            .position(|(_, candidate)| std::ptr::eq(candidate, page))
            .expect("the page is the map's");
        let changes =
            splices.into_iter().filter(|(span, text)| page.content()[span.clone()] != *text);
        changes.for_each(|splice| self.0.entry(file).or_default().push(splice));
    }
}

pub(super) fn is_region(item: Item, name: &str) -> bool {
    matches!(item.name(), BY_STRING | "RENAME")
        && item.text(0).is_some_and(|listed| region_key(listed) == region_key(name))
}

impl Map {
    pub(super) fn apply(&mut self, Edits(mut edits): Edits) {
        let mut count = 0;
        for file in self.files.iter_mut().chain(self.sides.values_mut()) {
            if let Some(splices) = edits.remove(&count) {
                file.content.splice(splices);
                file.edited = true;
            }
            count += 1;
        }
        if let (Some(file), Some(splices)) = (&mut self.city_file, edits.remove(&count)) {
            file.content.splice(splices);
            file.edited = true;
        }
    }

    fn lacks(&self, what: &str) -> Diagnostic {
        let error = rules::FILE_MISSING.say(format!("the map has no {what}, or it was not found"));
        error
            .remedy("if it is the game's, pass the game's folder as `base`")
            .in_file(&self.document().page().label)
    }

    /// A side file that exists and has no errors, so that it is safe to edit.
    pub(super) fn sound_side(&self, side: Side) -> Result<&Document> {
        let what = if side == Side::Regions { "region list" } else { "default file" };
        let document = self.side(side).ok_or_else(|| self.lacks(what))?;
        document.sound_root().map(|_| document)
    }

    pub(super) fn region_line(&self, name: &str) -> Result<Item<'_>> {
        let lines = self.sound_side(Side::Regions)?.root().all(BY_STRING);
        lines.clone().find(|&line| is_region(line, name)).ok_or_else(|| {
            rules::UNKNOWN_REGION
                .say(format!("there is no region `{name}`"))
                .suggest(name, lines.filter_map(|line| line.text(0)))
        })
    }

    pub(super) fn slot(&self, faction: &Faction) -> Result<usize> {
        let names = self.factions();
        match faction {
            Faction::Slot(slot) if (*slot as usize) < names.len() => Ok(*slot as usize),
            Faction::Slot(slot) => Err(rules::UNKNOWN_FACTION.say(format!(
                "there is no slot {slot}; the map has {} factions, from 0",
                names.len()
            ))),
            Faction::Name(name) => names.iter().position(|known| known == name).ok_or_else(|| {
                rules::UNKNOWN_FACTION
                    .say(format!("there is no faction `{name}`"))
                    .suggest(name, names.iter().map(String::as_str))
            }),
        }
    }

    pub fn renames(&self) -> Vec<Item<'_>> {
        self.entry("Cities").into_iter().flat_map(|cities| cities.all("rename")).collect()
    }

    /// The displayed name of each renamed city, by its name in the list.
    pub fn shown_names(&self) -> BTreeMap<&str, &str> {
        self.renames().into_iter().filter_map(|line| line.text(0).zip(line.text(1))).into_map()
    }

    /// A city by its name in the list, or else by the name that it is shown under.
    fn city(&self, name: &str) -> Result<(CityList<'_>, Row)> {
        let (list, shown) =
            (self.city_list().ok_or_else(|| self.lacks("city list"))?, self.shown_names());
        let listed = list.rows.iter().find(|row| row.city.name == name);
        match listed
            .or_else(|| list.rows.iter().find(|row| shown.get(&*row.city.name) == Some(&name)))
            .cloned()
        {
            Some(row) => Ok((list, row)),
            None => Err(rules::UNKNOWN_CITY
                .say_as(Severity::Error, format!("there is no city `{name}`"))
                .suggest(
                    name,
                    list.rows.iter().map(|row| &*row.city.name).chain(shown.into_values()),
                )),
        }
    }

    pub fn add_city(&mut self, city: &City) -> Result<()> {
        if self.city(&city.name).is_ok() {
            let error = rules::CITY_TWICE
                .say_as(Severity::Error, format!("there is a city `{}` already", city.name));
            return Err(error.remedy("choose another name, or use `move_city`"));
        }
        let (list, mut edits) =
            (self.city_list().ok_or_else(|| self.lacks("city list"))?, Edits::default());
        edits.add(self, list.page, [list.page.lines_before(list.end, &list.layout.lines(city)?)]);
        self.apply(edits);
        Ok(())
    }

    /// Adds edits that remove those of `lines` that name the city.
    fn forget(&self, city: &str, lines: Vec<Item>, edits: &mut Edits) {
        for line in lines.into_iter().filter(|line| line.text(0) == Some(city)) {
            edits.add(self, line.page, [line.removal()]);
        }
    }

    /// Moves a city in the list, and drops its relocation, which would move it back.
    pub fn move_city(&mut self, name: &str, to: Point) -> Result<()> {
        let ((list, row), mut edits) = (self.city(name)?, Edits::default());
        edits.add(self, list.page, row.position.into_iter().zip(list.layout.position(to)));
        self.forget(&row.city.name, self.relocations(), &mut edits);
        self.apply(edits);
        Ok(())
    }

    pub fn remove_city(&mut self, name: &str) -> Result<()> {
        let ((list, row), mut edits) = (self.city(name)?, Edits::default());
        edits.add(self, list.page, [list.page.removal(row.span)]);
        self.forget(&row.city.name, [self.relocations(), self.renames()].concat(), &mut edits);
        self.apply(edits);
        Ok(())
    }

    /// Changes a city's displayed name. Its model and the game's generated files remain valid.
    pub fn rename_city(&mut self, name: &str, shown: &str) -> Result<()> {
        let (listed, mut edits) = (self.city(name)?.1.city.name, Edits::default());
        let Some(line) = self.renames().into_iter().rfind(|line| line.text(0) == Some(&listed))
        else {
            return self.add(&serde_json::json!({ "Cities": { "rename": [[listed, shown]] } }));
        };
        edits.add(self, line.page, line.replacement(1, quote(shown)?));
        self.apply(edits);
        Ok(())
    }

    /// Gives a region to a faction, in the default assignment or in a variant.
    pub fn give_region(
        &mut self,
        region: &str,
        faction: &Faction,
        variant: Option<&str>,
    ) -> Result<()> {
        let (slot, file) = (self.slot(faction)?, self.sound_side(Side::Defaults)?);
        let blocks = variant_blocks(file.root());
        let variants = || file.root().all("VARIANT").filter_map(|item| item.text(0));
        let index = match variant {
            None => 0,
            Some(name) => {
                1 + variants().position(|known| known == name).ok_or_else(|| {
                    let error =
                        rules::SETTING.say(format!("the default file has no variant `{name}`"));
                    error.remedy("name one of its `VARIANT` lines").suggest(name, variants())
                })?
            }
        };
        let lines = blocks[index]
            .iter()
            .filter(|&&line| line.name() == BY_STRING && is_region(line, region));
        let mut splices: Vec<_> =
            lines.filter_map(|line| line.replacement(1, slot.to_string())).collect();
        if splices.is_empty() {
            let line =
                format!("{} {slot}", quote(self.region_line(region)?.text(0).unwrap_or(region))?);
            splices.push(match blocks.get(index + 1) {
                Some(next) => file.page().lines_before(next[0].span().start, &line),
                None => file.appendix(&line),
            });
        }
        let mut edits = Edits::default();
        edits.add(self, file.page(), splices);
        self.apply(edits);
        Ok(())
    }

    /// Adds the edits that change a region's line to `new`.
    pub(super) fn rewrite_region(&self, line: Item, new: &Region, edits: &mut Edits) -> Result<()> {
        let (old, whole) = (Region::read(line), new.line()?);
        let fields = SHARES.map(|field| line.part(field));
        let numbers: Vec<_> = line.all(crate::games::icbm::syntax::BY_NUMBER).collect();
        let ([Some(_), Some(_), Some(_)], None, [numbers]) =
            (fields, line.part("GDP"), &numbers[..])
        else {
            edits.add(self, line.page, (old != *new).then_some((line.span(), whole)));
            return Ok(());
        };
        for ((field, was), share) in
            fields.into_iter().flatten().zip(old.shares()).zip(new.shares())
        {
            edits.add(
                self,
                line.page,
                field.replacement(0, format!("{share:.6}")).filter(|_| was != share),
            );
        }
        let mut segments = new.segments.clone();
        segments.sort_unstable();
        let spelt = segments.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
        edits.add(
            self,
            line.page,
            (old.segments != new.segments).then_some((numbers.span(), spelt)),
        );
        Ok(())
    }

    /// Sets some of a region's shares, in the order of [`SHARES`].
    pub fn set_shares(&mut self, region: &str, shares: [Option<f64>; 3]) -> Result<()> {
        let (line, mut edits) = (self.region_line(region)?, Edits::default());
        let mut region = Region::read(line);
        region.set_shares([0, 1, 2].map(|field| shares[field].unwrap_or(region.shares()[field])));
        self.rewrite_region(line, &region, &mut edits)?;
        self.apply(edits);
        Ok(())
    }

    /// The sums of each faction's shares.
    pub fn share_totals(&self) -> BTreeMap<u32, [f64; 3]> {
        let regions: Vec<_> =
            self.regions().into_iter().filter(|region| !region.segments.is_empty()).collect();
        let slots = self.assignment().owners.of(regions.iter().map(|region| &region.name));
        let mut totals = BTreeMap::<u32, [f64; 3]>::new();
        for (region, slot) in
            regions.iter().zip(slots).filter_map(|(region, slot)| Some((region, slot?)))
        {
            totals
                .entry(slot)
                .or_default()
                .iter_mut()
                .zip(region.shares())
                .for_each(|(sum, share)| *sum += share);
        }
        totals
    }

    /// Rescales the shares of each faction whose shares no longer add up to 1.
    pub fn rebalance(&mut self) -> Result<()> {
        self.sound_side(Side::Defaults)?;
        let lines = self.sound_side(Side::Regions)?.root().all(BY_STRING);
        let (lines, mut regions): (Vec<_>, Vec<_>) = lines
            .map(|line| (line, Region::read(line)))
            .filter(|(_, region)| !region.segments.is_empty())
            .unzip();
        let (owners, totals, mut edits) =
            (self.assignment().owners, self.share_totals(), Edits::default());
        share_out(&mut regions, &owners)?;
        for ((line, region), slot) in lines
            .into_iter()
            .zip(&regions)
            .zip(owners.of(regions.iter().map(|region| &region.name)))
        {
            if slot.is_some_and(|slot| {
                totals[&slot].iter().any(|sum| (sum - 1.0).abs() > SHARE_SLACK / 10.0)
            }) {
                self.rewrite_region(line, region, &mut edits)?;
            }
        }
        self.apply(edits);
        Ok(())
    }

    /// Every argument that names a faction, as an item and an argument index.
    pub fn faction_mentions(&self) -> Vec<(Item<'_>, usize)> {
        let entries = self
            .entries()
            .into_iter()
            .filter(|item| matches!(item.name(), "DefaultEnemy" | "DefaultAlly"));
        let totals =
            self.entry("Cities").and_then(|cities| cities.part("SetTotalInitialPopulation"));
        let limits = self
            .side(Side::AiConfig)
            .into_iter()
            .flat_map(|file| file.root().all("MAX"))
            .flat_map(|line| line.all("for"));
        let items = entries.chain(totals).chain(limits);
        items
            .flat_map(|item| {
                (0..item.arguments().len())
                    .filter(move |&at| item.text(at).is_some())
                    .map(move |at| (item, at))
            })
            .collect()
    }

    /// Renames a faction in the map and in `AIConfig.txt`. Event scripts are left as they are.
    pub fn rename_faction(&mut self, faction: &Faction, name: &str) -> Result<()> {
        let (player, mut edits) = (self.players()[self.slot(faction)?], Edits::default());
        if player.text(0) != Some(name) && self.factions().iter().any(|known| known == name) {
            return Err(rules::DUPLICATE.say(format!("there is a faction `{name}` already")));
        }
        for (item, at) in self
            .faction_mentions()
            .into_iter()
            .chain([(player, 0)])
            .filter(|(item, at)| item.text(*at) == player.text(0))
        {
            edits.add(self, item.page, item.replacement(at, quote(name)?));
        }
        self.apply(edits);
        Ok(())
    }
}
