//! Writes a world as a mod. [`stages::STAGES`] lists the writers, each of which takes only the
//! parts of the world that its files show.

pub(crate) mod countries;
pub(crate) mod economy;
mod forces;
pub(crate) mod kept;
pub(crate) mod nation;
mod passages;
pub(super) mod pictures;
pub(crate) mod places;
pub(crate) mod provinces;
pub(crate) mod regions;
mod scripts;
pub(crate) mod sketch;
pub(crate) mod stages;
pub(crate) mod states;
pub(crate) mod tags;

pub(crate) use self::economy::{Assets, Economy, EconomyPlan};
pub(crate) use self::scripts::REPLACED;
use super::model::{MAX_PIXELS, SIDE_UNIT};
use super::rewrite::codes;
use crate::diagnostic::Result;
use crate::games::paradox::edit::codes::FIELD_TEXT_INVALID;
use crate::games::paradox::edit::require_word;
use crate::raster::Size;
use crate::world::{City, Names, Politics, Provinces, State};

/// The versions of the game that the generated files are for.
pub(crate) const SUPPORTED_VERSION: &str = "1.19.*";

/// Paths in the mod, each with its contents.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

fn file(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (path.into(), contents.into())
}

/// Checks that a name from the tuning tables is safe to write in a script.
fn word(name: &str) -> Result<&str> {
    require_word(name, "a name in `tuning`", FIELD_TEXT_INVALID).map(|_| name)
}

/// Refuses a size that the game cannot load.
pub(crate) fn check_size(width: u32, height: u32) -> Result<()> {
    let (side, pixels) =
        if height.is_multiple_of(SIDE_UNIT) { ("width", width) } else { ("height", height) };
    let refusal = codes::WORLD_DIMENSIONS_INVALID
        .say(format!("a map cannot be {width}x{height} pixels"))
        .blaming(side)
        .blaming_value(&pixels);
    let [wide, high] = [width, height]
        .map(|side| (side.saturating_add(SIDE_UNIT / 2) / SIDE_UNIT).max(1) * SIDE_UNIT);
    if u64::from(wide) * u64::from(high) > MAX_PIXELS {
        Err(refusal.remedy("use at most 13,238,272 pixels, as in 5632x2304 or 5120x2560"))
    } else if (wide, high) != (width, height) {
        Err(refusal.remedy(format!("make both sides multiples of 256, as in {wide}x{high}")))
    } else {
        Ok(())
    }
}

/// The provinces of a world, and who holds them.
#[derive(Clone, Copy)]
pub(crate) struct Realm<'a> {
    pub provinces: &'a Provinces,
    pub politics: &'a Politics,
}

fn of_one_world(is_so: bool) -> Result<()> {
    let refusal = codes::WORLD_SETTING_INVALID.say("these parts are of different worlds");
    is_so.then_some(()).ok_or_else(|| refusal.remedy("take them all from one world's steps"))
}

impl<'a> Realm<'a> {
    pub fn new(provinces: &'a Provinces, politics: &'a Politics) -> Result<Self> {
        let Size { width, height } = provinces.ids.size();
        check_size(width, height)?;
        let listed: usize = politics.regions.iter().map(|region| region.provinces.len()).sum();
        of_one_world(listed == provinces.list.len()).map(|()| Self { provinces, politics })
    }

    /// Refuses names that belong to another world.
    fn check(self, names: &Names) -> Result<()> {
        let Politics { states, regions, countries, cities, continents, .. } = self.politics;
        of_one_world(
            [states.len(), regions.len(), countries.len(), cities.len(), *continents]
                == [
                    names.states.len(),
                    names.regions.len(),
                    names.countries.len(),
                    names.cities.len(),
                    names.continents.len(),
                ],
        )
    }

    /// Refuses an economy that belongs to another world.
    fn check_economy(self, economy: &Economy) -> Result<()> {
        let Politics { states, countries, .. } = self.politics;
        of_one_world(
            (states.len(), countries.len()) == (economy.states.len(), economy.countries.len()),
        )
    }

    /// The states with their IDs.
    fn states(self) -> impl Iterator<Item = (u32, &'a State)> {
        (1..).zip(&self.politics.states)
    }

    /// The largest city of a state.
    fn seat(self, state: &State) -> &'a City {
        &self.politics.cities[state.capital]
    }
}

/// IDs with spaces between.
fn id_list(ids: &[u32]) -> String {
    ids.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")
}
