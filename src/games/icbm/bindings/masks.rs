//! Water and land masks.

use super::read;
use crate::bind::{Bytes, Class, Job, Module, Ref, choice, record, userdata};
use crate::diagnostic::Result;
use crate::games::icbm::binary::CellMap;
use crate::games::icbm::mask::{Navigation, Outlines, Passable, Route, Tracing, globe};
use crate::games::icbm::sphere::Vector;
use crate::geo::{Point, Shapes};
use crate::raster::{Image, Mask};

userdata!(Outlines as "icbm.Outlines");
userdata!(Navigation as "icbm.Navigation");
choice!(Passable { "water" => Passable::Water, "land" => Passable::Land });

record!(input struct Grid as "icbm.Grid" {
    /// Rows of the mask's grid, which has twice as many columns.
    height: u32 = 8192,
});

record!(input struct TracingOptions as "icbm.Tracing" {
    /// Water is black rather than white.
    water_black: bool = false,
    /// Outlines may deviate from the pixels by up to 10 / `smooth` of the map's width.
    smooth: f64 = Tracing::default().smooth,
    /// Specks narrower than 25 / `filter` of the map's width are removed.
    filter: f64 = Tracing::default().filter,
    /// Columns of the grid; twice the picture's height unless given.
    map_size: Option<u32>,
    /// The picture's left edge on the grid.
    shift_x: i32 = 0,
    /// The picture's top edge on the grid.
    shift_y: i32 = 0,
});

record!(output pub(super) struct RouteRecord as "icbm.Route" {
    /// The route's length in kilometres.
    km: f64,
    /// The route's start, turning points and end.
    places: Vec<Point>,
});

impl From<Route> for RouteRecord {
    fn from(route: Route) -> Self {
        Self { km: route.km, places: route.points }
    }
}

fn trace(_: &Job, picture: Ref<Image>, options: TracingOptions) -> Result<Outlines> {
    let TracingOptions { water_black, smooth, filter, map_size, shift_x, shift_y } = options;
    Outlines::trace(&picture, &Tracing { water_black, smooth, filter, map_size, shift_x, shift_y })
}

fn land(_: &Job, this: &Outlines, width: Option<u32>) -> Result<Mask> {
    Ok(this.land(globe(width.unwrap_or(this.width()))?).into())
}

fn are_land(_: &Job, this: &Outlines, places: Vec<Point>) -> Result<Vec<bool>> {
    let coast = this.coast();
    Ok(places.into_iter().map(|place| coast.is_land(Vector::at(place))).collect())
}

pub(super) fn add(module: Module) -> Module {
    let outlines = Class::<Outlines>::new("The closed outlines of one mask, on the sphere.")
        .field("width", "Columns of its grid.", Outlines::width)
        .field("height", "Rows of its grid.", Outlines::height)
        .field(
            "vertex_count",
            "How many vertices it has. The game finds paths on them.",
            Outlines::vertex_count,
        )
        .method(
            "svg()",
            "The drawing that `Generate from … SVG` reads.",
            |_: &Job, this: &Outlines| Ok(this.to_svg()),
        )
        .method(
            "view_svg()",
            "A drawing for viewing: white land on black.",
            |_: &Job, this: &Outlines| Ok(this.to_view_svg()),
        )
        .method("shapes()", "The land as an area on the flat map.", |_: &Job, this: &Outlines| {
            Ok(this.to_shapes())
        })
        .method("land(width)", "The land as a mask.", land)
        .method(
            "water(width)",
            "The water as a mask. Its PNG is what `Generate from` reads.",
            |job: &Job, this: &Outlines, width: Option<u32>| Ok(land(job, this, width)?.invert()),
        )
        .method(
            "is_land(place)",
            "Whether a place is land.",
            |_: &Job, this: &Outlines, place: Point| Ok(this.coast().is_land(Vector::at(place))),
        )
        .method(
            "are_land(places)",
            "Whether each of these places is land. Much faster than calling `is_land` for each.",
            are_land,
        )
        .method(
            "crossings()",
            "The places where outlines cross, which they must not.",
            |_: &Job, this: &Outlines| Ok(this.coast().crossings()),
        )
        .method(
            "navigation(passable)",
            "Builds the paths for units that move on water or on land.",
            |_: &Job, this: &Outlines, passable: Passable| Navigation::build(this, passable),
        )
        .method(
            "cells()",
            "Builds the mask's `.vec.cmap`. The width must be a power of two.",
            |_: &Job, this: &Outlines| CellMap::build(this),
        );
    let navigation = Class::<Navigation>::new("A mask's `.vec`: its edges and the paths between them.")
        .field("node_count", "How many path nodes it has.", |this| this.nodes.len())
        .method("bytes()", "The file.", |_: &Job, this: &Navigation| Ok(Bytes(this.write())))
        .method("outlines()", "Its outlines, to draw or to edit.", |_: &Job, this: &Navigation| Ok(this.outlines()))
        .method("distances(trips)", "The km of the shortest way for each `{ from, to }`, or `math.huge`; much faster than asking for each.", |_: &Job, this: &Navigation, trips: Vec<[Point; 2]>| Ok(this.distances(&trips)))
        .method("route(from, to)", "The shortest way, or nil if there is none.", |_: &Job, this: &Navigation, from: Point, to: Point| Ok(this.route(&this.coast(), from, to).map(RouteRecord::from)));
    module
        .class(outlines)
        .class(navigation)
        .function("outlines(land, grid)", "The outlines of areas of land, rejoined across the date line and round the poles.", |_: &Job, land: Ref<Shapes>, grid: Grid| Outlines::from_shapes(&land, grid.height))
        .function("trace_outlines(picture, options)", "The outlines of a mask picture.", trace)
        .function("load_outlines(path, size)", "The outlines in a mask drawing. `size` is the globe's width in it, if not twice its height.", |job: &Job, path: String, size: Option<u32>| read(job, &path, |svg| Outlines::from_svg(svg, size)))
        .function("load_navigation(path, passable)", "Reads a mask's `.vec`: \"land\" for `WaterMapLand`, \"water\" for the other two.", |job: &Job, path: String, passable: Passable| read(job, &path, |vec| Navigation::read(vec, passable)))
}
