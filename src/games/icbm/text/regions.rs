//! The region list and the default file.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{BY_NUMBER, BY_STRING, Item, Value, hex_colour, quote};
use crate::order::{IntoMap, Order};

/// The most factions that a map can have.
pub(crate) const MAX_FACTIONS: u32 = 10;
/// The most regions, since the game's files number them in a byte.
pub(crate) const MAX_REGIONS: u32 = 255;
/// The fields of the economy, in the order of [`Region::shares`].
pub(crate) const SHARES: [&str; 3] = ["Production", "Science", "Espionage"];
/// Shares are written in millionths.
const WHOLE: f64 = 1e6;

/// A line of the region list.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Region {
    pub name: String,
    pub production: f64,
    pub science: f64,
    pub espionage: f64,
    pub segments: Vec<u32>,
}

impl Region {
    pub fn read(line: Item) -> Self {
        let share = |field| {
            let set = line.parts().rfind(|part| part.name() == field || part.name() == "GDP");
            set.and_then(|part| part.number(0)).unwrap_or_default()
        };
        let [production, science, espionage] = SHARES.map(share);
        let numbers = line.all(BY_NUMBER).flat_map(Item::arguments);
        Self {
            name: line.text(0).unwrap_or_default().to_owned(),
            production,
            science,
            espionage,
            segments: numbers.filter_map(|number| Some(number.value.number()? as u32)).collect(),
        }
    }

    pub fn shares(&self) -> [f64; 3] {
        [self.production, self.science, self.espionage]
    }

    pub fn set_shares(&mut self, shares: [f64; 3]) {
        [self.production, self.science, self.espionage] = shares;
    }

    /// The region's line, without the line ending.
    pub fn line(&self) -> Result<String> {
        self.check_shares()?;
        if self.segments.is_empty() {
            let message =
                format!("region `{}` has no segment, so the game would drop it", self.name);
            return Err(rules::SETTING.say(message).remedy("draw it, or leave it out"));
        }
        let mut line = quote(&self.name)?;
        for (field, share) in SHARES.iter().zip(self.shares()) {
            line += &format!(" {field} {share:.6}");
        }
        line.extend(BTreeSet::from_iter(&self.segments).iter().map(|number| format!(" {number}")));
        Ok(line)
    }

    fn check_shares(&self) -> Result<()> {
        if self.shares().iter().all(|share| share.is_finite() && *share >= 0.0) {
            return Ok(());
        }
        let message = format!("region `{}` has the shares {:?}", self.name, self.shares());
        Err(rules::SETTING.say(message).remedy("give numbers of 0 or more"))
    }
}

/// Normalizes a region's name as the game does when it compares names.
pub(crate) fn region_key(name: &str) -> String {
    name.to_lowercase()
}

/// Fails if the game would treat two of the names as equal.
fn check_distinct<'a>(what: &str, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let mut seen = BTreeSet::new();
    match names.into_iter().find(|name| !seen.insert(region_key(name))) {
        Some(name) => Err(rules::DUPLICATE.say(format!("two {what} are called `{name}`"))),
        None => Ok(()),
    }
}

pub(crate) fn write_region_list(regions: &[Region]) -> Result<String> {
    check_distinct("regions", regions.iter().map(|region| &region.name))?;
    let (mut text, mut used) = (String::new(), BTreeMap::new());
    for region in regions {
        for &segment in &region.segments {
            if let Some(other) = used.insert(segment, &region.name) {
                let message = format!("segment {segment} is in `{other}` and in `{}`", region.name);
                return Err(rules::SEGMENT_TWICE.say(message));
            }
        }
        text += &(region.line()? + "\n");
    }
    Ok(text + "END\n")
}

/// Which faction's slot owns each region.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
pub(crate) struct Owners(pub BTreeMap<String, u32>);

impl Owners {
    /// The owner of each of these regions, ignoring letter case.
    pub fn of<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Vec<Option<u32>> {
        let slots = self.0.iter().map(|(name, &slot)| (region_key(name), slot)).into_map();
        names.into_iter().map(|name| slots.get(&region_key(name)).copied()).collect()
    }

