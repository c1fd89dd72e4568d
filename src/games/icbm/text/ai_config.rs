//! The limits in `AIConfig.txt`.

use crate::games::icbm::syntax::Item;

const DEFAULT_LIMIT: f64 = 60.0;

/// An `AIConfig.txt`.
#[derive(Clone, Copy)]
pub(crate) struct AiConfig<'a>(pub Item<'a>);

impl AiConfig<'_> {
    pub fn number(self, keyword: &'static str) -> Option<f64> {
        self.0.number_of(keyword)
    }

    /// The most points of one type that a faction gets.
    pub fn limit(self, point_type: &str, faction: &str) -> usize {
        let limit_for = |name: &str| {
            let lines = || self.0.all("MAX").rev().filter(|line| names(*line, name));
            let mut pairs = lines()
                .flat_map(|line| line.all("for"))
                .flat_map(|part| part.arguments().array_windows());
            let of_faction = pairs.find(|[name, _]| name.value.text() == Some(faction));
            of_faction
                .and_then(|[_, limit]| limit.value.number())
                .or_else(|| lines().find_map(|line| line.number(1)))
        };
        limit_for(point_type).or_else(|| limit_for("Default")).unwrap_or(DEFAULT_LIMIT) as usize
    }

    /// The inner and outer radius, in kilometres, of each distance band that scores a point type.
    pub fn bands(self, point_type: &str) -> Vec<[f64; 2]> {
        let lines =
            self.0.all("dist").filter(|line| line.all("for").any(|of| names(of, point_type)));
        lines
            .filter_map(|line| Some([line.number_of("min").unwrap_or(0.0), line.number(0)?]))
            .collect()
    }
}

fn names(item: Item, point_type: &str) -> bool {
    item.text(0).is_some_and(|name| name.eq_ignore_ascii_case(point_type))
}
