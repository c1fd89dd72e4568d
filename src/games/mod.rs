//! One module for each game. A game never imports another.

pub mod paradox;
