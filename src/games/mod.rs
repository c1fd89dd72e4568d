//! One module for each game. A game never imports another.

pub(crate) mod eu4;
pub(crate) mod hoi4;
pub(crate) mod icbm;
pub(crate) mod paradox;

/// The Lua modules of the games.
pub(crate) fn modules() -> Vec<crate::bind::Module> {
    vec![
        paradox::bindings::module(),
        icbm::bindings::module(),
        eu4::bindings::module(),
        hoi4::bindings::module(),
        hoi4::bindings::export::module(),
    ]
}
