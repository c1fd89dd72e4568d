//! Cultures and religions: the ones that a recipe defines, and the names that a mod may use.

use std::collections::BTreeMap;

use super::Country;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::generate::ModDraft;
use crate::games::eu4::write::{self, block, quoted, word};
use crate::games::paradox::Layers;
use crate::games::paradox::edit::amount;
use crate::games::paradox::edit::bitmap::free_color;
use crate::games::paradox::vocabulary::{Definitions, Vocabulary};
use crate::world::{Names, script_key};

const CULTURES: Definitions = Definitions {
    noun: "culture",
    path: "common/cultures",
    depth: 1,
    stock: include_str!("cultures.txt"),
};
const RELIGIONS: Definitions = Definitions {
    noun: "religion",
    path: "common/religions",
    depth: 1,
    stock: "catholic anglican hussite protestant reformed orthodox coptic sunni shiite ibadi \
            buddhism vajrayana mahayana confucianism shinto hinduism sikhism animism shamanism \
            totemism inti nahuatl mesoamerican_religion norse_pagan_reformed tengri_pagan_reformed \
            dreamtime jewish zoroastrian",
};
const GOODS: Definitions = Definitions {
    noun: "trade good",
    path: "common/tradegoods",
    depth: 0,
    stock: "grain wine wool cloth fish fur salt naval_supplies copper gold iron slaves ivory tea \
            chinaware spices coffee cotton sugar tobacco cocoa silk dyes tropical_wood livestock \
            incense glass paper gems coal cloves unknown",
};
const GOVERNMENTS: Definitions = Definitions {
    noun: "government",
    path: "common/governments",
    depth: 0,
    stock: "monarchy republic theocracy tribal native",
};
const TECHNOLOGY_GROUPS: Definitions = Definitions {
    noun: "technology group",
    path: "common/technology.txt",
    depth: 1,
    stock: "western eastern ottoman muslim indian chinese nomad_group east_african central_african \
            sub_saharan north_american mesoamerican south_american andean high_american \
            aboriginal_tech polynesian_tech",
};

/// The names that the game and the mod's files define.
pub(crate) struct Known {
    pub cultures: Vocabulary,
    pub religions: Vocabulary,
    pub goods: Vocabulary,
    governments: Vocabulary,
    technology_groups: Vocabulary,
}

impl Known {
    pub fn read(layers: &Layers) -> Result<Self> {
        Ok(Self {
            cultures: CULTURES.read(layers)?,
            religions: RELIGIONS.read(layers)?,
            goods: GOODS.read(layers)?,
            governments: GOVERNMENTS.read(layers)?,
            technology_groups: TECHNOLOGY_GROUPS.read(layers)?,
        })
    }

    /// Spells a country's culture, religion, government and technology group as they are defined.
    pub fn spell(&self, country: &mut Country) -> Result<()> {
        for (vocabulary, name) in [
            (&self.cultures, &mut country.culture),
            (&self.religions, &mut country.religion),
            (&self.governments, &mut country.government),
            (&self.technology_groups, &mut country.technology_group),
        ] {
            *name = vocabulary.find(name).map_err(|error| {
                error.concerning(&format!("country `{}`", country.tag)).blaming_value(&*name)
            })?;
        }
        Ok(())
    }
}

/// A religion that a recipe defines.
pub(crate) struct Religion {
    pub name: String,
    pub key: Option<String>,
    pub group: Option<String>,
    pub color: Option<[u8; 3]>,
    pub icon: u32,
    pub modifiers: BTreeMap<String, f64>,
}

/// English texts by localisation key.
type Texts = BTreeMap<String, String>;

/// Notes the name of a new key, which neither the game nor the recipe may have defined.
fn claim(texts: &mut Texts, kind: Definitions, key: &str, name: &str) -> Result<()> {
    let holder = match texts.insert(key.to_owned(), name.to_owned()) {
        _ if kind.is_stock(key) => "the game",
        Some(_) => "the recipe",
        None => return Ok(()),
    };
    let message =
        format!("the {} `{name}` has the key `{key}`, which {holder} has already", kind.noun);
    Err(Diagnostic::error("WORLD_SETTING_INVALID", message).remedy("give it another `key`"))
}