    /// Fails on an owned region that is not among `names`.
    pub fn check_known<'a>(&self, names: impl Iterator<Item = &'a String> + Clone) -> Result<()> {
        let known: BTreeSet<_> = names.clone().map(|name| region_key(name)).collect();
        match self.0.keys().find(|name| !known.contains(&region_key(name))) {
            Some(name) => Err(rules::UNKNOWN_REGION
                .say(format!("there is no region `{name}`"))
                .suggest(name, names.map(String::as_str))),
            None => Ok(()),
        }
    }
}

/// Scales the shares so that each faction's add up to exactly 1 after rounding. Unowned regions
/// count as one faction. If all weights are 0, the shares are equal.
pub(crate) fn share_out(regions: &mut [Region], owners: &Owners) -> Result<()> {
    regions.iter().try_for_each(Region::check_shares)?;
    let slots = owners.of(regions.iter().map(|region| &region.name));
    for slot in BTreeSet::from_iter(&slots) {
        let members: Vec<_> = (0..regions.len()).filter(|&index| slots[index] == *slot).collect();
        let fields = [0, 1, 2].map(|field| {
            apportion(members.iter().map(|&index| regions[index].shares()[field]).collect())
        });
        for (place, &index) in members.iter().enumerate() {
            regions[index].set_shares(fields.each_ref().map(|shares| shares[place]));
        }
    }
    Ok(())
}

/// Scales weights to add up to 1. It rounds the running total, not each share, so rounding errors
/// do not accumulate.
fn apportion(mut weights: Vec<f64>) -> Vec<f64> {
    if weights.iter().all(|&weight| weight == 0.0) {
        weights.fill(1.0);
    }
    let total: f64 = weights.iter().sum();
    let (mut running, mut given) = (0.0, 0.0);
    for weight in &mut weights {
        running += *weight;
        let due = (running / total * WHOLE).round();
        (*weight, given) = ((due - given) / WHOLE, due);
    }
    weights
}

/// Who owns what at the start: the default, or a variant of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "icbm.Assignment")]
pub(crate) struct Assignment {
    /// A variant's name.
    pub name: Option<String>,
    pub owners: Owners,
    /// The names to show for some regions.
    pub renames: BTreeMap<String, String>,
    /// For occupied regions, the slot that they were taken from.
    pub originals: BTreeMap<String, u32>,
    /// The tick at which they were taken.
    pub occupied_since: BTreeMap<String, i64>,
    /// The bit mask of their occupation.
    pub occupation_bits: BTreeMap<String, i64>,
    /// An extra colour for some regions.
    pub highlights: BTreeMap<String, String>,
    /// Alternatives to the default assignment.
    pub variants: Vec<Assignment>,
}

