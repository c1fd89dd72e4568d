//! What the Paradox games share: the script language, the map tables, localisation, the river
//! bitmap, and the way a mod is laid over the game.

pub(crate) mod adjacencies;
pub(crate) mod backdrops;
pub(crate) mod bindings;
pub(crate) mod causes;
pub(crate) mod check;
pub(crate) mod codes;
mod coordinate;
mod date;
pub(crate) mod definitions;
mod document;
pub(crate) mod edit;
pub(crate) mod first_day;
mod game;
pub(crate) mod gazetteer;
pub(crate) mod geometry;
pub(crate) mod inspect;
pub(crate) mod kept_ids;
mod launcher;
mod layers;
pub(crate) mod localisation;
pub(crate) mod log;
pub(crate) mod mentions;
pub(crate) mod merge;
mod model;
pub(crate) mod pictures;
pub(crate) mod places;
pub(crate) mod port;
mod records;
pub(crate) mod rivers;
mod script;
pub(crate) mod snapshot;
pub(crate) mod straits;
pub(crate) mod survey;
pub(crate) mod table;
mod text_file;
pub(crate) mod vocabulary;

pub(crate) use coordinate::{Coordinate, Located};
pub(crate) use date::Date;
pub(crate) use document::Documents;
pub(crate) use game::{ParadoxGame, title};
pub(crate) use layers::Layers;
pub(crate) use model::MapModel;
pub(crate) use records::{ById, Entity, HasId, Written};
pub(crate) use script::{Item, Script};
pub(crate) use text_file::{Document, FileId, Place, Span};