/// The key of a group, whose name is noted. Those with no group share the `usual` one.
fn group_key(texts: &mut Texts, group: Option<&str>, noun: &str, usual: &str) -> Result<String> {
    let key = match group {
        Some(name) => {
            let plain = script_key(name, None);
            let plain = plain.map_err(|error| error.remedy("name the group in English letters"))?;
            format!("world_{plain}_{noun}")
        }
        None => format!("world_{noun}"),
    };
    texts.insert(key.clone(), group.unwrap_or(usual).to_owned());
    Ok(key)
}

fn cultures(names: &Names, texts: &mut Texts) -> Result<String> {
    let mut groups = BTreeMap::<_, String>::new();
    for (index, culture) in names.cultures.iter().enumerate() {
        let (key, mut lists) = (names.culture_key(index), String::new());
        claim(texts, CULTURES, &key, &culture.name)?;
        for (kind, people) in
            [("dynasty", &culture.families), ("female", &culture.women), ("male", &culture.men)]
        {
            let people = people.iter().map(|name| quoted(name)).collect::<Result<Vec<_>>>()?;
            lists += &format!("\t\t{kind}_names = {{ {} }}\n", people.join(" "));
        }
        let group = group_key(texts, culture.group.as_deref(), "cultures", "Peoples of the World")?;
        *groups.entry(group).or_default() += &format!("\t{key} = {{\n{lists}\t}}\n");
    }
    let group =
        |(key, members)| format!("{key} = {{\n\tgraphical_culture = westerngfx\n{members}}}\n");
    Ok(groups.into_iter().map(group).collect())
}

fn religions(religions: &[Religion], texts: &mut Texts) -> Result<String> {
    let mut groups = BTreeMap::<_, String>::new();
    for Religion { name, key, group, color, icon, modifiers } in religions {
        let key = script_key(name, key.as_deref())?;
        claim(texts, RELIGIONS, &key, name)?;
        let heretic = format!("{}_HERETIC", key.to_uppercase());
        texts.insert(heretic.clone(), format!("{name} Dissenters"));
        texts.insert(format!("{key}_religion_desc"), name.clone());
        let luck = key.bytes().fold(0, |sum: u32, byte| sum.wrapping_mul(131) ^ u32::from(byte));
        let mut body =
            write::color(Some(color.unwrap_or_else(|| free_color(luck, &Default::default()))));
        let mut effects = String::new();
        for (modifier, &value) in modifiers {
            effects += &format!("{} = {}\n", word(modifier)?, amount(value));
        }
        body +=
            &format!("icon = {icon}\n{}heretic = {{ {heretic} }}\n", block("country", &effects)?);
        let group = group_key(texts, group.as_deref(), "religions", "Faiths of the World")?;
        *groups.entry(group).or_default() += &block(&key, &body)?;
    }
    let mut text = String::new();
    for (key, members) in groups {
        let rules = "defender_of_faith = yes\ncan_form_personal_unions = yes\n\
            flags_with_emblem_percentage = 33\nflag_emblem_index_range = { 1 57 }\n\
            crusade_name = HOLY_WAR\n";
        text += &block(&key, &format!("{rules}{members}"))?;
    }
    Ok(text)
}

/// Writes a world's cultures and the recipe's religions, and gives their English names by key.
pub(crate) fn peoples(draft: &mut ModDraft, names: &Names, faiths: &[Religion]) -> Result<Texts> {
    let mut texts = Texts::new();
    for (path, text) in [
        ("common/cultures/world_cultures.txt", cultures(names, &mut texts)?),
        ("common/religions/world_religions.txt", religions(faiths, &mut texts)?),
    ] {
        if !text.is_empty() {
            draft.create(path, |_| write::bytes(text))?;
        }
    }
    Ok(texts)
}
