//! Makes up words in a dozen invented languages.
//!
//! A word is a start and a vowel, perhaps a link and a vowel, and an ending that begins with a
//! consonant. So every word can be pronounced. Earlier items of a list are more common.

use crate::world::field::Random;

/// The sounds of one language. Each list is separated by spaces, and `-` stands for no sound.
pub(super) struct Language {
    starts: &'static str,
    vowels: &'static str,
    links: &'static str,
    /// The endings of towns, and of stretches of land.
    towns: &'static str,
    lands: &'static str,
    /// The endings of countries, each with that of its adjective.
    countries: &'static str,
    /// The endings of men, of women and of families.
    people: [&'static str; 3],
}

/// What a word is for.
#[derive(Clone, Copy)]
pub(super) enum Word {
    Town,
    Land,
    Man,
    Woman,
    Family,
}

/// No made-up word contains one of these.
const RUDE: &str = "anal anus arse cock coon cum cunt dick fag fuck fuk hitler homo jap kaka kike nazi negr nig \
                    penis piss porn puta rape semen sex shit slut spic tit turd vagin wank whor";

pub(super) const LANGUAGES: [Language; 12] = [
    Language {
        starts: "h s v t b r sk k l st g n f - tr br",
        vowels: "a e o i u y",
        links: "ld nd rn v ll st rs ng m",
        towns: "rvik sund nheim ldal stad rness lborg fjord holm rby nger",
        lands: "rmark land ldal nnes rheim skog vang",
        countries: "rmark/rmarker land/lander rheim/rheimer rgard/rgardian nrike/nrikan",
        people: ["rik lf nar rald stein", "rid hild nna dis", "rsen nsson lund berg"],
    },
    Language {
        starts: "v c m l s t - p r f n br fl qu",
        vowels: "a e i o",
        links: "r l nt v rr s ll n c",
        towns: "nna ntia rium lla nza rno na ssa ndo tona rra",
        lands: "nia ria lia gna ntino via sca",
        countries: "nia/nian ria/rian lia/lian ntia/ntine via/vian",
        people: ["rio nzo lius no", "lia na tta ra", "lli ni tti ndez"],
    },
    Language {
        starts: "v b k r z m s d p l br dr sl kr",
        vowels: "o e a i u",
        links: "r l v d z sl b m str",
        towns: "grad vets nsk vo nitsa vka slav lin rov chin",
        lands: "via vina lesk nia zhye gora",
        countries: "via/vian nia/nian slavia/slavian vina/vinan ria/rian",
        people: ["mir slav dan slan", "na mila slava nka", "vich nov vsky nko"],
    },
    Language {
        starts: "m s k h - b z d q j r sh kh t",
        vowels: "a i u a",
        links: "r h z sh m d b rr l s",
        towns: "bad ra dah riya mat har bah sir lah dan",
        lands: "ran ristan hal zan dir shan",
        countries: "ristan/ristani ran/rani bia/bian had/hadi zar/zari",
        people: ["mir sim d lid", "ra la mina da", "ri wi ni dari"],
    },
    Language {
        starts: "k t m s n h - y r",
        vowels: "a o i a e u",
        links: "k m n r s g z",
        towns: "yama kawa saki to shima hama mori ra zawa noka",
        lands: "shu tsu no kai do chi",
        countries: "to/tan shu/shuan kai/kaian mi/mian ra/ran",
        people: ["ro shi ki to", "ko mi ka ri", "moto da mura no"],
    },
    Language {
        starts: "m t k h - p r w n l",
        vowels: "a o u i e ai",
        links: "n k l h r m ng p",
        towns: "nui loa tea kai roa lani hiva pua tu",
        lands: "nui roa tonga lua hiki moa",
        countries: "loa/loan nui/nuian tea/tean nga/ngan vai/vaian",
        people: ["ne koa ma nu", "lani na lei hine", "loha kea rangi tau"],
    },
    Language {
        starts: "c d b k - m t gl br p ll gw",
        vowels: "a e i o y ae",
        links: "r n l rr nn dr v",
        towns: "rmore llan ndon rick wyn lloch rth nagh van ness",
        lands: "wys nedd rran llow rne moor",
        countries: "rne/rnish dia/dian wen/wenish lba/lban nnia/nnian",
        people: ["n gan ran dric", "wen ra na nnon", "gan llan rty ghan"],
    },
    Language {
        starts: "k t b - s y ch d m g",
        vowels: "a u e o i",
        links: "r l rg sh z nd k y",
        towns: "kent bulak tau sar balik khan gol tepe rum",
        lands: "stan tai rgan kum dag ray",
        countries: "stan/stani ria/rian tai/taian rgan/rgani",
        people: ["mur khan bek tan", "gul nur ra sel", "roglu bay tay yev"],
    },
    Language {
        starts: "m k b l t z n s mb ny w",
        vowels: "a u o i e",
        links: "mb ng l nd k w s nz",
        towns: "mba ngo la si ndi we ma nza ka",
        lands: "nga mbo ndu lezi kana nyi",
        countries: "nda/ndan mbia/mbian nga/ngan bwe/bwean wi/wian",
        people: ["bo ni ma ngo", "la ndi ya si", "mbe ngwa zi nda"],
    },
    Language {
        starts: "k t h s v l r p j - m",
        vowels: "a o i u e uu",
        links: "l v kk r m nt ll s",
        towns: "la nki koski lahti joki mo niemi salo vaara",
        lands: "maa nmaa la nuu vo kka",
        countries: "nmaa/nmaan la/lan nia/nian mi/mian",
        people: ["kko ri mo ntti", "na li kka ja", "nen la sto maki"],
    },
    Language {
        starts: "t m k - p th l d s kr ph",
        vowels: "e a o i y",
        links: "r l th ss m n d nth",
        towns: "polis ros ssa nthos ra kos dos ne mnos",
        lands: "ssia nia dia kis ros nthia",
        countries: "dia/dian ssia/ssian nia/nian kia/kian ros/rian",
        people: ["kles ndros s mon", "ne ra ssa dora", "kis poulos des tos"],
    },
    Language {
        starts: "w h b r l m - st br k d th gr",
        vowels: "e a o i u",
        links: "ld nd rl ss tt ll rr mb",
        towns: "nburg lton rford nbach sham rwick nfeld ster nau mouth",
        lands: "nland rshire nwald rmark ngau ldale",
        countries: "nland/nlandic ria/rian nmark/nmarkish rland/rlander",
        people: ["rt win mund ric", "lda nna trud lin", "rman nson ller ngton"],
    },
];

/// An item of a list, more likely an early one.
fn pick(list: &'static str, random: &mut Random) -> &'static str {
    let items: Vec<_> = list.split(' ').collect();
    let chance = random.between(0.0, 1.0);
    items[(chance * (0.6 + 0.4 * chance) * items.len() as f32) as usize % items.len()]
        .trim_matches('-')
}

impl Language {
    /// The start of a word, with a capital. After many `tries` it gets longer.
    fn stem(&self, ending: &str, tries: usize, random: &mut Random) -> String {
        loop {
            let mut stem = [pick(self.starts, random), pick(self.vowels, random)].concat();
            let is_long = stem.len() + ending.len() < 5 || random.below(8) >= ending.len().max(2);
            for _ in 0..usize::from(is_long) + tries / 12 {
                stem.extend([pick(self.links, random), pick(self.vowels, random)]);
            }
            let word = [&stem, ending].concat();
            let stammers = word.as_bytes().windows(4).any(|four| four[..2] == four[2..]);
            if !stammers && !RUDE.split(' ').any(|rude| word.contains(rude)) {
                stem[..1].make_ascii_uppercase();
                return stem;
            }
        }
    }

    pub fn word(&self, kind: Word, tries: usize, random: &mut Random) -> String {
        let endings = match kind {
            Word::Town => self.towns,
            Word::Land => self.lands,
            Word::Man => self.people[0],
            Word::Woman => self.people[1],
            Word::Family => self.people[2],
        };
        let ending = pick(endings, random);
        self.stem(ending, tries, random) + ending
    }

    /// A country's name and its adjective.
    pub fn country(&self, tries: usize, random: &mut Random) -> (String, String) {
        let (noun, adjective) = pick(self.countries, random).split_once('/').unwrap_or_default();
        let stem = self.stem(noun, tries, random);
        ([&stem, noun].concat(), stem + adjective)
    }
}
