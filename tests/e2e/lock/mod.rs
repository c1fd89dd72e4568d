//! The world lock: what an edit may change, and how the lock is stored.

mod deliberate;
mod edits;
pub mod ids;
mod meaning;
mod operations;
mod storage;

use std::collections::{BTreeMap, BTreeSet};

use image::{GrayImage, Luma, RgbImage};
use serde_json::Value;

use crate::support::{Project, Run, numbers};

const SIDE: u32 = 256;
const LOCK: &str = "world-lock/build.world-256x256-seed1.txt";

/// A circle's column, row and radius.
type Disc = (u32, u32, u32);

fn is_within((x, y): (u32, u32), (column, row, radius): Disc) -> bool {
    x.abs_diff(column).pow(2) + y.abs_diff(row).pow(2) <= radius * radius
}

/// Two continents and an island, with discs of land (`true`) and of water painted over them in order.
fn paint(project: &Project, strokes: &[(Disc, bool)]) {
    let base = [(70, 80, 48), (95, 150, 42), (195, 160, 36), (200, 50, 9)].map(|disc| (disc, true));
    let shade = |x, y| {
        let last = base.iter().chain(strokes).rfind(|stroke| is_within((x, y), stroke.0));
        Luma([255 * u8::from(last.is_some_and(|stroke| stroke.1))])
    };
    GrayImage::from_fn(SIDE, SIDE, shade).save(project.path("land.png")).unwrap();
}

fn project() -> Project {
    let project = Project::new();
    project.write("build.lua", include_str!("recipe.lua"));
    paint(&project, &[]);
    project
}

fn run(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["build.lua", "--out", "out"], more].concat())
}

/// A built world, as the recipe wrote it out.
struct World {
    ids: RgbImage,
    facts: Value,
}

fn build(project: &Project, more: &[&str]) -> World {
    run(project, more).ok();
    let world = World {
        ids: image::open(project.path("out/ids.png")).unwrap().into_rgb8(),
        facts: serde_json::from_str(&project.read("out/facts.json")).unwrap(),
    };
    world.assert_guarantees();
    world
}

impl World {
    fn list(&self, name: &str) -> &[Value] {
        self.facts[name].as_array().unwrap()
    }

    /// The item of a list that a number from 1 names.
    fn item(&self, name: &str, number: &Value) -> &Value {
        &self.list(name)[number.as_u64().unwrap() as usize - 1]
    }

    fn id_at(&self, x: u32, y: u32) -> usize {
        let [_, high, low] = self.ids.get_pixel(x, y).0;
        usize::from(high) << 8 | usize::from(low)
    }

    fn state_of(&self, id: usize) -> Option<usize> {
        self.list("states").iter().position(|state| numbers(&state["provinces"]).contains(&id))
    }

    fn tag_at(&self, x: u32, y: u32) -> &str {
        let state = &self.list("states")[self.state_of(self.id_at(x, y)).unwrap()];
        let country = state["country"].as_u64().unwrap() as usize - 1;
        self.facts["names"]["countries"][country]["tag"].as_str().unwrap()
    }

    /// All that a script or a player knows a province by, by its ID.
    fn identity(&self, id: usize) -> String {
        let (province, names) = (&self.list("provinces")[id - 1], &self.facts["names"]);
        let of_state = self.state_of(id).map(|index| {
            let state = &self.list("states")[index];
            let country = &names["countries"][state["country"].as_u64().unwrap() as usize - 1];
            format!(
                "{index} {} {} {} {}",
                names["states"][index], state["region"], country["tag"], country["name"]
            )
        });
        let [serial, pixels, people] = ["serial", "pixels", "population"].map(|key| &province[key]);
        format!("{id} {serial} {pixels} {people} {} {of_state:?}", names["provinces"][id - 1])
    }

    /// The pixels, on a coarse grid, whose province has another identity in `other`.
    fn differences(&self, other: &Self) -> Vec<(u32, u32)> {
        let all = |world: &Self| {
            Vec::from_iter((1..=world.list("provinces").len()).map(|id| world.identity(id)))
        };
        let (before, after) = (all(self), all(other));
        let pixels = (0..SIDE).step_by(2).flat_map(|y| (0..SIDE).step_by(2).map(move |x| (x, y)));
        pixels
            .filter(|&(x, y)| before[self.id_at(x, y) - 1] != after[other.id_at(x, y) - 1])
            .collect()
    }

    fn assert_guarantees(&self) {
        self.assert_sound_provinces();
        let (provinces, mut grouped) = (self.list("provinces"), BTreeMap::new());
        for (number, region) in (1..).zip(self.list("regions")) {
            for id in numbers(&region["provinces"]) {
                assert_eq!(grouped.insert(id, number), None, "{id} is in two regions");
                assert_eq!(provinces[id - 1]["cover"] == "sea", region["sea"] == true);
            }
        }
        assert_eq!(grouped.len(), provinces.len());
        let mut land = Vec::new();
        for state in self.list("states") {
            let members = numbers(&state["provinces"]);
            assert!(members.iter().all(|id| state["region"] == grouped[id]));
            let seat = &self.item("cities", &state["capital"])["province"];
            assert!(members.iter().any(|&id| *seat == id), "{state} has no city");
            land.extend(members);
        }
        land.sort_unstable();
        let is_land = |id: &usize| provinces[id - 1]["cover"] == "land";
        assert_eq!(land, Vec::from_iter((1..=provinces.len()).filter(is_land)));
        for (number, country) in (1..).zip(self.list("countries")) {
            assert_eq!(self.item("states", &country["capital"])["country"], number);
        }
        for list in ["provinces", "states", "regions"] {
            let names = self.facts["names"][list].as_array().unwrap();
            let distinct: BTreeSet<_> = names.iter().map(|name| name.as_str().unwrap()).collect();
            assert_eq!(distinct.len(), self.list(list).len(), "{list} share a name");
        }
    }

    /// Each is connected, neither too small nor too long, and no four meet.
    fn assert_sound_provinces(&self) {
        let (mut seen, mut found) = (vec![false; (SIDE * SIDE) as usize], BTreeSet::new());
        for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))) {
            if y + 1 < SIDE {
                let block = [(x, y), ((x + 1) % SIDE, y), (x, y + 1), ((x + 1) % SIDE, y + 1)];
                assert!(
                    BTreeSet::from(block.map(|(x, y)| self.id_at(x, y))).len() < 4,
                    "a corner at {x},{y}"
                );
            }
            if std::mem::replace(&mut seen[(y * SIDE + x) as usize], true) {
                continue;
            }
            let (id, mut pixels, mut next) = (self.id_at(x, y), vec![(x, y)], 0);
            while let Some(&(x, y)) = pixels.get(next) {
                for (x, y) in
                    [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)]
                {
                    let is_inside = x < SIDE && y < SIDE && self.id_at(x, y) == id;
                    if is_inside && !std::mem::replace(&mut seen[(y * SIDE + x) as usize], true) {
                        pixels.push((x, y));
                    }
                }
                next += 1;
            }
            assert!(found.insert(id) && pixels.len() >= 20, "province {id} at {x},{y}");
            let columns = pixels.iter().map(|pixel| pixel.0);
            assert!(columns.clone().max().unwrap() - columns.min().unwrap() < 32);
            assert!(pixels.iter().all(|pixel| pixel.1 - y < 32));
        }
        assert!(found.into_iter().eq(1..=self.list("provinces").len()));
    }
}
