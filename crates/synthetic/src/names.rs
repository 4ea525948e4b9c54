//! Invented names.

/// Without vowels, a stem looks like a gene's and spells no word.
const LETTERS: &[u8] = b"BCDLMNPRSTVZ";
/// A prime, so multiplying by it permutes the stems of one length, and consecutive stems look unrelated.
const SCRAMBLE: usize = 7901;

/// The letters that mark a species in a protein's name.
const MARKS: [char; 7] = ['A', 'E', 'I', 'O', 'U', 'X', 'Y'];

/// The name of the species at `index`.
pub fn species(index: usize) -> String {
    const NAMES: [&str; 8] = ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta"];
    NAMES.get(index).map_or_else(|| format!("species{}", index + 1), |&name| name.into())
}

/// Three or more letters, different for every `index`.
pub fn stem(mut index: usize) -> String {
    let (mut letters, mut stems) = (3, LETTERS.len().pow(3));
    while index >= stems {
        index -= stems;
        letters += 1;
        stems *= LETTERS.len();
    }
    let digits = (index + 1) * SCRAMBLE % stems;
    (0..letters).map(|place| char::from(LETTERS[digits / LETTERS.len().pow(place) % LETTERS.len()])).collect()
}

/// A gene symbol. Species after the first add a mark to the stem, so orthologues look alike and differ.
pub fn protein(stem: &str, mut species: usize, number: usize) -> String {
    let mut name = stem.to_owned();
    while let Some(rest) = species.checked_sub(1) {
        name.push(MARKS[rest % MARKS.len()]);
        species = rest / MARKS.len();
    }
    format!("{name}{number}")
}

/// The name that `protein` would have in the first species.
pub fn remove_mark(protein: &str) -> String {
    protein.replace(MARKS, "")
}

/// The name in `species` of a protein of the first species.
pub fn add_mark(name: &str, species: usize) -> String {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    protein(stem, species, name[stem.len()..].parse().expect("a generated name ends in a number"))
}
