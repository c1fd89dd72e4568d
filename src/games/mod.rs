//! The registry of games. Each game is a folder that implements [`Game`], and never imports
//! another.

pub(crate) mod applying;
pub(crate) mod editor;
pub(crate) mod eu4;
mod game;
pub(crate) mod hoi4;
pub(crate) mod house_findings;
pub(crate) mod icbm;
pub(crate) mod log;
pub(crate) mod log_format;
pub(crate) mod map_editor;
mod outcome;
pub(crate) mod paradox;
pub(crate) mod porting;
pub(crate) mod source_editor;
mod title;
pub(crate) mod tools;

pub(crate) use game::{
    Adopted, Adopter, CheckOptions, Description, Game, InPlace, Launcher, ModFolders, NextRun,
    Rewriter,
};
pub(crate) use outcome::Outcome;
pub(crate) use title::Title;

use crate::bind::Module;
use crate::diagnostic::{Result, Rule};
use crate::files::Source;

/// Every game.
///
/// This is a function because a `static` would make the unit tests compile all that a game can do.
pub(crate) fn all() -> Vec<&'static dyn Game> {
    vec![&icbm::Icbm, &eu4::Eu4, &hoi4::Hoi4]
}

/// The game with this key, in any letter case.
pub(crate) fn named(key: &str) -> Option<&'static dyn Game> {
    all().into_iter().find(|game| game.title().key.eq_ignore_ascii_case(key))
}

/// Detects a folder's game by counting the signs of each game. In a tie the later game wins.
pub(crate) fn detect(folder: &dyn Source) -> Result<Option<&'static dyn Game>> {
    let (mut best, mut most) = (None, 1);
    for game in all() {
        let signs = game.count_signs(folder)?;
        if signs >= most {
            (best, most) = (Some(game), signs);
        }
    }
    Ok(best)
}

/// The registry of codes: every code that icbm-run can raise.
pub(crate) fn rules() -> Vec<Rule> {
    let mut rules =
        [paradox::codes::RULES, paradox::edit::codes::RULES, log_format::RULES].concat();
    for game in all() {
        rules.extend(game.rules());
    }
    rules.extend(crate::diagnostic::codes::RULES);
    rules
}

/// The Lua modules of the games.
pub(crate) fn lua_modules() -> Vec<Module> {
    let mut modules = vec![paradox::bindings::module(), porting::module()];
    for game in all() {
        modules.extend(game.lua_modules());
    }
    modules
}
