//! Reads coordinate systems in well-known text (WKT), the format of `.prj` files.

/// The number in the first node of this name, such as the 2.33 of `PRIMEM["Paris",2.33]`.
fn number(wkt: &str, node: &str) -> Option<f64> {
    wkt.split_once(node)?.1.split([',', ']']).nth(1)?.trim().parse().ok()
}

/// The name of the system, unless its coordinates are degrees from Greenwich and the equator.
pub(crate) fn other_coordinates(wkt: &str) -> Option<String> {
    const NOT_GEOGRAPHIC: [&str; 5] =
        ["PROJCS[", "PROJCRS[", "GEOCCS[", "DERIVINGCONVERSION[", "PROJECTION["];
    let upper = wkt.to_ascii_uppercase();
    let radians = number(&upper, "ANGLEUNIT[")
        .or_else(|| number(&upper, ",UNIT[").filter(|_| upper.contains("GEOGCS[")));
    let is_other = NOT_GEOGRAPHIC.iter().any(|node| upper.contains(node))
        || number(&upper, "PRIMEM[").is_some_and(|longitude| longitude != 0.0)
        || radians.is_some_and(|radians| (radians.to_degrees() - 1.0).abs() > 1e-4);
    is_other.then(|| format!("`{}`", wkt.split('"').nth(1).unwrap_or("another system")))
}
