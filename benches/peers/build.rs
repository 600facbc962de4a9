//! Compiles Hyperscan's database for this machine's processor, so that no timed run has to.

#[cfg(feature = "hyperscan")]
#[path = "src/rules.rs"]
mod rules;

#[cfg(feature = "hyperscan")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use hyperscan::{BlockDatabase, Builder, Pattern, Patterns};

    let numbered = rules::RULES.iter().enumerate().map(|(index, (_, expression))| {
        Ok(Pattern { id: Some(index), ..Pattern::new(*expression)?.left_most() })
    });
    let database: BlockDatabase = numbered.collect::<hyperscan::Result<Patterns>>()?.build()?;
    let folder = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
    Ok(std::fs::write(folder.join("rules.db"), &*database.serialize()?)?)
}

#[cfg(not(feature = "hyperscan"))]
fn main() {}
