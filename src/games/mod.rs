//! One module for each game. A game never imports another.

pub(crate) mod eu4;
pub(crate) mod hoi4;
pub(crate) mod icbm;
pub(crate) mod paradox;
