//! The politics as the lock stores them. Places are named by serials, which edits do not change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::realms::commonest;
use crate::order::Order;
use crate::world::{Cover, Politics, Provinces};

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::world) struct StateRecord {
    pub country: u32,
    pub region: u32,
    /// The index of its continent in the recipe's list.
    pub continent: usize,
    /// The province with its chief city.
    pub seat: u32,
    pub provinces: Vec<u32>,
    /// Its provinces that are outside the given district that holds most of the state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strays: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::world) struct RegionRecord {
    pub sea: bool,
    /// The sea provinces of a sea region, or the lakes of a land region.
    pub waters: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::world) struct CityRecord {
    pub at: (u32, u32),
    pub people: f64,
    /// Its index in the given list of cities.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given: Option<usize>,
}

#[derive(Clone, Default)]
pub(in crate::world) struct Ledger {
    pub states: BTreeMap<u32, StateRecord>,
    pub regions: BTreeMap<u32, RegionRecord>,
    /// The cities, by the serial of their province.
    pub cities: BTreeMap<u32, CityRecord>,
    /// The province with the capital of each country that has land.
    pub capitals: BTreeMap<u32, u32>,
}

/// The serials of some provinces, rising, and those of the ones that stray from their district.
pub(in crate::world) fn members(provinces: &Provinces, ids: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let mut members: Vec<_> = ids.iter().map(|&id| provinces.get(id)).collect();
    members.order_by_key(|province| province.serial);
    let district = commonest(members.iter().map(|province| province.given_district));
    let strays = members.iter().filter(|province| Some(province.given_district) != district);
    let strays = strays.map(|province| province.serial).collect();
    (members.iter().map(|province| province.serial).collect(), strays)
}

impl Ledger {
    pub fn of(politics: &Politics, provinces: &Provinces) -> Self {
        let mut ledger = Self::default();
        let seat = |state: usize| provinces.get(politics.seat(state)).serial;
        for (index, state) in politics.states.iter().enumerate() {
            let (provinces, strays) = members(provinces, &state.provinces);
            let record = StateRecord {
                country: politics.countries[state.country].serial,
                region: politics.regions[state.region].serial,
                continent: politics.given_continents[state.continent],
                seat: seat(index),
                provinces,
                strays,
            };
            ledger.states.insert(state.serial, record);
        }
        for region in &politics.regions {
            let mut waters = region.provinces.clone();
            waters.retain(|&id| provinces.get(id).cover != Cover::Land);
            let record = RegionRecord { sea: region.sea, waters: members(provinces, &waters).0 };
            ledger.regions.insert(region.serial, record);
        }
        for city in &politics.cities {
            let (at, people) = (politics.size.pixel(city.at), city.population);
            let record = CityRecord { at, people, given: city.given };
            ledger.cities.insert(provinces.get(city.province).serial, record);
        }
        for country in &politics.countries {
            ledger.capitals.insert(country.serial, seat(country.capital));
        }
        ledger
    }
}
