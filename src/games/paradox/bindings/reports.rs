//! The types that editors see for the reports of `inspect` and `write`, which are put together as
//! JSON.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use crate::bind::{Data, Field, TypeOf, Typed, Types};
use crate::files::FileDiff;
use crate::games::paradox::edit::{Area, ChangedIds};

/// What a game's lookups give.
pub(crate) trait Lookups {
    type Match: Typed;
    type Hit: Typed;

    /// The class of an inspection's answer.
    const ANSWER: &'static str;
    /// The fields of the answer whose types are the game's.
    const FIELDS: &'static [Field];
}

pub(crate) struct Answer<G>(PhantomData<G>);

const SIZE: &str = "{ width: integer, height: integer }";

impl<G: Lookups> Typed for Answer<G> {
    fn lua_type(types: &mut Types) -> String {
        let view: TypeOf = |types| {
            let tile = Data::<Area>::lua_type(types);
            format!(
                "{{ layer: string, overlays: string[], scale: integer, tile: {tile}, raster: {SIZE} }}"
            )
        };
        let shared: [Field; 7] = [
            ("format", u32::lua_type, false, "The version of this layout."),
            ("size", |_| SIZE.into(), true, "In pixels."),
            ("matches", Vec::<G::Match>::lua_type, true, "For `query`, best first."),
            ("match_count", u32::lua_type, true, "How many there are, beyond `query_limit` too."),
            ("coordinates", Vec::<G::Hit>::lua_type, true, "What lies at each of `coordinates`."),
            (
                "script_references",
                |_| "{ checked: integer, missing: integer }".into(),
                true,
                "For `references`.",
            ),
            ("view", view, true, "What the picture shows."),
        ];
        types.record(G::ANSWER, &[&shared[..], G::FIELDS].concat(), false)
    }
}

pub(crate) struct Changes;

impl Typed for Changes {
    fn lua_type(types: &mut Types) -> String {
        let area: TypeOf = |types| {
            let area = Data::<Area>::lua_type(types);
            format!("{{ bounds?: {area}, repainted_pixels: integer, repainted_bounds?: {area} }}")
        };
        let fields: [Field; 6] = [
            ("meaning", Vec::<String>::lua_type, false, "What the changes mean, a sentence each."),
            ("files", Data::<Vec<FileDiff>>::lua_type, false, "The changed files."),
            (
                "changed_ids",
                Data::<BTreeMap<String, ChangedIds>>::lua_type,
                false,
                "For `provinces`, and in HOI4 for `states` and `regions`.",
            ),
            ("changed_area", area, false, "Where the map changed."),
            ("counts", BTreeMap::<String, u32>::lua_type, false, "The new map's `counts`."),
            (
                "errors",
                |_| "{ before: integer, after: integer }".into(),
                false,
                "How many the check finds.",
            ),
        ];
        types.record("paradox.Changes", &fields, false)
    }
}
