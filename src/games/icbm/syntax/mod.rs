//! The game's keyword files: one table, one lossless parser and one writer for all of them.

mod document;
pub(crate) mod lexer;
mod parser;
#[cfg(test)]
mod reference;
pub(crate) mod settings;
mod table;
mod value;

pub(crate) use document::{Document, Item, Page, Splice};
pub(crate) use parser::Argument;
#[cfg(test)]
pub(crate) use reference::expect_page;
pub(crate) use table::{BY_NUMBER, BY_STRING, Format, Keyword, Kind, Trait};
pub(crate) use value::{Value, hex_colour, quote, unwritable};
