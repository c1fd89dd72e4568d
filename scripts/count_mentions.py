#!/usr/bin/env python3
"""Swaps many IDs in a copy of a mod, and counts the mentions that followed, were listed or were missed.

It uses none of icbm-run's tables. It compares the scripts word by word before and after. An old ID
that stayed and was not listed counts as missed if any of three witnesses says that it is a place:
the community's rule set, a scripted effect that puts it after such a key, or a comment on its line
that gives the place's name.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from bisect import bisect
from collections import Counter, defaultdict
from pathlib import Path

TOKEN = re.compile(r"#[^\r\n]*|[{}]|[<>=]=?|[^\s{}=<>#\"\\]+")
RULE_TOKEN = re.compile(r"#[^\r\n]*|[{}]|==?|[^\s{}=#]+")
NUMBER = re.compile(r"(?:.*[@^:\[]|PROV)?([0-9]+)(?:\.[a-zA-Z].*|[,\]])?")
# Blocks whose numeric keys are weights, levels or thresholds.
NUMBERED_BLOCK = re.compile(
    r"|random_list|random_events|ordered|trigger_switch|.*_(skills|ideas|requirements|thresholds)"
)
TYPES = {
    "hoi4": {
        "<state>": "state",
        "enum[provinces]": "province",
        "<strategic_region>": "strategic-region",
    },
    "eu4": {"<province_id>": "province", "scope[province]": "province"},
}
SCOPE = {"hoi4": "state", "eu4": "province"}
PAIRS = {"hoi4": {"strategic-region": 5, "state": 30, "province": 15}, "eu4": {"province": 500}}
FOLDERS = ("common", "customizable_localization", "decisions", "events", "history", "missions")


def read(path):
    return path.read_bytes().removeprefix(b"\xef\xbb\xbf").decode("latin-1")


def entries(text, pattern=TOKEN):
    """Yields (enclosing keys, key, value). The last two are matches, and a bare value has no key."""
    tokens = [token for token in pattern.finditer(text) if token[0][0] != "#"]
    stack, at = ["", ""], 0
    while at < len(tokens):
        key, value = None, tokens[at]
        if at + 2 < len(tokens) and tokens[at + 1][0] in ("=", "==", "<", ">") and value[0] != "}":
            key, value, at = value, tokens[at + 2], at + 2
        at += 1
        if value[0] == "}":
            del stack[max(2, len(stack) - 1) :]
            continue
        if key and (key[0], value[0]) == ("on_trigger", "province_id"):
            stack[-1] = "switch on provinces"
        yield stack, key, value
        if value[0] == "{":
            stack.append(key[0].lower() if key else "")


def read_rules(folder, game):
    """The kinds of value that the rule set allows for each (block, key). Any block is ''."""
    allowed = defaultdict(set)
    for path in sorted(folder.rglob("*.cwt")):
        for stack, key, value in entries(read(path), RULE_TOKEN):
            keys = [*stack, key[0].lower()] if key else stack
            keys = [name for name in keys if not name.startswith("subtype")]
            place = tuple(re.sub(r"alias\[\w+:(.*)\]", r"\1", name) for name in keys[-2:])
            if re.match(r"int|float|variable_field", value[0]):
                allowed[place].add("number")
            elif value[0] in TYPES[game]:
                allowed[place].add(TYPES[game][value[0]])
    return allowed


def ruled_kinds(allowed, game, stack, key, word):
    """What the rule set makes of a word, which is either the key or the value of an entry."""
    if word is key and stack[-1] == "operation":
        return {"strategic-region"}
    if word is key:
        return set() if NUMBERED_BLOCK.fullmatch(stack[-1]) else {SCOPE[game]}
    block, name = (stack[-1], key[0].lower()) if key else stack[-2:]
    kinds = allowed.get((block, name)) or allowed.get(("", name), set())
    return set() if "number" in kinds else kinds


def add_parameters(allowed, game, mod):
    """Adds the parameters of scripted effects and triggers to the rules."""
    texts = [read(path) for path in sorted(mod.glob("common/scripted_[et]*/*.txt"))]
    uses = [
        (stack[:], key, word)
        for text in texts
        for stack, key, value in (entries(text) if "$" in text else ())
        for word in (key if value[0] == "{" else None, value)
        if word and word[0][0] == "$" and len(stack) > 2 and re.fullmatch(r"\$\w+\$", word[0])
    ]
    for stack, key, word in uses * 4:
        allowed[stack[2], word[0].strip("$").lower()] |= ruled_kinds(allowed, game, stack, key, word)


def read_places(mod, game):
    """For each kind of place, the IDs, each with the name in its file's name if it has one."""
    rows = re.findall(r"^(\d+);", read(mod / "map/definition.csv"), re.MULTILINE)
    places = defaultdict(dict, province={int(row): "" for row in rows if int(row)})
    folders = {"state": "history/states", "strategic-region": "map/strategicregions"}
    for kind, folder in folders.items() if game == "hoi4" else [("province", "history/provinces")]:
        for path in sorted(mod.glob(f"{folder}/*.txt")):
            found = re.search(r"\bid\s*=\s*(\d+)", read(path)) if game == "hoi4" else None
            found = found or re.match(r"(\d+)", path.name)
            if found and (game == "hoi4" or int(found[1]) in places[kind]):
                places[kind][int(found[1])] = "".join(re.findall(r"[a-z]{4,}", path.stem.lower())[:1])
    return places


