//! A described world, and the questions that the editor asks of it.

use std::collections::{BTreeMap, BTreeSet};

use super::edit::Pixel;
use crate::diagnostic::Result;
use crate::games::map_editor::{Gesture, refusal};
use crate::world::Cover;
use crate::world::places::{Described, GameFeatures, Listing, Parts};

/// The columns that a tool paints if a game has them: each with its label and its icon.
const PAINTED_COLUMNS: [[&str; 3]; 3] = [
    ["culture", "Culture", "culture"],
    ["religion", "Religion", "religion"],
    ["trade_goods", "Goods", "tradeGoods"],
];

/// A province by its ID, or a state by its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Province(u32),
    State(usize),
}

pub(super) struct WorldMap {
    pub world: Described,
    /// The values that the world and the recipe's games give the places.
    pub values: Listing,
    /// The railways and the kinds of marker of the recipe's games.
    pub game: GameFeatures,
    /// The index of each land province's state.
    pub state_of: BTreeMap<u32, usize>,
    /// The same before the table of places moves any province.
    pub made_up_state_of: BTreeMap<u32, usize>,
}

impl WorldMap {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let world: Described = postcard::from_bytes(bytes)
            .map_err(|_| refusal("the recipe describes no world that can be edited"))?;
        let Described { provinces, names, .. } = &world;
        let [state_of, made_up_state_of] = [&world.politics, &world.made_up_politics]
            .map(|politics| Parts { provinces, politics, names }.states_by_province());
        let (values, game) = (Listing::default(), GameFeatures::default());
        Ok(Self { world, values, game, state_of, made_up_state_of })
    }

    /// The world as the games group their models. A game whose countries own whole states puts a
    /// province with another owner in one of that owner's states.
    pub fn game_parts(&self) -> Parts<'_> {
        let Described { provinces, politics, names, .. } = &self.world;
        Parts { provinces, politics: self.game.politics.as_ref().unwrap_or(politics), names }
    }

    /// The pixel at which a gesture ends. It may be above or below the map.
    pub fn end_of(&self, gesture: &Gesture) -> Pixel {
        let [x, y] = gesture.points.last().copied().unwrap_or([0.0, -1.0]);
        let width = f64::from(self.world.frame.size.width);
        (x.rem_euclid(width) as u32, if y < 0.0 { u32::MAX } else { y as u32 })
    }

    pub fn has_province(&self, id: u32) -> bool {
        (1..=self.world.provinces.list.len()).contains(&(id as usize))
    }

    pub fn province_at(&self, (x, y): Pixel) -> Option<u32> {
        let ids = &self.world.provinces.ids;
        (x < ids.size().width && y < ids.size().height).then(|| ids.get(x, y))
    }

    pub fn made_up_name_at(&self, pixel: Pixel) -> Option<&str> {
        let index = (self.province_at(pixel)? as usize).checked_sub(1)?;
        self.world.made_up_names.provinces.get(index).map(String::as_str)
    }

    /// The place that a row or an operation with this pixel means.
    pub fn place_at(&self, is_state: bool, pixel: Pixel) -> Option<Place> {
        let id = self.province_at(pixel)?;
        match is_state {
            true => self.made_up_state_of.get(&id).copied().map(Place::State),
            false => Some(Place::Province(id)),
        }
    }

    /// The province of a state's chief city, before the table of places is applied.
    pub fn seat(&self, state: usize) -> u32 {
        self.world.made_up_politics.seat(state)
    }

    /// The pixel by which rows and operations name a place.
    pub fn pixel(&self, place: Place) -> Pixel {
        match place {
            Place::Province(id) => self.world.provinces.get(id).center,
            Place::State(state) => self.world.provinces.get(self.seat(state)).center,
        }
    }

    pub fn name(&self, place: Place) -> &str {
        match place {
            Place::Province(id) => &self.world.names.provinces[id as usize - 1],
            Place::State(state) => &self.world.names.states[state],
        }
    }

    /// The word for a province's kind in a row or an operation.
    pub fn kind_word(&self, id: u32) -> &'static str {
        match self.world.provinces.get(id).cover {
            Cover::Land => "province",
            Cover::Sea => "sea",
            Cover::Lake => "lake",
        }
    }

    /// The text of a place's cell in the table of places.
    pub fn cell(&self, place: Place, column: &str) -> Option<String> {
        let given = match place {
            Place::Province(id) => self.world.places.of_province(id, column),
            Place::State(state) => self.world.places.of_state(state, column),
        };
        given.map(|given| given.setting.to_string())
    }

    /// The index of the country that owns a place.
    pub fn owner(&self, place: Place) -> Option<usize> {
        match (place, self.cell(place, "owner")) {
            (Place::State(state), _) => self.world.politics.states[state].owner(),
            (_, Some(tag)) => self.world.names.countries.iter().position(|known| known.tag == tag),
            (Place::Province(id), None) => self.owner(Place::State(*self.state_of.get(&id)?)),
        }
    }

    /// The country whose capital is in this province.
    pub fn seated_in(&self, id: u32) -> Option<usize> {
        let politics = &self.world.politics;
        politics.countries.iter().position(|country| politics.seat(country.capital) == id)
    }

    /// The tags of the countries that have a core on a place.
    pub fn cores(&self, place: Place) -> Vec<String> {
        let of_state = || match place {
            Place::Province(id) => self.cell(Place::State(*self.state_of.get(&id)?), "cores"),
            Place::State(_) => None,
        };
        let cell = self.cell(place, "cores").or_else(of_state);
        let cell = cell.as_deref().unwrap_or_else(|| self.tag(self.owner(place)));
        cell.split(' ').filter(|&tag| tag != "none").map(str::to_owned).collect()
    }

    /// A land province's value in a column of the table of places.
    pub fn value(&self, id: u32, column: &str) -> Option<&str> {
        self.values.inherited(id, *self.state_of.get(&id)? as u32 + 1, column)
    }

    /// Those of the [`PAINTED_COLUMNS`] that the recipe's games have.
    pub fn painted_columns(&self) -> Vec<[&'static str; 3]> {
        let is_used =
            |column: &str| self.state_of.keys().any(|&id| self.value(id, column).is_some());
        PAINTED_COLUMNS.into_iter().filter(|entry| is_used(entry[0])).collect()
    }

    /// A country's tag as a cell has it.
    pub fn tag(&self, country: Option<usize>) -> &str {
        country.map_or("none", |country| &self.world.names.countries[country].tag)
    }

    /// Those of `members` that can be reached from `start` through other members, the nearest first.
    pub fn reached(&self, start: &[u32], members: &[u32]) -> Vec<u32> {
        let mut left = BTreeSet::from_iter(members.iter().copied());
        left.retain(|id| !start.contains(id));
        let (mut found, mut next) = (start.to_vec(), 0);
        while let Some(&id) = found.get(next) {
            let neighbors = &self.world.provinces.get(id).neighbors;
            found.extend(neighbors.iter().copied().filter(|other| left.remove(other)));
            next += 1;
        }
        found.split_off(start.len())
    }
}
