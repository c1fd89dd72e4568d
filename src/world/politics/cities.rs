//! Places the given cities in their provinces, and makes up others where the population is dense.

use std::collections::BTreeMap;

use crate::order::Order;
use crate::raster::noise::scatter;
use crate::world::{City, GivenCity, Provinces};

/// A given city that is not on its country's land moves up to this many pixels.
const REACH: i32 = 7;
/// The share of the provinces, starting with the most crowded, that always get a made-up city.
pub(super) const URBAN: f64 = 0.12;

/// The cities by the index of their province, and the index of the province of each country's
/// capital.
pub(super) struct Cities {
    pub by_province: BTreeMap<usize, City>,
    pub capitals: BTreeMap<usize, usize>,
}

impl Cities {
    /// Places the given cities. `owners` has the index of each land province's country in the given
    /// list. Of several cities in one province, a capital is kept, or else the largest.
    pub fn given(given: &[GivenCity], provinces: &Provinces, owners: &[usize]) -> Self {
        let size = provinces.ids.size();
        let mut ways: Vec<_> =
            (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| (x, y))).collect();
        ways.order_by_key(|(x, y)| x * x + y * y);
        let mut order: Vec<_> =
            (0..given.len()).filter(|&number| given[number].is_on_map()).collect();
        order.order_by_key(|&number| {
            std::cmp::Reverse((given[number].capital, given[number].population as u64))
        });
        let mut cities = Self { by_province: BTreeMap::new(), capitals: BTreeMap::new() };
        for number in order {
            let (city, (x, y)) = (&given[number], size.pixel(given[number].at));
            let pixels =
                ways.iter().map(|way| (x.wrapping_add_signed(way.0), y.wrapping_add_signed(way.1)));
            let mut spots = pixels
                .filter(|&(x, y)| x < size.width && y < size.height)
                .map(|(x, y)| (x, y, provinces.ids.get(x, y)));
            let is_home = |id: u32| {
                owners
                    .get(id as usize - 1)
                    .is_some_and(|&owner| city.country.is_none_or(|wanted| wanted == owner))
            };
            let Some((x, y, province)) = spots.find(|spot| is_home(spot.2)) else { continue };
            let node = province as usize - 1;
            if cities.by_province.contains_key(&node) {
                continue;
            }
            let placed = City {
                at: size.center(x, y),
                province,
                population: city.population,
                given: Some(number),
            };
            cities.by_province.insert(node, placed);
            if city.capital {
                cities.capitals.entry(owners[node]).or_insert(node);
            }
        }
        cities
    }

    /// Makes up a city with about this share of a province's people, unless it has one.
    pub fn found(&mut self, provinces: &Provinces, node: usize, share: f64, seed: u32) {
        let province = &provinces.list[node];
        let share = share * f64::from(1.0 + 0.4 * scatter(province.serial - 1, 8, seed));
        self.by_province.entry(node).or_insert_with(|| City {
            at: provinces.ids.size().center(province.center.0, province.center.1),
            province: node as u32 + 1,
            population: (province.population * share).ceil(),
            given: None,
        });
    }

    /// Makes up cities in the most crowded of the first `land` provinces.
    pub fn found_many(&mut self, provinces: &Provinces, land: usize, seed: u32) {
        let mut order: Vec<_> = (0..land).collect();
        let draw = |node: usize| {
            let province = &provinces.list[node];
            province.population * f64::from(1.0 + 0.6 * scatter(province.serial - 1, 9, seed))
        };
        order.order_by(|&a, &b| draw(b).total_cmp(&draw(a)));
        order[..(land as f64 * URBAN) as usize]
            .iter()
            .for_each(|&node| self.found(provinces, node, 0.25, seed));
    }

    /// Of some provinces, the one with the largest city, or else with most people.
    pub fn chief(&self, provinces: &Provinces, nodes: &[usize]) -> usize {
        let rank = |node: &usize| {
            (
                self.by_province.get(node).map(|city| city.population as u64),
                provinces.list[*node].population as u64,
            )
        };
        nodes.iter().copied().max_by_key(rank).unwrap_or(0)
    }
}
