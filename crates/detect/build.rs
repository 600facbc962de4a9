//! Turns the long word lists into sets that are searched where they lie, so start-up parses nothing.

#[path = "src/lexicon/hash_set.rs"]
mod hash_set;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// With half of the slots empty, a search ends after two or three.
const SLOTS_PER_WORD: usize = 2;

fn main() -> Result<(), Box<dyn Error>> {
    for list in ["given-names", "surnames", "vocabulary"] {
        let source = format!("lexicon/{list}.txt");
        println!("cargo::rerun-if-changed={source}");
        let words = fs::read_to_string(source)?;
        let mut slots = vec![[0; 4]; SLOTS_PER_WORD * words.lines().count()];
        for word in words.lines() {
            let (at, entry) = hash_set::place(&slots, word.as_bytes());
            slots[at] = entry;
        }
        fs::write(Path::new(&env::var("OUT_DIR")?).join(list), slots.as_flattened())?;
    }
    Ok(())
}
