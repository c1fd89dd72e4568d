//! Lists the states of a HOI4 mod: `cargo run --example states -- MOD`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().nth(1).ok_or("name a mod's folder")?;
    let map = icbm_run::Mod::open(folder)?.load()?;
    for state in map.records("state")? {
        let id = state.key.id().unwrap_or_default();
        let owner = state.value("owner").unwrap_or("nobody");
        println!("{id} {}: {} provinces, owned by {owner}", state.name, state.members.len());
    }
    Ok(())
}
