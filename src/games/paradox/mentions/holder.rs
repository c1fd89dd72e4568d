//! A named thing through which a script passes a number on.

/// A holder with one of these words in its name may hold a place, even if scripts calculate with
/// it.
const PLACE_WORDS: [&str; 6] = ["capital", "location", "prov", "province", "region", "state"];

/// A name that a script can store a number under. All names are in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Holder {
    /// A scripted effect or trigger, and one of its parameters.
    Parameter(String, String),
    /// A file, and a constant such as `@home` that is defined in it.
    Constant(String, String),
    /// A variable or an array, in any scope.
    Variable(String),
    /// A key that the game's facts do not cover.
    Key(String),
}

impl Holder {
    /// The variable in a word such as `var:ROOT.homes^0`.
    pub fn variable(word: &str) -> Self {
        let path = word.split(['^', '@', '?']).next().unwrap_or_default();
        Self::Variable(path.rsplit(['.', ':']).next().unwrap_or_default().to_ascii_lowercase())
    }

    pub fn sounds_like_place(&self) -> bool {
        let (Self::Parameter(_, name)
        | Self::Constant(_, name)
        | Self::Variable(name)
        | Self::Key(name)) = self;
        let mut words = name.rsplit(|c: char| !c.is_ascii_alphabetic()).filter(|w| !w.is_empty());
        let noun = words.find(|word| !["id", "num", "var"].contains(word));
        noun.is_some_and(|noun| PLACE_WORDS.iter().any(|word| noun.ends_with(word)))
    }
}

/// Whether a word is the length of an array, which says nothing about the array's values.
pub(super) fn is_length(word: &str) -> bool {
    word.ends_with("^num")
}
