//! `eu4.core`: Europa Universalis IV maps as values, and the generators that `require "eu4"` is
//! made of.

mod generate;
mod map;
mod places;
mod world;

use crate::bind::Module;

pub(crate) fn module() -> Module {
    let about = "Europa Universalis IV maps: load, check and edit them, and make what they lack.\nMost recipes need only `require \"eu4\"`, which declares the steps that call these.";
    let module = Module::new("eu4.core", about).example(include_str!("eu4.core.example.md"));
    places::offer(world::offer(generate::offer(map::offer(module))))
}
