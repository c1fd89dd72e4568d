//! "Did you mean" for names that users type.

/// The known name nearest to `given`, if the difference could be a typo.
pub(crate) fn closest<'a>(
    given: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let given = given.to_lowercase();
    let length = given.chars().count();
    let allowed = length.div_ceil(3);
    known
        .into_iter()
        .filter_map(|name| {
            let lower = name.to_lowercase();
            let other = lower.chars().count();
            let distance =
                (length.abs_diff(other) <= allowed).then(|| strsim::osa_distance(&given, &lower));
            let contained =
                length.min(other) >= 4 && (lower.contains(&given) || given.contains(&lower));
            distance
                .filter(|&d| d <= allowed && d < length)
                .or(contained.then_some(allowed + length.abs_diff(other)))
                .map(|d| (d, length.abs_diff(other), name))
        })
        .min()
        .map(|(.., name)| name)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn finds_slips_and_parts_but_not_strangers() {
        let known = ["width", "height", "North America"];
        assert_eq!(closest("widht", known), Some("width"));
        assert_eq!(closest("HEIGHT", known), Some("height"));
        assert_eq!(closest("America", known), Some("North America"));
        assert_eq!(closest("colour", known), None);
    }
}