/// Splits the entries of a default file into blocks: the default, then one block for each
/// `VARIANT`.
pub(crate) fn variant_blocks(file: Item<'_>) -> Vec<Vec<Item<'_>>> {
    let mut blocks = vec![Vec::new()];
    for item in file.parts().filter(|item| item.name() != "END") {
        match blocks.last_mut().filter(|_| item.name() != "VARIANT") {
            Some(block) => block.push(item),
            None => blocks.push(vec![item]),
        }
    }
    blocks
}

impl Assignment {
    pub fn read(file: Item) -> Self {
        let mut all = variant_blocks(file).into_iter().map(|block| Self::read_block(&block));
        let default = all.next().unwrap_or_default();
        Self { variants: all.collect(), ..default }
    }

    pub fn read_block(block: &[Item]) -> Self {
        let mut assignment = Self::default();
        for item in block {
            let name = item.text(0).unwrap_or_default().to_owned();
            match (item.name(), item.value(1)) {
                ("VARIANT", _) => assignment.name = Some(name),
                ("RENAME", Some(Value::Text(shown))) => {
                    assignment.renames.insert(name, shown.clone());
                }
                (BY_STRING, Some(&Value::Number(slot))) if slot >= 0.0 => {
                    let original = item.number_of("Original").filter(|&slot| slot >= 0.0);
                    let whole = |part| Some((name.clone(), item.number_of(part)? as i64));
                    assignment.occupied_since.extend(whole("OccupiedSince"));
                    assignment.occupation_bits.extend(whole("OccupationBitscale"));
                    assignment.originals.extend(original.map(|slot| (name.clone(), slot as u32)));
                    let colour = item.part("highlight").and_then(|part| part.value(0));
                    let colour = colour.map(|colour| colour.to_string().replace('"', ""));
                    assignment.highlights.extend(colour.map(|colour| (name.clone(), colour)));
                    assignment.owners.0.insert(name, slot as u32);
                }
                _ => {}
            }
        }
        assignment
    }

    /// Writes the default file.
    pub fn write(&self) -> Result<String> {
        let mut text = self.write_block("")?;
        check_distinct("variants", self.variants.iter().flat_map(|variant| &variant.name))?;
        for variant in &self.variants {
            let Some(name) = variant.name.as_ref().filter(|_| variant.variants.is_empty()) else {
                let error =
                    rules::SETTING.say("a variant needs a `name`, and has no variants itself");
                return Err(error.remedy("write `{ name = \"…\", owners = { … } }`"));
            };
            text += &format!("\nVARIANT {}\n{}", quote(name)?, variant.write_block("  ")?);
        }
        Ok(text + "END\n")
    }

    fn write_block(&self, indent: &str) -> Result<String> {
        let owned = &self.owners.0;
        check_distinct("regions", owned.keys())?;
        let marked = self.originals.keys().chain(self.highlights.keys());
        let marked = marked.chain(self.occupied_since.keys()).chain(self.occupation_bits.keys());
        Owners(marked.map(|name| (name.clone(), 0)).into_map()).check_known(owned.keys())?;
        let mut text = String::new();
        for (name, shown) in &self.renames {
            text += &format!("{indent}RENAME {} {}\n", quote(name)?, quote(shown)?);
        }
        let mut lines: Vec<_> = owned.iter().collect();
        lines.order_by_key(|&(_, slot)| slot);
        for (name, &slot) in lines {
            text += &format!("{indent}{} {}", quote(name)?, checked_slot(name, slot)?);
            if let Some(&original) = of_region(&self.originals, name) {
                text += &format!(" Original {}", checked_slot(name, original)?);
            }
            for (keyword, values) in [
                ("OccupiedSince", &self.occupied_since),
                ("OccupationBitscale", &self.occupation_bits),
            ] {
                text.extend(of_region(values, name).map(|value| format!(" {keyword} {value}")));
            }
            if let Some(colour) = of_region(&self.highlights, name) {
                let bad =
                    || rules::SETTING.say(format!("`{colour}` is not a colour like \"FF8800\""));
                text +=
                    &format!(" highlight {}", Value::Colour(hex_colour(colour).ok_or_else(bad)?));
            }
            text += "\n";
        }
        Ok(text)
    }
}

/// Looks up a region's value, ignoring letter case.
fn of_region<'a, T>(values: &'a BTreeMap<String, T>, name: &str) -> Option<&'a T> {
    let key = region_key(name);
    values.get(name).or_else(|| Some(values.iter().find(|(known, _)| region_key(known) == key)?.1))
}

fn checked_slot(region: &str, slot: u32) -> Result<u32> {
    if slot < MAX_FACTIONS {
        return Ok(slot);
    }
    let error = rules::UNKNOWN_FACTION.say(format!("`{region}` is given to slot {slot}"));
    Err(error.remedy("count the factions from 0 to 9"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_shares_add_up_to_exactly_one() {
        let mut regions: Vec<_> = (0..4)
            .map(|n| Region {
                name: format!("R{n}"),
                production: 7.0,
                segments: vec![n],
                ..Region::default()
            })
            .collect();
        let owners =
            Owners([("r0", 0), ("r1", 0), ("r2", 0), ("r3", 1)].map(|(n, s)| (n.into(), s)).into());
        share_out(&mut regions, &owners).unwrap();
        let production: Vec<_> = regions.iter().map(|region| region.production).collect();
        assert_eq!(production, [0.333333, 0.333334, 0.333333, 1.0]);
        let list = write_region_list(&regions).unwrap();
        assert!(
            list.ends_with(
                "\"R3\" Production 1.000000 Science 1.000000 Espionage 1.000000 3\nEND\n"
            )
        );
    }
}
