//! What the command `lock` asks of a build. The host shows it to the steps as files of a root.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::stage::Anew;
use crate::raster::Mask;

/// The sections of the stages, in their order.
pub(crate) const SECTIONS: [&str; 9] = [
    "land",
    "heights",
    "climate",
    "rivers",
    "terrain",
    "population",
    "provinces",
    "politics",
    "names",
];

/// A request to decide some stages of one world anew. Its file has the name of that world's lock.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    /// It differs from that of any request that the lock has carried out.
    pub token: String,
    /// Takes the place of the world's seed.
    pub seed: Option<u32>,
    /// Each with its area. With none, the stage is made as for a new world.
    pub sections: BTreeMap<String, Option<Mask>>,
}

impl Request {
    /// No root of a user can have this name.
    pub const ROOT: &str = "lock.request";
    /// After the request's name, this names the survey of a mod that is to be taken as the lock.
    pub const MOD_ENDING: &str = ".mod";
    /// After a world's prefix, this names the step that surveys it. Its description is the lock's name.
    pub const SURVEY_STEP: &str = "-lock.survey";
    /// After a world's prefix, this begins the name of each step that stores what is decided.
    pub const STORING_STEPS: &str = "-lock.store.";

    /// What is asked of one section.
    pub fn of(&self, section: &str) -> Option<Anew<'_>> {
        let area = self.sections.get(section)?.as_ref();
        Some(Anew { token: &self.token, area, seed: self.seed })
    }
}