def swap(arguments, copy, places, used):
    """Swaps IDs that occur in the scripts. Gives each one's kind, and the lines that were listed."""
    chance, kinds, operations = random.Random(arguments.seed), {}, []
    for kind, count in PAIRS[arguments.game].items():
        ids = chance.sample(sorted(used & places[kind].keys() - kinds.keys()), 2 * count)
        kinds.update(dict.fromkeys(ids, kind))
        pairs = list(zip(ids[:count], ids[count:]))
        if arguments.game == "eu4":
            both = pairs + [pair[::-1] for pair in pairs]
            operations.append({"kind": "renumber_provinces", "ids": both})
        else:
            common = {"kind": "renumber_map_entity", "entity": kind, "readOnlySources": "override"}
            operations += [{**common, "fromId": old, "toId": new} for old, new in pairs]
    request = copy.parent / "request.json"
    numbered = [{"id": str(at), **operation} for at, operation in enumerate(operations)]
    request.write_text(json.dumps({"operations": numbered}))
    bases = [word for base in arguments.base for word in ("--base", base.resolve())]
    command = [arguments.binary.resolve(), "rewrite", copy.name, request, "--json", *bases]
    run = subprocess.run(command, cwd=copy.parent, capture_output=True, check=False)
    findings = json.loads(run.stdout)["diagnostics"]
    if run.returncode:
        raise SystemExit([found for found in findings if found["severity"] == "error"][:5])
    listed = [found for found in findings if found["code"] == "MAP_REFERENCE_UNCERTAIN"]
    return kinds, {(found["file"].removeprefix("mod/"), found["line"]) for found in listed}


def outcomes(game, allowed, places, kinds, listed, name, before, after):
    """Yields the outcome, the block, the key and the line of each old ID in one script."""
    breaks = [found.start() for found in re.finditer(r"\r\n?|\n", before)]
    for (stack, key, value), (_, new_key, new_value) in zip(entries(before), entries(after)):
        for word, new in ((key, new_key), (value, new_value)):
            found = word and NUMBER.fullmatch(word[0])
            kind = found and kinds.get(int(found[1]))
            if not kind:
                continue
            line = bisect(breaks, word.start()) + 1
            rest = re.match(r"[^\r\n]*", before[word.start() : word.start() + 300])[0]
            title = places[kind][int(found[1])]
            is_named = title and title in rest.partition("#")[2].lower()
            is_ruled = found[0] == found[1] and (word is value or value[0] == "{")
            is_ruled = is_ruled and kind in ruled_kinds(allowed, game, stack, key, word)
            if not new or new[0] != word[0]:
                outcome = "followed"
            elif (name, line) in listed:
                outcome = "listed"
            else:
                outcome = "missed" if is_named or is_ruled else "other numbers"
            label = "#" if word is key else key[0].lower() if key else ""
            yield outcome, stack[-1], label, f"{name}:{line}: {rest[:80]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("game", choices=TYPES)
    parser.add_argument("mod", type=Path)
    parser.add_argument("rules", type=Path, help="a checkout of cwtools-GAME-config")
    parser.add_argument("--base", type=Path, action="append", default=[])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--details", type=Path, help="writes a row for each number here")
    arguments = parser.parse_args()
    game, mod = arguments.game, arguments.mod
    allowed, places = read_rules(arguments.rules, game), read_places(mod, game)
    add_parameters(allowed, game, mod)
    paths = [path for folder in FOLDERS for path in sorted(mod.glob(f"{folder}/**/*.txt"))]
    paths = [path for path in paths if path.parent.name not in ("states", "provinces")]
    scripts = {path.relative_to(mod).as_posix(): read(path) for path in paths}
    used = {int(run) for text in scripts.values() for run in re.findall(r"[0-9]{1,6}", text)}
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(mod, Path(scratch) / "mod"))
        kinds, listed = swap(arguments, copy, places, used)
        for name, text in scripts.items():
            rows += outcomes(game, allowed, places, kinds, listed, name, text, read(copy / name))
    print(len(scripts), "scripts;", len(kinds), "IDs;", dict(Counter(row[0] for row in rows)))
    if arguments.details:
        arguments.details.write_text("".join("\t".join(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
