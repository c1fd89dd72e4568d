use proptest::prelude::*;

use super::*;

fn parse(text: &str) -> Script {
    Script::parse(Text::decode(text.into()).unwrap())
}

/// The tree in one canonical spelling.
fn outline(block: Item) -> String {
    let entry = |item: Item| {
        let value = match item.is_block() {
            true => format!("{}{{{}}}", item.tag().unwrap_or(""), outline(item)),
            false => item.text().unwrap_or("∅").to_owned(),
        };
        format!("{}{}{value}", item.key(), item.operator())
    };
    block.items().map(entry).collect::<Vec<_>>().join("|")
}

#[test]
fn reads_every_sound_form_without_a_warning() {
    for (text, tree) in [
        ("\u{feff}a=1 b = \"x # y\" # c\r\nd\n=\n{ 1 2 }", "a=1|b=x # y|d={1|2}"),
        ("a<1 b >= 2 c!=3 d ?= 4", "a<1|b>=2|c!=3|d?=4"),
        ("color = rgb { 1 2 3 } a = { color = {1} 4 5 }", "color=rgb{1|2|3}|a={color={1}|4|5}"),
        ("@n=5 v=var:cost?75 1936.1.1={[TAG]=é}", "@n=5|v=var:cost?75|1936.1.1={[TAG]=é}"),
        ("a=\"x\\\"y\" b=\"two\nlines\" c=\"\"", "a=x\\\"y|b=two\nlines|c="),
        ("a={{1}{2}} # c\rb=1;", "a={{1}|{2}}|b=1"),
    ] {
        let script = parse(text);
        assert_eq!((outline(script.root()).as_str(), script.warnings()), (tree, &[][..]));
    }
}

#[test]
fn reads_past_each_slip_and_names_its_line() {
    for (text, tree, line) in [
        ("a={b=1}\n}\nc=2", "a={b=1}|c=2", 2),
        ("x=1\na={b={c=1}", "x=1|a={b={c=1}}", 2),
        ("x=1\na {b}", "x=1|a{b}", 2),
        ("a=\nb=2", "a=∅|b=2", 1),
        ("a={\nb=}", "a={b=∅}", 2),
        ("a=\"open\nb=\"shut\"", "a=open|b=shut", 1),
        ("a=b=c", "a=b|c", 1),
    ] {
        let script = parse(text);
        let lines: Vec<_> = script.warnings().iter().map(|warning| warning.line).collect();
        assert_eq!((outline(script.root()).as_str(), lines), (tree, vec![Some(line)]));
    }
}

#[test]
fn the_indentation_shows_where_a_brace_slipped() {
    for (text, lines) in [
        ("a={\n\tb={\n\t}\n\tc={\n\t\td={\n\t\tx=1\n\t}\n}\n", "lines 5 to 7"),
        ("a={\n\tb={\n\t\tx=1 }\n\t}\n}\n", "lines 2 to 3"),
    ] {
        let remedy = parse(text).warnings()[0].remedy.clone().unwrap();
        assert!(remedy.contains(lines), "{remedy}");
    }
}

#[test]
fn an_edit_changes_only_its_span() {
    let script = Script::parse(Text::decode(b"a = 1 # \xE9\r\nc = rgb { 1 2 3 }".into()).unwrap());
    let span = script.root().get("A").unwrap().value_span();
    let edited = script.edited([(span, "22".into())]).unwrap();
    assert_eq!(edited.text.encode().unwrap(), b"a = 22 # \xE9\r\nc = rgb { 1 2 3 }");
    assert!(script.edited([(span, "2".into()), (span, "3".into())]).is_err());
}

#[test]
fn nesting_is_read_as_far_as_its_limit() {
    let depth = |braces| parse(&"{".repeat(braces)).root().descendants().count();
    assert_eq!([1000, 200_000].map(depth), [1000, 1001]);
}

/// Rebuilds a script from its tree, by replacing every key and value with its parsed text.
fn respelt(script: &Script) -> Vec<u8> {
    let respell = |span: Span, text: &str| {
        let old = &script.content()[span.range()];
        let quotes = [old.starts_with('"'), old.len() > 1 && old.ends_with('"')]
            .map(|has| if has { "\"" } else { "" });
        (span, format!("{}{text}{}", quotes[0], quotes[1]))
    };
    let tokens = |item: Item| {
        [
            Some(respell(item.key_span(), item.key())),
            item.text().map(|text| respell(item.value_span(), text)),
        ]
    };
    script
        .edited(script.root().descendants().flat_map(tokens).flatten())
        .unwrap()
        .text
        .encode()
        .unwrap()
}

#[test]
fn the_scripts_of_real_mods_are_rebuilt_from_their_trees() {
    let Some(corpus) = crate::corpus::corpus("hoi4") else { return };
    let archives = corpus.read_dir().unwrap().map(|entry| entry.unwrap().path());
    for archive in archives.filter(|path| path.extension().is_some_and(|end| end == "xz")) {
        let folder = tempfile::tempdir().unwrap();
        crate::corpus::unpack(&archive, folder.path());
        let tables = ["map/buildings.txt", "map/unitstacks.txt", "map/weatherpositions.txt"];
        for path in walkdir::WalkDir::new(&folder).into_iter().map(|item| item.unwrap().into_path())
        {
            if path.extension().is_some_and(|end| end == "txt")
                && !tables.iter().any(|name| path.ends_with(name))
            {
                let bytes = std::fs::read(&path).unwrap();
                let script = Script::parse(Text::decode(bytes.clone()).unwrap());
                assert!(respelt(&script) == bytes, "{}", path.display());
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn any_text_gives_spans_that_nest(text in r##"([a1é{}=<!?"#\\; \n\r]|rgb){0,24}"##) {
        let script = parse(&text);
        for item in script.root().descendants() {
            let (inner, outer) = (item.span().range(), item.parent().unwrap().span().range());
            prop_assert!(outer.start <= inner.start && inner.end <= outer.end);
        }
        outline(script.root());
    }
}
