//! The ways in which databases and search tools write one identifier.

/// Whether `id` has the form of a UniProt accession (<https://www.uniprot.org/help/accession_numbers>).
pub fn is_accession(id: &str) -> bool {
    let middle = |bytes: &[u8]| bytes.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let group = |bytes: &[u8]| bytes[0].is_ascii_uppercase() && middle(bytes) && bytes[3].is_ascii_digit();
    match id.as_bytes() {
        [b'O'..=b'Q', b'0'..=b'9', rest @ .., b'0'..=b'9'] => rest.len() == 3 && middle(rest),
        [b'A'..=b'Z', b'0'..=b'9', rest @ ..] => matches!(rest.len(), 4 | 8) && rest.chunks(4).all(group),
        _ => false,
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The accession of a UniProt isoform (`P04637-2`) or chain (`P04637-PRO_1`). Any other name is unchanged.
#[inline]
pub fn parent(id: &str) -> &str {
    // Every name of every row passes here, and an accession has six or ten letters.
    if ![6, 10].iter().any(|&length| id.as_bytes().get(length) == Some(&b'-')) {
        return id;
    }
    match id.split_once('-') {
        Some((accession, part))
            if is_accession(accession) && (is_digits(part) || part.starts_with("PRO_")) =>
        {
            accession
        }
        _ => id,
    }
}

/// Whether `id` is an Ensembl or RefSeq identifier without its version.
fn is_versioned_kind(id: &str) -> bool {
    let prefix = id.trim_end_matches(|c: char| c.is_ascii_digit());
    prefix.len() < id.len() && (prefix.starts_with("ENS") || (prefix.len() == 3 && prefix.ends_with('_')))
}

/// Whether `id` is a systematic name of budding yeast, such as `YAL019W-A`.
pub fn is_yeast_orf(id: &str) -> bool {
    matches!(
        id.as_bytes(),
        [b'Y', b'A'..=b'P', b'L' | b'R', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'W' | b'C', rest @ ..]
            if matches!(rest, [] | [b'-', b'A'..=b'Z'])
    )
}

/// Whether `id` names a protein of just one species, as an accession does and a gene symbol does not.
pub fn is_species_specific(id: &str) -> bool {
    is_yeast_orf(id)
        || std::iter::once(id).chain(shorter(id)).any(|id| is_accession(id) || is_versioned_kind(id))
}

/// The plainer identifiers inside `id`, most exact first.
///
/// These are the fields of `sp|P04637|P53_HUMAN`, and what remains without a database prefix
/// (`uniprotkb:P04637`), STRING's taxid (`9606.ENSP00000269305`), an isoform number or a version.
pub fn shorter(id: &str) -> Vec<&str> {
    /// The tags of NCBI's and UniProt's FASTA titles (`sp`, `ref`, `gnl`) have at most this many letters.
    const TAG_LETTERS: usize = 3;
    let mut forms = Vec::new();
    if !id.contains(['|', ':', '.', '-']) {
        return forms;
    }
    let mut previous = "";
    for field in id.split('|') {
        let is_tag = field.len() <= TAG_LETTERS && field.bytes().all(|byte| byte.is_ascii_lowercase());
        // A GI number, or the length in a GENCODE header, would be mistaken for an Entrez gene.
        let database = std::mem::replace(&mut previous, field);
        let is_gene_number =
            ["geneid", "entrez", "ncbi", "lcl"].iter().any(|tag| database.eq_ignore_ascii_case(tag));
        if is_tag || (is_digits(field) && !is_gene_number) {
            continue;
        }
        // Bare numbers mean different genes in different databases, so they keep their prefix.
        let bare = field.split_once(':').map(|(_, value)| value).filter(|value| !is_digits(value));
        let bare = bare.unwrap_or(field);
        let local = match bare.split_once('.') {
            Some((taxid, local)) if is_digits(taxid) && !is_digits(local) => local,
            _ => bare,
        };
        let unversioned = match local.rsplit_once('.') {
            Some((stem, version))
                if is_digits(version) && (is_versioned_kind(stem) || is_accession(stem)) =>
            {
                stem
            }
            // A spreadsheet or pandas wrote a gene number as a float.
            Some((number, "0")) if is_digits(number) => number,
            _ => local,
        };
        forms.extend([field, bare, local, unversioned, parent(unversioned)]);
    }
    forms.retain(|&form| form != id && !form.is_empty());
    forms.dedup();
    forms
}

/// Whether a spreadsheet would take a cell that holds `name` for a formula.
pub fn starts_formula(name: &str) -> bool {
    name.starts_with(['=', '+', '-', '@']) && !is_digits(name.strip_prefix('-').unwrap_or(name))
}
